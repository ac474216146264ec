package exact

import (
	"math"
	"math/big"

	"github.com/rkbsverify/rkbsverify/internal/limb"
)

// An elementary function takes a narrow ball by its midpoint and a bound on the
// derivative, or through a formula in ball arithmetic. Either would overshoot
// on a wide ball, which is taken by its ends and then clamped to the range.

const (
	// narrowBits says how small the radius of a narrow ball is.
	narrowBits = 16

	// formulaGuard is the number of extra bits for a short formula.
	formulaGuard = 12
)

// narrowFactor exceeds exp(2^(2−narrowBits)), and so (e^r − 1)/r on a narrow ball
// or on a small multiple of one.
const narrowFactor = 1 + 0x1p-12

var narrowSlack = mag{narrowFactor / 2, 1}

func magPow2(e int64) mag { return mag{0.5, e + 1} }

// isNarrow reports whether x is finite, with a radius of at most
// 2^−narrowBits × min(1, |midpoint|). It is then 0 or has a sign.
func (x *Ball) isNarrow() bool {
	if x.form == inline {
		return x.r == 0 || x.m[0] != 0 && x.r <= 0.5/(1<<narrowBits) && newMag(x.r, x.exp).exp <= -narrowBits
	}
	return x.form == heap && (x.heapRadius().isZero() || x.heapRadius().exp <= min(0, x.exp-1)-narrowBits)
}

// midExp returns the e with 2^(e−1) ≤ |midpoint| < 2^e, for a midpoint other than 0.
func (x *Ball) midExp() int64 { return x.exp }

// midFloor returns ⌊midpoint⌋, which must be of moderate size.
func (x *Ball) midFloor() *big.Int {
	man, exp := x.bigMid()
	return limb.Scale(new(big.Int), man, exp)
}

// guardLoss is the working precision for a formula that magnifies errors by
// 2^loss. Only a small loss is put up with to stay inline.
func guardLoss(prec uint, loss int64) uint {
	if loss <= 8 {
		return guard(prec, formulaGuard+uint(max(loss, 0)))
	}
	return prec + formulaGuard + uint(loss)
}

// ends returns points around the finite x, precise enough to add little to its width.
func (x *Ball) ends(prec uint) (lo, hi Ball) {
	work := max(guard(prec, 32), 64, uint(min(max(x.Accuracy(), 0), int64(x.midBits())+int64(prec)))+32)
	lo.Lower(x, work)
	hi.Upper(x, work)
	return lo, hi
}

// A function is a method such as (*Ball).Exp.
type function func(z, x *Ball, prec uint) *Ball

// monotone encloses f(x) for an f that is monotone on x. A ball that is not
// finite keeps its state. Balls go in and out by value here, so that the call
// through f does not move the caller's to the heap.
func monotone(f function, x Ball, prec uint) Ball {
	if !x.IsFinite() {
		return x
	}
	lo, hi := x.ends(prec)
	if !lo.IsFinite() || !hi.IsFinite() {
		return Ball{form: unbounded}
	}
	return *lo.Union(f(&lo, &lo, prec), f(&hi, &hi, prec), prec)
}

// unimodal is monotone for an f that changes direction once, somewhere in the
// narrow ball turn.
func unimodal(f function, x, turn Ball, prec uint) Ball {
	z := monotone(f, x, prec)
	// The ends are rounded outward, so they may pass the turn although x does not.
	if lo, hi := x.ends(prec); z.IsFinite() && !hi.Less(&turn) && !turn.Less(&lo) {
		z.Union(&z, f(&turn, &turn, prec), prec)
	}
	return z
}

// atLeast sets z to the part of x that is at least the integer end, or a little more.
func (z *Ball) atLeast(x Ball, end int64, prec uint) *Ball {
	var e, h Ball
	if e.SetInt64(end); !x.IsFinite() || e.LessEq(&x) {
		return z.Set(&x)
	}
	// With 2h ≥ x − end, the ball (end+h) ± h runs from end past x. Rounding h
	// up to a multiple of 2^(2−prec) makes the sum short, and so exact.
	prec = max(prec, 64)
	if !h.Upper(h.Sub(h.Upper(&x, prec), &e, 64), 53).IsFinite() {
		return z.SetUnbounded()
	}
	half := h.midUpper().ldexp(-1)
	half.exp = max(half.exp, -MaxExp)
	if places := half.exp + int64(prec) - 2; end != 0 && places < 53 {
		half = newMag(math.Ceil(half.man*pow2(max(places, 0))), 2-int64(prec))
	}
	if z.Add(&e, h.setMag(half), prec).widen(half); !e.LessEq(z) {
		z.Set(&x) // h is too large for end to show beside it
	}
	return z
}

// within sets z to the part of x in the range [lo, hi], or a little more but
// still inside the range.
func (z *Ball) within(x Ball, lo, hi int64, prec uint) *Ball {
	if x.IsUndefined() {
		return z.SetUndefined()
	}
	var whole Ball
	whole.Ldexp(whole.SetInt64(lo+hi), -1).widen(newMag(float64(hi-lo), -1))
	z.atLeast(x, lo, prec)
	z.Neg(z.atLeast(*z.Neg(z), -hi, prec))
	if !whole.Contains(z) {
		z.Set(&whole)
	}
	return z
}

// withSign negates z if sign is negative.
func (z *Ball) withSign(sign int) *Ball {
	if sign < 0 {
		z.Neg(z)
	}
	return z
}

// setUnderflow sets z to a ball that contains every number too small to represent.
func (z *Ball) setUnderflow() *Ball { return z.setAroundZero(magPow2(-MaxExp)) }
