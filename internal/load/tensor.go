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
}

// at returns an element of a matrix, or with col 0 of a vector.
func (t *tensor) at(row, col int) (exact.Number, error) {
	i := row
	if len(t.shape) == 2 && t.fortran {
		i = col*t.shape[0] + row
	} else if len(t.shape) == 2 {
		i = row*t.shape[1] + col
	}
	raw := t.data[i*t.size:]
	var word uint64
	var value float64
	switch t.size {
	case 1:
		word = uint64(raw[0])
	case 2:
		word = uint64(t.order.Uint16(raw))
	case 4:
		word = uint64(t.order.Uint32(raw))
	default:
		word = t.order.Uint64(raw)
	}
	switch spare := 64 - 8*t.size; {
	case t.kind == signedKind:
		return exact.IntNumber(int64(word<<spare) >> spare), nil
	case t.kind == unsignedKind && word <= math.MaxInt64:
		return exact.IntNumber(int64(word)), nil
	case t.kind == unsignedKind:
		return exact.RatNumber(new(big.Rat).SetUint64(word)), nil
	case t.kind == bfloatKind:
		value = float64(math.Float32frombits(uint32(word) << 16))
	case t.size == 2:
		value = float64(float16.Frombits(uint16(word)).Float32())
	case t.size == 4:
		value = float64(math.Float32frombits(uint32(word)))
	default:
		value = math.Float64frombits(word)
	}
	n, err := exact.FloatNumber(value)
	if err != nil {
		return n, fmt.Errorf("the value is %v, %w", value, ErrNotFinite)
	}
	return n, nil
}
