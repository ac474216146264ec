package exact

import (
	"math/big"
	"math/bits"

	"github.com/rkbsverify/rkbsverify/internal/limb"
)

// dotBig is the dot product at any precision, on balls in any form.
func (z *Ball) dotBig(t *terms, prec uint) *Ball {
	top, finite := int64(noExponent), true
	for i := range t.x {
		x, y := t.at(i)
		switch {
		case x.IsUndefined() || y.IsUndefined():
			return z.SetUndefined()
		case x.IsZero() || y.IsZero():
		case !x.IsFinite() || !y.IsFinite():
			finite = false
		default:
			if x.midSign() != 0 && y.midSign() != 0 {
				top = max(top, x.midExp()+y.midExp())
			}
		}
	}
	if !finite {
		return z.SetUnbounded()
	}

	// The sum counts units of 2^unit. A term errs by less than a unit and the
	// largest is at least 2^top/4, so together they err by less than 2^-prec of it.
	unit := top - int64(prec) - int64(bits.Len(uint(len(t.x)))) - 8
	var (
		s     = getScratch()
		view  big.Int
		units float64
		rad   mag
	)
	defer s.release()
	sums := [2]*big.Int{s.sum.SetInt64(0), s.other.SetInt64(0)} // of the positive and the negative terms
	for i := range t.x {
		x, y := t.at(i)
		if x.IsZero() || y.IsZero() {
			continue
		}
		xMid, yMid := x.midUpper(), y.midUpper()
		if xMid.isZero() || yMid.isZero() || xMid.exp+yMid.exp <= unit {
			rad = rad.add(x.upper().mul(y.upper()))
			continue
		}
		rad = rad.add(x.radius().mul(yMid.add(y.radius()))).add(y.radius().mul(xMid))

		a, aExp := x.midWords(&s.x)
		b, bExp := y.midWords(&s.y)
		cut := unit - aExp - bExp
		drop := max(cut, 0) / 64
		term := limb.Scale(&s.rest, view.SetBits(s.product.Top(a, b, int(drop))), 64*drop-cut)
		sum := sums[(1-x.midSign()*y.midSign())/2]
		sum.Add(sum, term)
		if int64(trailingZeros(a)+trailingZeros(b)) < cut {
			units++
		}
	}
	if top == noExponent {
		return z.setAroundZero(rad)
	}
	return z.setScratch(s.sum.Sub(sums[0], sums[1]), unit, rad.add(newMag(units, unit)), prec)
}
