package exact

import (
	"math/bits"
)

// wideAccuracy is the accuracy in bits below which a function of a ball is
// taken at its ends, because midpoint ± derivative × radius would overshoot.
const wideAccuracy = 20

// Mul sets z to x·y.
func (z *Ball) Mul(x, y *Ball, prec uint) *Ball { return z.mul2(x, y, prec) } // which hands longer balls on

var oneOrTwo = [2]float64{1, 2}

func (z *Ball) mulGeneral(x, y *Ball, prec uint) *Ball {
	if x.IsZero() && !y.IsUndefined() || y.IsZero() && !x.IsUndefined() {
		return z.SetInt64(0)
	}
	if !x.IsFinite() || !y.IsFinite() {
		return z.setWorst(x, y)
	}
	// |(a+s)(b+t) − ab| ≤ |a||t| + |s|(|b|+|t|).
	rad := x.midUpper().mul(y.radius()).add(x.radius().mul(y.upper()))
	if x.midSign() == 0 || y.midSign() == 0 {
		return z.setAroundZero(rad)
	}
	s := getScratch()
	a, aExp := x.midWords(&s.x)
	b, bExp := y.midWords(&s.y)
	// More than prec bits are left, so the last one can stand for all that were dropped.
	drop := max(int(x.exp-aExp+y.exp-bExp)-2-int(min(max(prec, 1), exactPrec)), 0) / 64
	w := s.product.Top(a, b, drop)
	if trailingZeros(a)+trailingZeros(b) < 64*uint(drop) {
		w[0] |= 1
	}
	z.setLong(x.neg != y.neg, w, false, aExp+bExp+64*int64(drop), rad, prec)
	s.release()
	return z
}

// MulInt sets z to x·n.
func (z *Ball) MulInt(x *Ball, n int64, prec uint) *Ball {
	refuseNil(z == nil || x == nil)
	var y Ball
	return z.Mul(x, y.SetInt64(n), prec)
}

// Ldexp sets z to x × 2^e, exactly unless that is out of range.
func (z *Ball) Ldexp(x *Ball, e int64) *Ball {
	refuseNil(z == nil || x == nil)
	e = clampShift(e)
	switch x.form {
	case inline:
		*z = *x
		z.exp += e
		return z.settle()
	case heap:
		return z.reuseHeap(x, e, x.heapRadius().ldexp(e), exactPrec)
	}
	return z.Set(x)
}

// Sqr sets z to x². The result has no negative point.
func (z *Ball) Sqr(x *Ball, prec uint) *Ball {
	refuseNil(z == nil || x == nil)
	if x.m[0] != 0 && x.r < 0x1p-22 && x.exp > -MaxExp/2+2 || x.Accuracy() >= wideAccuracy && x.Exponent() > -MaxExp/2+2 {
		return z.Mul(x, x, max(prec, 4))
	}
	return z.PowInt(x, 2, prec)
}

// PowInt sets z to x^n, where 0^0 is 1. An even power has no negative point.
func (z *Ball) PowInt(x *Ball, n int64, prec uint) *Ball {
	refuseNil(z == nil || x == nil)
	if n == 0 && !x.IsUndefined() {
		return z.SetInt64(1)
	}
	if !x.IsFinite() && n >= 0 {
		return z.Set(x)
	}
	k := uint64(n)
	if n < 0 {
		if x.Sign() == 0 {
			return z.SetUndefined()
		}
		k = -k
	}
	// Each squaring doubles the relative error, so work with log₂k more bits.
	size := uint(bits.Len64(k))
	work := max(guard(prec, size+4), size+32)
	if size > 16 {
		work = max(work, prec+size+4)
	}
	var lo, hi Ball
	if x.Accuracy() >= wideAccuracy+int64(size) {
		lo.power(x, k, n < 0, work)
	} else {
		// x^n is monotone on each side of 0, so its extremes are at the ends
		// or, for an even n > 0, at 0.
		lo.power(lo.Lower(x, work), k, n < 0, work)
		hi.power(hi.Upper(x, work), k, n < 0, work)
		if lo.Union(&lo, &hi, work); k%2 == 0 && x.Sign() == 0 {
			lo.Union(&lo, hi.SetInt64(0), work)
		}
	}
	if k%2 == 0 {
		lo.Abs(&lo) // an underflow is a ball around 0
	}
	return z.roundKeepingSign(&lo, prec)
}

// power sets z to x^k, or to x^−k, by squaring, for k ≥ 1.
func (z *Ball) power(x *Ball, k uint64, invert bool, prec uint) *Ball {
	base := *x
	if invert {
		base.Quo(z.SetInt64(1), &base, prec)
	}
	*z = base
	for i := bits.Len64(k) - 2; i >= 0; i-- {
		if z.Mul(z, z, prec); k>>i&1 != 0 {
			z.Mul(z, &base, prec)
		}
	}
	return z
}
