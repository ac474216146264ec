package load

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/x448/float16"
)

// An elementKind uses NumPy's letters, and one more for bfloat16.
type elementKind byte

const (
	floatKind    elementKind = 'f'
	bfloatKind   elementKind = 'B'
	signedKind   elementKind = 'i'
	unsignedKind elementKind = 'u'
)

// A tensor is an array still in its file's encoding. Whoever makes one has
// checked that data has the length that the shape needs.
type tensor struct {
	name     string
	typeName string // as the file spells it
	kind     elementKind
	size     int // bytes per element: 1, 2, 4 or 8
	order    binary.ByteOrder
	shape    []int
	fortran  bool // the first index varies fastest
	data     []byte
	// fetch, if set, gives data once a model's shapes and limits are checked. It
	// is called only for a vector or a matrix of floats that has entries.
	fetch func() ([]byte, error)
}

// at returns an element of a matrix, or with col 0 of a vector.
func (t *tensor) at(row, col int) (exact.Number, error) {
	i := row
	if len(t.shape) == 2 && t.fortran {
		i = col*t.shape[0] + row
	} else if len(t.shape) == 2 {
		i = row*t.shape[1] + col
	}
	word := t.word(t.data[i*t.size:])
	switch spare := 64 - 8*t.size; {
	case t.kind == signedKind:
		return exact.IntNumber(int64(word<<spare) >> spare), nil
	case t.kind == unsignedKind && word <= math.MaxInt64:
		return exact.IntNumber(int64(word)), nil
	case t.kind == unsignedKind:
		return exact.RatNumber(new(big.Rat).SetUint64(word)), nil
	}
	value := t.float(word)
	n, err := exact.FloatNumber(value)
	if err != nil {
		return n, fmt.Errorf("the value is %v, %w", value, ErrNotFinite)
	}
	return n, nil
}

// word returns the bits of the element that raw starts with.
func (t *tensor) word(raw []byte) uint64 {
	switch t.size {
	case 1:
		return uint64(raw[0])
	case 2:
		return uint64(t.order.Uint16(raw))
	case 4:
		return uint64(t.order.Uint32(raw))
	}
	return t.order.Uint64(raw)
}

// float decodes an element of either float kind.
func (t *tensor) float(word uint64) float64 {
	switch {
	case t.kind == bfloatKind:
		return float64(math.Float32frombits(uint32(word) << 16))
	case t.size == 2:
		return float64(float16.Frombits(uint16(word)).Float32())
	case t.size == 4:
		return float64(math.Float32frombits(uint32(word)))
	}
	return math.Float64frombits(word)
}
