package golden

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxFileSize is the largest golden file that is read.
const maxFileSize = 1 << 30

// Read reads the named golden file. The error for a damaged one names the file,
// the place and the cause.
func Read(path string) (*File, error) {
	data, err := readText(path)
	if err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	f, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

func readText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	errSize := fmt.Errorf("larger than the limit of %d bytes for a golden file", maxFileSize)
	if info, err := file.Stat(); err == nil && info.Size() > maxFileSize {
		return nil, errSize
	}
	text := transform.NewReader(file, unicode.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(text, maxFileSize+1))
	if len(data) > maxFileSize {
		return nil, errSize
	}
	return data, err
}

// A header starts every kind of golden file.
type header struct {
	Format string `json:"format"`
	Kind   string `json:"kind"`
}

func parse(data []byte) (*File, error) {
	var h header
	if err := json.Unmarshal(data, &h); err != nil {
		return nil, located(data, err)
	}
	if h.Format != format {
		return nil, fmt.Errorf(`not a golden file that this version reads: "format" is %.60q, not %q`, h.Format, format)
	}
	if h.Kind != kindReport {
		return nil, fmt.Errorf(`"kind" is %.60q, not %q`, h.Kind, kindReport)
	}

	var body struct {
		header
		Digits int `json:"digits"`
		Claims []struct {
			ID         string                     `json:"id"`
			Verdict    string                     `json:"verdict"`
			Hypothesis string                     `json:"hypothesis"`
			Values     map[string]json.RawMessage `json:"values"`
		} `json:"claims"`
		Problem json.RawMessage `json:"problem"`
	}
	if err := decodeStrictly(data, &body); err != nil {
		return nil, located(data, err)
	}
	f := &File{Digits: body.Digits, Problem: body.Problem}
	for _, c := range body.Claims {
		values := map[string]Value{}
		for _, name := range slices.Sorted(maps.Keys(c.Values)) {
			var v Value
			if err := v.UnmarshalJSON(c.Values[name]); err != nil {
				return nil, fmt.Errorf("%s %s: %w", c.ID, name, err)
			}
			values[name] = v
		}
		f.Claims = append(f.Claims, Claim{c.ID, c.Verdict, c.Hypothesis, values})
	}
	return f, f.validate()
}

// decodeStrictly is json.Unmarshal, with unknown keys as errors.
func decodeStrictly[T any](data []byte, into *T) error {
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.DisallowUnknownFields()
	return dec.Decode(into)
}

// located rewords a JSON error with its line and column, where it has them.
func located(data []byte, err error) error {
	place := func(offset int64) string {
		before := data[:max(offset-1, 0)]
		line := before[bytes.LastIndexByte(before, '\n')+1:]
		return fmt.Sprintf("line %d, column %d", bytes.Count(before, []byte("\n"))+1, utf8.RuneCount(line)+1)
	}
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s: %w", place(e.Offset), err)
	}
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s: a JSON %s does not belong here", place(e.Offset), e.Value)
	}
	return errors.New(strings.TrimPrefix(err.Error(), "json: "))
}
