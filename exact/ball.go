package exact

import (
	"math"
	"math/big"
	"math/bits"
)

// MaxExp limits binary exponents. A result above 2^MaxExp is unbounded, and
// one below 2^−MaxExp becomes a ball around 0.
const MaxExp = 1 << 60

const (
	inlineLimbs = 5
	inlineBits  = 64 * inlineLimbs

	// exactPrec is a precision that never rounds.
	exactPrec = 1 << 62

	// An inline radius lies in [minRadius, maxRadius] unless it is 0, so the
	// product of two is a normal float64.
	minRadiusExp = -500
	maxRadiusExp = 100
	minRadius    = 0x1p-500
	maxRadius    = 0x1p100

	// inflate turns a float radius computed with rounding to nearest into an
	// upper bound. With at most 12 roundings of sums, products and quotients
	// of positive numbers, this one included, the loss is at most a factor
	// (1−2^−53)^12, and (1−2^−53)^12 (1+2^−49) > 1 + 2^−52.
	inflate = 1 + 0x1p-49

	_ = uint(bits.UintSize - 64) // a big.Word must be a whole limb
)

type form uint8

const (
	inline form = iota
	heap
	unbounded
	undefined
)

// A Ball is a set of real numbers, midpoint ± radius, that contains an exact
// value. The zero Ball is exactly 0.
type Ball struct {
	_ [0]func() // == would compare representations, so it must not compile

	m    [inlineLimbs]uint64 // m[0] is the most significant limb; its top bit is set unless the midpoint is 0
	exp  int64               // the midpoint is ±0.m × 2^exp
	r    float64             // the radius is r × 2^exp
	neg  bool
	n    uint8 // m[n:] is zero; if r is 0, no smaller n will do
	form form
	big  *big.Word // in heap form, the first word of the midpoint; heap.go says what m holds then
}

// NewInt returns the exact ball v.
func NewInt(v int64) *Ball { return new(Ball).SetInt64(v) }

// Set sets z to x and returns z.
func (z *Ball) Set(x *Ball) *Ball {
	refuseNil(z == nil || x == nil)
	*z = *x
	return z
}

// SetUnbounded sets z to a real number of which nothing is known.
func (z *Ball) SetUnbounded() *Ball {
	refuseNil(z == nil)
	*z = Ball{form: unbounded}
	return z
}

// SetUndefined sets z to a value that may be no real number.
func (z *Ball) SetUndefined() *Ball {
	refuseNil(z == nil)
	*z = Ball{form: undefined}
	return z
}

// setWorst gives z the worse state of x and y, one of which is not finite.
func (z *Ball) setWorst(x, y *Ball) *Ball {
	*z = Ball{form: max(x.form, y.form)}
	return z
}

// setLimb sets z to ±w × 2^exp exactly. The exponent must be within range.
func (z *Ball) setLimb(neg bool, w uint64, exp int64) *Ball {
	*z = Ball{}
	if w != 0 {
		size := bits.Len64(w)
		z.m[0], z.exp, z.neg, z.n = w<<(uint(64-size)&63), exp+int64(size), neg, 1
	}
	return z
}

// SetInt64 sets z to v exactly.
func (z *Ball) SetInt64(v int64) *Ball {
	refuseNil(z == nil)
	w := uint64(v)
	if v < 0 {
		w = -w
	}
	return z.setLimb(v < 0, w, 0)
}

// SetInt sets z to v exactly.
func (z *Ball) SetInt(v *big.Int) *Ball {
	refuseNil(z == nil || v == nil)
	return z.SetDyadic(v, 0)
}

// SetDyadic sets z to man × 2^exp, exactly unless that is out of range.
func (z *Ball) SetDyadic(man *big.Int, exp int64) *Ball {
	refuseNil(z == nil || man == nil)
	return z.setScratch(man, clampShift(exp), mag{}, exactPrec)
}

// clampShift limits a user's exponent to one that is still far out of range,
// but safe to add to others.
func clampShift(e int64) int64 { return min(max(e, -3*MaxExp), 3*MaxExp) }

// SetFloat64 sets z to v exactly. NaN and the infinities are undefined.
func (z *Ball) SetFloat64(v float64) *Ball {
	refuseNil(z == nil)
	b := math.Float64bits(v)
	man, exp := b&(1<<52-1), int64(b>>52&0x7ff)
	switch exp {
	case 0x7ff:
		return z.SetUndefined()
	case 0:
		return z.setLimb(b>>63 != 0, man, -1074)
	}
	return z.setLimb(b>>63 != 0, man|1<<52, exp-1075)
}

// SetRat sets z to a ball that contains q.
func (z *Ball) SetRat(q *big.Rat, prec uint) *Ball {
	refuseNil(z == nil || q == nil)
	var num, den Ball
	return z.Quo(num.SetInt(q.Num()), den.SetInt(q.Denom()), prec)
}

// IsFinite reports whether x is neither unbounded nor undefined.
func (x *Ball) IsFinite() bool {
	refuseNil(x == nil)
	return x.form <= heap
}

// IsUndefined reports whether x may be no real number.
func (x *Ball) IsUndefined() bool {
	refuseNil(x == nil)
	return x.form == undefined
}

// IsExact reports whether x is a single point.
func (x *Ball) IsExact() bool {
	refuseNil(x == nil)
	return x.form == inline && x.r == 0 || x.form == heap && x.heapRadius().isZero()
}

// IsZero reports whether x is exactly 0.
func (x *Ball) IsZero() bool {
	refuseNil(x == nil)
	return x.form == inline && x.m[0] == 0 && x.r == 0
}

// Dyadic returns the midpoint of x as man × 2^exp, where man is odd or 0. It
// is 0 for a ball that is not finite.
func (x *Ball) Dyadic() (man *big.Int, exp int64) {
	refuseNil(x == nil)
	m, exp := x.bigMid()
	if m.Sign() == 0 {
		return m, 0
	}
	zeros := m.TrailingZeroBits()
	return new(big.Int).Rsh(m, zeros), exp + int64(zeros)
}

// bigMid returns the midpoint as man × 2^exp. The caller must not change man.
func (x *Ball) bigMid() (man *big.Int, exp int64) {
	w, exp := x.midWords(new(inlineWords))
	if man = new(big.Int).SetBits(w); x.midSign() < 0 {
		man.Neg(man) // in place, so the words stay shared
	}
	return man, exp
}

// inlineWords is room for an inline midpoint as an integer.
type inlineWords [inlineLimbs]big.Word

// midWords returns |midpoint| as w × 2^exp, where w is little-endian and its top word is
// not 0. It puts an inline midpoint in space. The caller must not change w.
func (x *Ball) midWords(space *inlineWords) (w []big.Word, exp int64) {
	if x.form == heap {
		return x.heapMid()
	}
	w = space[:x.n:x.n]
	for i := range w {
		w[i] = big.Word(x.m[len(w)-1-i])
	}
	return w, x.exp - 64*int64(x.n)
}

// Float64 returns a float near the midpoint of x, or NaN if x is not finite.
// It is no bound, and not correctly rounded.
func (x *Ball) Float64() float64 {
	refuseNil(x == nil)
	if !x.IsFinite() {
		return math.NaN()
	}
	m := x.midLower()
	return math.Ldexp(float64(x.midSign())*m.man, int(min(max(m.exp, -2000), 2000)))
}

// guard returns prec+extra, but keeps a precision that fits inline there: the
// last few bits are not worth leaving the fast path for.
func guard(prec, extra uint) uint {
	if prec <= inlineBits {
		return min(prec+extra, inlineBits)
	}
	return prec + extra
}
