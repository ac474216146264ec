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

// Limits on input. docs/formats.md states them.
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
	data, err := readLimited(path)
	var pathErr *fs.PathError
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return file{}, fmt.Errorf("%s: no such file; check the name and the current folder", path)
	case errors.As(err, &pathErr):
		return file{}, fmt.Errorf("%s: cannot be read: %w", path, pathErr.Err)
	case err != nil:
		return file{}, fmt.Errorf("%s: %w", path, err)
	case len(data) == 0:
		return file{}, fmt.Errorf("%s: the file is empty; export it again", path)
	}
	return file{path, data}, nil
}

var errFileSize = errors.New("the file is larger than the limit of 1 GiB; use a smaller model or fewer rows")

func readLimited(path string) ([]byte, error) {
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
	case info.Size() > maxFileSize:
		return nil, errFileSize
	}
	// A pipe has no size, so the limit also applies while reading.
	buf := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	n, err := buf.ReadFrom(io.LimitReader(f, maxFileSize+1))
	if n > maxFileSize {
		return nil, errFileSize
	}
	return buf.Bytes(), err
}

// text decodes the file as UTF-8, or as its byte-order mark says.
func (f file) text() (string, error) {
	var text strings.Builder
	text.Grow(len(f.data))
	decoder := unicode.BOMOverride(unicode.UTF8.NewDecoder())
	if _, err := io.Copy(&text, transform.NewReader(bytes.NewReader(f.data), decoder)); err != nil {
		return "", fmt.Errorf("%s: %w; save it as UTF-8", f.name, err)
	}
	if strings.Contains(text.String(), "\x00") {
		return "", fmt.Errorf("%s: the file holds zero bytes, so it is not text; save it as UTF-8", f.name)
	}
	return text.String(), nil
}

// lineEnds counts line ends of all three kinds.
func lineEnds(text string) int {
	return strings.Count(text, "\n") + strings.Count(text, "\r") - strings.Count(text, "\r\n")
}
