package load

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on input. docs/limits.md states them.
const (
	maxFileSize   = 1 << 30
	maxNumbers    = 100_000_000 // in one model, or in the rows used of one table
	maxLayers     = 1000
	maxColumns    = 1_000_000
	maxTitleLines = 100
	maxHeader     = 4 << 20 // bytes before the numbers of a binary file
)

// A file is a name for messages, and the bytes.
type file struct {
	name string
	data []byte
}

func readFile(path string) (file, error) {
	data, err := readLimited(path, maxFileSize, errFileSize)
	if err == nil && len(data) == 0 {
		err = errEmpty
	}
	if err != nil {
		return file{}, readError(path, err)
	}
	return file{path, data}, nil
}

func readError(path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: no such file; check the name and the current folder", path)
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s: cannot be read: %w", path, pathErr.Err)
	}
	return fmt.Errorf("%s: %w", path, err)
}

var (
	errEmpty    = errors.New("the file is empty; export it again")
	errNotText  = errors.New("the file holds zero bytes, so it is not text; save it as UTF-8")
	errFileSize = errors.New("the file is larger than the limit of 1 GiB; use a smaller model or fewer rows")
)

// readLimited returns tooLarge for a file of more than limit bytes.
func readLimited(path string, limit int64, tooLarge error) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("this is a folder; name a file inside it")
	case info.Size() > limit:
		return nil, tooLarge
	}
	// A pipe has no size, so the limit also applies while reading.
	buf := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	n, err := buf.ReadFrom(io.LimitReader(f, limit+1))
	if n > limit {
		return nil, tooLarge
	}
	return buf.Bytes(), err
}

// text decodes the file as UTF-8, or as its byte-order mark says.
func (f file) text() (string, error) {
	var text strings.Builder
	text.Grow(len(f.data))
	if _, err := io.Copy(&text, decoded(bytes.NewReader(f.data))); err != nil {
		return "", fmt.Errorf("%s: %w; save it as UTF-8", f.name, err)
	}
	if strings.Contains(text.String(), "\x00") {
		return "", readError(f.name, errNotText)
	}
	return text.String(), nil
}

func decoded(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
}

// lineEnds counts line ends of all three kinds.
func lineEnds(text string) int {
	return strings.Count(text, "\n") + strings.Count(text, "\r") - strings.Count(text, "\r\n")
}
