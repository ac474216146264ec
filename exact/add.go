package exact

import "math/big"

// Neg sets z to −x.
func (z *Ball) Neg(x *Ball) *Ball {
	refuseNil(z == nil || x == nil)
	*z = *x
	if z.m[0] != 0 || z.form == heap {
		z.neg = !z.neg
	}
	return z
}

// Abs sets z to |x|. The result has no negative point.
func (z *Ball) Abs(x *Ball) *Ball {
	refuseNil(z == nil || x == nil)
	switch {
	case !x.IsFinite() || x.NonNegative():
		return z.Set(x)
	case x.NonPositive():
		return z.Neg(x)
	}
	var zero, hi Ball
	return z.setEnds(&zero, hi.AbsUpper(x), 64)
}

// Add sets z to x+y.
func (z *Ball) Add(x, y *Ball, prec uint) *Ball { return z.add(x, y, false, prec) }

// Sub sets z to x−y.
func (z *Ball) Sub(x, y *Ball, prec uint) *Ball { return z.add(x, y, true, prec) }

// AddInt sets z to x+n.
func (z *Ball) AddInt(x *Ball, n int64, prec uint) *Ball {
	refuseNil(z == nil || x == nil)
	var y Ball
	return z.add(x, y.SetInt64(n), false, prec)
}

// kernelLimbs returns the size of the inline kernel for x and y, or a number
// above inlineLimbs if there is none. Only inline balls with a non-zero
// midpoint have a bit set in m[0].
func kernelLimbs(x, y *Ball, prec uint) uint {
	if int64(x.m[0]&y.m[0]) >= 0 {
		return inlineLimbs + 1
	}
	return max((prec+63)/64, uint(max(x.n, y.n)))
}

func (z *Ball) add(x, y *Ball, subtract bool, prec uint) *Ball {
	refuseNil(z == nil || x == nil || y == nil) // here, so that Add and Sub are inlined
	switch kernelLimbs(x, y, prec) {
	case 1, 2:
		return z.add2(x, y, subtract, prec)
	case 3:
		return z.add3(x, y, subtract, prec)
	case 4:
		return z.add4(x, y, subtract, prec)
	case 5:
		return z.add5(x, y, subtract, prec)
	}
	return z.addGeneral(x, y, subtract, prec)
}

// addGeneral adds any two balls. The radii add.
func (z *Ball) addGeneral(x, y *Ball, subtract bool, prec uint) *Ball {
	if !x.IsFinite() || !y.IsFinite() {
		return z.setWorst(x, y)
	}
	// A term below the other's last place goes into the radius whole, so the
	// cost does not depend on the gap between the exponents.
	gap, limit := x.midExp()-y.midExp(), int64(min(prec, exactPrec))+2
	if y.midSign() == 0 || x.midSign() != 0 && gap > limit {
		e := y.upper()
		return z.Round(x, prec).widenAt(e, prec)
	}
	if x.midSign() == 0 || -gap > limit {
		e := x.upper()
		if z.Round(y, prec); subtract {
			z.Neg(z)
		}
		return z.widenAt(e, prec)
	}
	s := getScratch()
	var xView, yView big.Int
	xWords, exp := x.midWords(&s.x)
	yWords, yExp := y.midWords(&s.y)
	a, b := xView.SetBits(xWords), yView.SetBits(yWords)
	if exp > yExp {
		a, exp = s.rest.Lsh(a, uint(exp-yExp)), yExp
	} else if exp < yExp {
		b = s.rest.Lsh(b, uint(yExp-exp))
	}
	if (x.neg != y.neg) != subtract {
		s.sum.Sub(a, b)
	} else {
		s.sum.Add(a, b)
	}
	z.setLong(x.neg != (s.sum.Sign() < 0), s.sum.Bits(), false, exp, x.radius().add(y.radius()), prec)
	s.release()
	return z
}

// widenAt is widen, but does not leave inline form for an error that is
// negligible at an inline precision.
func (z *Ball) widenAt(e mag, prec uint) *Ball {
	if prec <= inlineBits && z.m[0] != 0 && !e.isZero() {
		return z.setInlineRadius(z.radius().add(e))
	}
	return z.widen(e)
}
