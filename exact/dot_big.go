package exact

import (
	"encoding/binary"
	"math/big"
	"math/bits"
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
			xTop, _, xOK := x.midSpan()
			yTop, _, yOK := y.midSpan()
			if xOK && yOK {
				top = max(top, xTop+yTop)
			}
		}
	}
	if !finite {
		return z.SetUnbounded()
	}

	// The sum counts units of 2^unit. A term errs by at most 3 units and the
	// largest is at least 2^top/4, so together they err by less than 2^-prec of it.
	unit := top - int64(prec) - int64(bits.Len(uint(len(t.x)))) - 8
	var (
		sum                     = new(big.Int)
		xSpace, ySpace, product big.Int
		units                   float64
		rad                     mag
	)
	for i := range t.x {
		x, y := t.at(i)
		if x.IsZero() || y.IsZero() {
			continue
		}
		xTop, xLow, xOK := x.midSpan()
		yTop, yLow, yOK := y.midSpan()
		if !xOK || !yOK || xTop+yTop <= unit {
			rad = rad.add(x.upper().mul(y.upper()))
			continue
		}
		rad = rad.add(x.radius().mul(y.upper())).add(y.radius().mul(x.midUpper()))

		// Cutting one factor at 2^unit over the other's top costs at most a
		// unit, as does the last shift. If the product is a multiple of the
		// unit, none of the three drops a set bit.
		xMan, xExp := x.midDownTo(unit-yTop, &xSpace)
		yMan, yExp := y.midDownTo(unit-xTop, &ySpace)
		product.Mul(xMan, yMan)
		if shift := xExp + yExp - unit; shift >= 0 {
			product.Lsh(&product, uint(shift))
		} else {
			product.Rsh(&product, uint(-shift))
		}
		sum.Add(sum, &product)
		if xLow+yLow < unit {
			units += 3
		}
	}
	if top == noExponent {
		return z.setAroundZero(rad)
	}
	return z.setBig(sum, unit, rad.add(newMag(units, unit)), prec)
}

// midDownTo returns man·2^exp within 2^least of the finite x's midpoint, no
// greater in magnitude than the next power of two, and with at most a few words
// below 2^least. man is space or part of x, and must not be changed.
func (x *Ball) midDownTo(least int64, space *big.Int) (man *big.Int, exp int64) {
	if x.form == heap {
		if excess := least - x.big.exp; excess > 128 {
			return space.Rsh(&x.big.man, uint(excess)), least
		}
		return &x.big.man, x.big.exp
	}
	var buf [inlineBits / 8]byte
	for i, w := range x.m[:x.n] {
		binary.BigEndian.PutUint64(buf[8*i:], w)
	}
	space.SetBytes(buf[:8*x.n])
	if x.neg {
		space.Neg(space)
	}
	return space, x.exp - 64*int64(x.n)
}
