package exact

import "math"

// Sqrt sets z to √x. It is undefined unless all of x is at least 0.
func (z *Ball) Sqrt(x *Ball, prec uint) *Ball {
	switch {
	case !x.NonNegative():
		return z.SetUndefined()
	case x.IsZero():
		return z.Set(x)
	}
	var a, b Ball
	work := max(guard(prec, 6), 64)
	if x.Accuracy() < wideAccuracy {
		a.Sqrt(a.Lower(x, work), work)
		if b.Upper(x, work).IsFinite() {
			b.Sqrt(&b, work)
		}
		return z.Union(&a, &b, prec)
	}
	a.sqrtPoint(b.Mid(x), work)
	if x.IsExact() {
		a.snapToRoot(x, work)
	} else {
		// |√v − √m| = |v−m|/(√v+√m), and √v ≥ (1−2^−20)√m at this accuracy.
		a.widen(x.radius().quo(a.lower()).mul(newMag(0.5+0x1p-21, 0)))
	}
	return z.roundKeepingSign(&a, prec)
}

// sqrtPoint sets z to the root of the positive point x, by Heron's method.
func (z *Ball) sqrtPoint(x *Ball, prec uint) *Ball {
	var s, q, gap Ball
	if prec <= 96 {
		head := x.midLower()
		odd := head.exp & 1
		s.setMag(newMag(math.Sqrt(head.man*pow2(odd)), (head.exp-odd)/2))
	} else {
		s.Mid(s.sqrtPoint(x, prec/2+8))
	}
	// With q = x/s, the root is the geometric mean of s and q. Their arithmetic
	// mean exceeds it by (s−q)²/(2(√s+√q)²) ≤ (s−q)²/(2s).
	q.Quo(q.Round(x, guard(prec, 8)), &s, prec)
	d := gap.Sub(&s, &q, 64).upper()
	z.Ldexp(z.Add(&s, &q, prec), -1)
	return z.widenAt(d.mul(d).quo(s.lower()).ldexp(-1), prec)
}

// snapToRoot replaces z, which contains the root of the point x, by that root
// if it is a short dyadic number.
func (z *Ball) snapToRoot(x *Ball, prec uint) {
	size := (x.midBits() + 1) / 2 // the bits of an exact root
	if size+4 > prec {
		return
	}
	var root, square Ball
	if root.Lower(root.Upper(z, prec), size); square.Mul(&root, &root, 2*size).IsExact() && square.Overlaps(x) {
		*z = root
	}
}
