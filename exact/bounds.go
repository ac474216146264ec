package exact

import (
	"math"
	"math/big"
	"math/bits"
)

// radius returns the radius of a finite x.
func (x *Ball) radius() mag {
	if x.form == heap {
		return x.heapRadius()
	}
	return newMag(x.r, x.exp)
}

// midSign returns the sign of the midpoint.
func (x *Ball) midSign() int {
	switch {
	case x.m[0] == 0 && x.form != heap:
		return 0
	case x.neg:
		return -1
	}
	return 1
}

// midHead returns the first 53 bits of |midpoint|, and whether any others are set.
func (x *Ball) midHead() (head mag, more bool) {
	if x.form == heap {
		return mag{float64(int64(x.m[heapHead]>>11)) * 0x1p-53, x.exp}, x.m[heapHead]<<53 != 0
	}
	if x.m[0] == 0 {
		return mag{}, false
	}
	return mag{float64(int64(x.m[0]>>11)) * 0x1p-53, x.exp}, x.m[0]<<53|x.m[1]|x.m[2]|x.m[3]|x.m[4] != 0
}

// midLower and midUpper bound |midpoint|.
func (x *Ball) midLower() mag {
	head, _ := x.midHead()
	return head
}

func (x *Ball) midUpper() mag {
	head, more := x.midHead()
	if more {
		return newMag(floatAbove(head.man), head.exp)
	}
	return head
}

// lower and upper bound |x| on a finite ball.
func (x *Ball) lower() mag { return x.midLower().subDown(x.radius()) }
func (x *Ball) upper() mag { return x.midUpper().add(x.radius()) }

// Mid sets z to the midpoint of x. A ball that is not finite keeps its state,
// here and in the other functions that give a point.
func (z *Ball) Mid(x *Ball) *Ball {
	refuseNil(z == nil || x == nil)
	switch x.form {
	case heap:
		return z.reuseHeap(x, 0, mag{}, exactPrec)
	case inline:
		*z = *x
		z.r = 0
		return z.settle()
	}
	return z.Set(x)
}

// Rad sets z to the radius of x, or to 2^−MaxExp if it is positive and smaller.
// A radius above 2^MaxExp, which a finite ball can have, gives the unbounded ball.
func (z *Ball) Rad(x *Ball) *Ball {
	refuseNil(z == nil || x == nil)
	if !x.IsFinite() {
		return z.Set(x)
	}
	return z.setAbove(x.radius())
}

// setAbove sets z to a point ≥ m.
func (z *Ball) setAbove(m mag) *Ball {
	m.exp = max(m.exp, -MaxExp)
	return z.setMag(m)
}

// AbsUpper sets z to a point of 53 bits that is at least |x|.
func (z *Ball) AbsUpper(x *Ball) *Ball {
	refuseNil(z == nil || x == nil)
	if !x.IsFinite() {
		return z.Set(x)
	}
	return z.setAbove(x.upper())
}

// AbsLower sets z to a point of 53 bits between 0 and |x|.
func (z *Ball) AbsLower(x *Ball) *Ball {
	refuseNil(z == nil || x == nil)
	if x.IsUndefined() {
		return z.Set(x)
	}
	if m := x.lower(); m.exp >= -MaxExp {
		return z.setMag(m)
	}
	return z.SetInt64(0)
}

// AddError sets z to x with its radius raised by |e|.
func (z *Ball) AddError(x, e *Ball) *Ball {
	refuseNil(z == nil || x == nil || e == nil)
	if !x.IsFinite() || !e.IsFinite() {
		return z.setWorst(x, e)
	}
	bound := e.upper()
	return z.Set(x).widen(bound)
}

// Exponent returns an e with |x| < 2^e, at most 1 above the least. It is
// −2·MaxExp for 0, and 2·MaxExp for a ball that is not finite.
func (x *Ball) Exponent() int64 {
	refuseNil(x == nil)
	switch {
	case x.m[0] != 0 && x.m[0] < 0xffff<<48 && x.r < 0x1p-17: // |x| < (1 − 2^−16 + 2^−17)·2^exp
		return x.exp
	case !x.IsFinite():
		return 2 * MaxExp
	case x.IsZero():
		return -2 * MaxExp
	}
	return x.upper().exp
}

// Accuracy returns a number of bits a with radius < 2^−a |midpoint|, at most 2
// below the greatest. It is 2·MaxExp for an exact ball, and negative for any
// other that contains 0 or is not finite.
func (x *Ball) Accuracy() int64 {
	refuseNil(x == nil)
	switch {
	case x.IsExact():
		return 2 * MaxExp
	case x.midSign() == 0:
		return -2 * MaxExp
	}
	return min(x.midLower().exp-1-x.radius().exp, 2*MaxExp-1)
}

// Lower sets z to the greatest point of prec bits that is at most all of x.
func (z *Ball) Lower(x *Ball, prec uint) *Ball {
	refuseNil(z == nil || x == nil)
	return z.Neg(z.Upper(z.Neg(x), prec))
}

// Upper sets z to the least point of prec bits that is at least all of x.
func (z *Ball) Upper(x *Ball, prec uint) *Ball {
	refuseNil(z == nil || x == nil)
	if !x.IsFinite() || x.IsExact() && x.midBits() <= prec {
		return z.Set(x)
	}
	// Put the midpoint and the radius on a grid that holds the larger one
	// exactly and is finer than the result's last place, rounding each upward.
	// Only a much smaller term can be inexact there. Then nothing cancels, and
	// the sum is the true end rounded up to the grid. Rounding that up to prec
	// bits is the same as rounding the true end up.
	prec = max(prec, 1)
	n := int(max(prec, x.midBits(), 64)+63)/64 + 2
	var stack [2 * (inlineLimbs + 2)]uint64
	buf := stack[:]
	if 2*n > len(buf) {
		buf = make([]uint64, 2*n)
	}
	a, b := buf[:n], buf[n:2*n]
	grid := x.upper().exp + 1 - 64*int64(n)
	neg := x.midSign() < 0
	if x.fixedWords(a, grid) && !neg {
		addBit(a, 0)
	}
	if rad := x.radius(); !rad.isZero() && shiftWords(b, []uint64{uint64(int64(rad.man * 0x1p53))}, rad.exp-53-grid) {
		addBit(b, 0)
	}
	var carry uint64
	if neg {
		negateWords(a)
	}
	for i := range a {
		a[i], carry = bits.Add64(a[i], b[i], carry)
	}
	// Both terms are below half of the window, so a negative midpoint leaves
	// the top bit set exactly when the sum is negative.
	if neg = neg && a[n-1]>>63 != 0; neg {
		negateWords(a)
	}
	if drop := wordsBitLen(a) - int(prec); drop > 0 && clearLowBits(a, drop) && !neg {
		addBit(a, drop)
	}
	if size := int64(wordsBitLen(a)); size > 0 && size+grid < -MaxExp { // underflow
		if neg {
			return z.SetInt64(0)
		}
		return z.setMag(mag{0.5, -MaxExp})
	}
	return z.setWords(neg, a, grid, mag{}, prec)
}

// midBits returns the number of significant bits in the midpoint.
func (x *Ball) midBits() uint {
	if x.form == heap {
		w, exp := x.heapMid()
		return uint(x.exp-exp) - trailingZeros(w)
	}
	for i := int(x.n) - 1; i >= 0; i-- {
		if x.m[i] != 0 {
			return uint(64*(i+1) - bits.TrailingZeros64(x.m[i]))
		}
	}
	return 0
}

// addBit adds 2^at to the little-endian w.
func addBit(w []uint64, at int) {
	carry := uint64(1) << (at % 64)
	for i := at / 64; i < len(w) && carry != 0; i++ {
		w[i], carry = bits.Add64(w[i], carry, 0)
	}
}

// negateWords sets w to its two's complement.
func negateWords(w []uint64) {
	var borrow uint64
	for i := range w {
		w[i], borrow = bits.Sub64(0, w[i], borrow)
	}
}

func wordsBitLen(w []uint64) int {
	for i := len(w) - 1; i >= 0; i-- {
		if w[i] != 0 {
			return 64*i + bits.Len64(w[i])
		}
	}
	return 0
}

// clearLowBits clears the n lowest bits of w and reports whether any was set.
func clearLowBits(w []uint64, n int) bool {
	lost := w[n/64] & (1<<(n%64) - 1)
	w[n/64] -= lost
	for i := range w[:n/64] {
		lost |= w[i]
		w[i] = 0
	}
	return lost != 0
}

// bigMag returns m as man × 2^exp.
func bigMag(m mag) (man *big.Int, exp int64) { return big.NewInt(int64(m.man * 0x1p53)), m.exp - 53 }

// headAbove returns an upper bound on 0.m for an inline x whose midpoint is not 0: the float
// after its first 53 bits, the top one of which adds 1 to the exponent.
func headAbove(x *Ball) float64 { return math.Float64frombits(x.m[0]>>11 + (1021<<52 + 1)) }
