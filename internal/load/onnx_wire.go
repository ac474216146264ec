package load

import (
	"cmp"
	"errors"
	"fmt"
	"iter"

	"google.golang.org/protobuf/encoding/protowire"
)

var errNotONNX = errors.New("damaged, cut short or not an ONNX model; copy or export it again")

// A wireReader walks protocol buffers. After its first error it yields nothing more.
type wireReader struct{ err error }

// A wireField is one field of a message, with its value in word or bytes.
type wireField struct {
	number protowire.Number
	typ    protowire.Type
	word   uint64
	bytes  []byte
}

func (w *wireReader) fail(err error) { w.err = cmp.Or(w.err, err) }

func (w *wireReader) require(ok bool) {
	if !ok {
		w.fail(errNotONNX)
	}
}

// limit fails if a list that holds n items has no room for another.
func (w *wireReader) limit(n, most int, items string) {
	if n >= most {
		w.fail(fmt.Errorf("it passes the limit of %d %s; use a smaller model", most, items))
	}
}

// consume reads a value of f's type into f, and returns what follows it.
func (w *wireReader) consume(f *wireField, data []byte) []byte {
	n := -1
	switch f.typ {
	case protowire.VarintType:
		f.word, n = protowire.ConsumeVarint(data)
	case protowire.Fixed32Type:
		var word uint32
		word, n = protowire.ConsumeFixed32(data)
		f.word = uint64(word)
	case protowire.Fixed64Type:
		f.word, n = protowire.ConsumeFixed64(data)
	case protowire.BytesType:
		f.bytes, n = protowire.ConsumeBytes(data)
	}
	w.require(n >= 0)
	return data[max(n, 0):]
}

func (w *wireReader) fields(message []byte) iter.Seq[wireField] {
	return func(yield func(wireField) bool) {
		for rest := message; len(rest) > 0 && w.err == nil; {
			number, typ, n := protowire.ConsumeTag(rest)
			w.require(n >= 0)
			f := wireField{number: number, typ: typ}
			if rest = w.consume(&f, rest[max(n, 0):]); w.err != nil || !yield(f) {
				return
			}
		}
	}
}

// words yields the numbers in one field of a repeated kind, packed or not.
func (w *wireReader) words(f wireField, typ protowire.Type) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		if f.typ == typ {
			yield(f.word)
			return
		}
		for rest := w.bytes(f); len(rest) > 0 && w.err == nil; {
			item := wireField{typ: typ}
			if rest = w.consume(&item, rest); w.err != nil || !yield(item.word) {
				return
			}
		}
	}
}

func (w *wireReader) bytes(f wireField) []byte {
	w.require(f.typ == protowire.BytesType)
	return f.bytes
}

func (w *wireReader) text(f wireField) string { return string(w.bytes(f)) }

func (w *wireReader) integer(f wireField) int64 {
	w.require(f.typ == protowire.VarintType)
	return int64(f.word)
}

// single returns a field of text or a message that may occur once, or nil.
func (w *wireReader) single(message []byte, number protowire.Number) (found []byte) {
	for f := range w.fields(message) {
		if f.number == number {
			w.require(found == nil)
			found = w.bytes(f)
		}
	}
	return found
}
