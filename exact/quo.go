package exact

import (
	"math/big"
	"math/bits"

	"github.com/rkbsverify/rkbsverify/internal/limb"
)

// Quo sets z to x/y. It is undefined if y contains 0.
func (z *Ball) Quo(x, y *Ball, prec uint) *Ball {
	refuseNil(z == nil || x == nil || y == nil)
	if kernelLimbs(x, y, prec) <= inlineLimbs && y.r < 0x1p-20 {
		return z.quoInline(x, y, prec)
	}
	switch {
	case x.form == heap && y.form == heap && y.heapRadius().exp < y.exp-64 && !y.heapRadius().isZero():
		// This is the bound of quoNarrow, in units of 2^(top + x.exp − y.exp). The fractions of the midpoints
		// are within a factor of 1 + 2^−52 of their heads a and b, and |y| is within 1 − 2^−63 of its midpoint. So
		// inflate makes up for those as for 3 roundings, and for 5 real ones.
		a, b, s, t := limb.Leading(x.m[heapHead]), limb.Leading(y.m[heapHead]), x.heapRadius(), y.heapRadius()
		top := t.exp - y.exp
		if s.isZero() {
			s.exp = x.exp + top
		}
		top = max(s.exp-x.exp, top)
		sum := float64(s.man*pow2(max(s.exp-x.exp-top, -100))) + float64(a/b*float64(t.man*pow2(max(t.exp-y.exp-top, -100))))
		return z.quoLong(x, y, newMag(sum/b*inflate, top+x.exp-y.exp), prec)
	case x.IsUndefined() || y.Sign() == 0:
		return z.SetUndefined()
	case !x.IsFinite() || x.IsZero():
		return z.Set(x)
	case y.Accuracy() < wideAccuracy-4:
		// x/y is monotone in y, so the ends of y give its extremes.
		var a, b Ball
		work := max(prec, 64)
		a.quoNarrow(x, a.Lower(y, work), work)
		b.quoNarrow(x, b.Upper(y, work), work)
		return z.Union(&a, &b, prec)
	}
	return z.quoNarrow(x, y, prec)
}

// quoNarrow divides a finite x by a y whose radius is small beside its midpoint.
func (z *Ball) quoNarrow(x, y *Ball, prec uint) *Ball {
	if kernelLimbs(x, y, prec) <= inlineLimbs && y.r < 0x1p-20 {
		return z.quoInline(x, y, prec)
	}
	least := y.lower()
	if least.isZero() || !y.IsFinite() { // an end of a wide ball left the range of exponents
		return z.SetUnbounded()
	}
	// |(a+s)/(b+t) − a/b| = |s − (a/b)t| / |b+t| ≤ (|s| + |a/b||t|) / (|b|−|t|).
	rad := x.radius().add(x.midUpper().quo(y.midLower()).mul(y.radius())).quo(least)
	if x.midSign() == 0 {
		return z.setAroundZero(rad)
	}
	return z.quoLong(x, y, rad, prec)
}

// quoLong sets z to the quotient of two midpoints other than 0, ± rad.
func (z *Ball) quoLong(x, y *Ball, rad mag, prec uint) *Ball {
	s := getScratch()
	a, aExp := x.midWords(&s.x)
	b, bExp := y.midWords(&s.y)
	var u, v big.Int
	shift := s.quotient.Leading(&s.sum, u.SetBits(a), v.SetBits(b), int(max(prec, 1)))
	z.setLong(x.neg != y.neg, s.sum.Bits(), false, aExp-shift-bExp, rad, prec)
	s.release()
	return z
}

// QuoInt sets z to x/n.
func (z *Ball) QuoInt(x *Ball, n int64, prec uint) *Ball {
	refuseNil(z == nil || x == nil)
	var y Ball
	return z.Quo(x, y.SetInt64(n), prec)
}

// quoInline divides inline balls with non-zero midpoints and y.r < 2^−20.
func (z *Ball) quoInline(x, y *Ball, prec uint) *Ball {
	// In units of 2^(x.exp−y.exp) the midpoints' quotient a/b lies in (½, 2),
	// and the radius is (|s| + |a/b||t|)/(|b|−|t|) as in quoNarrow. The head of a is
	// rounded up and that of b down; there are 6 roundings before the final sum.
	a, b := headAbove(x), y.midLower().man
	r := x.r
	if y.r != 0 {
		r += float64(a / b * y.r)
	}
	r /= b - y.r

	// Long division of the digits 0, m[0], m[1], … gives the integer part of
	// a/b (0 or 1) and then n fractional limbs.
	prec = max(prec, 1)
	n, d := int(prec+63)/64, int(y.n)
	var u [2*inlineLimbs + 1]uint64
	var q [inlineLimbs + 1]uint64
	copy(u[1:], x.m[:])
	if d == 1 {
		for j := 0; j <= n; j++ {
			q[j], u[j+1] = bits.Div64(u[j], u[j+1], y.m[0])
		}
	} else {
		for j := 0; j <= n; j++ {
			q[j] = divideStep(u[j:j+d+1], y.m[:d])
		}
	}
	var lost uint64
	for _, v := range u[n+1:] {
		lost |= v
	}
	*z = Ball{exp: x.exp - y.exp, neg: x.neg != y.neg, n: uint8(n)}
	if q[0] == 0 {
		copy(z.m[:n], q[1:])
	} else {
		for j := range n {
			z.m[j] = q[j]<<63 | q[j+1]>>1
		}
		lost |= q[n] & 1
		z.exp++
		r /= 2
	}
	low := z.m[n-1] & (1<<(-prec&63) - 1)
	z.m[n-1] -= low
	if lost|low != 0 {
		r = float64(r) + pow2(-int64(prec))
	}
	z.r = r * inflate
	return z.settle()
}

// divideStep divides u by v, leaves the remainder in u and returns the quotient,
// which must fit a limb. Both are big-endian, u has one limb more, and the top
// bit of v is set.
func divideStep(u, v []uint64) uint64 {
	// Dividing the heads overestimates the quotient by at most 2 (Knuth,
	// TAOCP 4.3.1, Theorem B).
	q := ^uint64(0)
	if u[0] < v[0] {
		q, _ = bits.Div64(u[0], u[1], v[0])
	}
	rest := u[1:][:len(v)]
	var carry uint64
	for i := len(v) - 1; i >= 0; i-- {
		hi, lo := bits.Mul64(q, v[i])
		lo, c := bits.Add64(lo, carry, 0)
		hi += c
		rest[i], c = bits.Sub64(rest[i], lo, 0)
		carry = hi + c
	}
	for u[0] -= carry; u[0] != 0; q-- { // the remainder is negative
		carry = 0
		for i := len(v) - 1; i >= 0; i-- {
			rest[i], carry = bits.Add64(rest[i], v[i], carry)
		}
		u[0] += carry
	}
	return q
}
