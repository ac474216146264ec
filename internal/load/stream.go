package load

import (
	"bytes"
	"errors"
	"io"
)

// streamChunk is how much of a streamed file is read at a time. A row, and all that
// stands above the data, must fit in it.
const streamChunk = 1 << 20

var errLongLine = errors.New("a line is longer than the limit of 1 MiB; put each row on a line of its own")

// A textStream gives a text in pieces that end with a line. The nil stream has ended.
type textStream struct {
	text  io.Reader
	buf   []byte // the start of a line that is not yet given
	ended bool
}

func newTextStream(r io.Reader) *textStream {
	return &textStream{text: decoded(r), buf: make([]byte, 0, streamChunk)}
}

func (s *textStream) done() bool { return s == nil || s.ended }

// topUp adds to a text that runs low, so that a quoted cell may span lines.
func (s *textStream) topUp(text *string) error {
	if len(*text) > streamChunk/4 || s.done() {
		return nil
	}
	n, err := io.ReadFull(s.text, s.buf[len(s.buf):cap(s.buf)])
	data := s.buf[:len(s.buf)+n]
	end := len(data)
	if s.ended = err == io.EOF || err == io.ErrUnexpectedEOF; err == nil {
		// A last \r may be half of a line end, so it waits.
		end = bytes.LastIndexAny(bytes.TrimSuffix(data, []byte("\r")), "\r\n") + 1
	}
	switch {
	case err != nil && !s.ended:
		return err
	case bytes.IndexByte(data, 0) >= 0:
		return errNotText
	case end == 0 && !s.ended:
		return errLongLine
	}
	*text += string(data[:end])
	s.buf = append(s.buf[:0], data[end:]...)
	return nil
}
