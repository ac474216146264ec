package series

import (
	"math/bits"

	"github.com/rkbsverify/rkbsverify/exact"
)

// tanhInline is tanhLong for z ≥ 0 and precisions at which balls do not allocate.
// The early coefficients come from the quadratic recurrence, as far as it keeps
// prec bits or the unit u_l, and the others from the poles. It reports false if
// that would take too many poles.
func tanhInline(g []exact.Ball, z *exact.Ball, prec uint, u grid) bool {
	const termsPerPole, maxPoles = 6, 128
	poles, first := planPoles(z, len(g), u, func(first, k int) bool { return first <= termsPerPole*k })
	tanhTaylor(g[:first], z, min(prec+64, shortBits))
	var radius exact.Ball
	for l := 2; l < first; l++ {
		if g[l].Accuracy() < int64(prec) && radius.Rad(&g[l]).Exponent() > u.below(l) {
			if poles, first = planPoles(z, len(g), u, func(first, k int) bool { return first <= l || k == maxPoles }); first > l {
				return false
			}
			break
		}
	}

	// g_l = 2·(−1)^l·Σ Re v^(l+1) over the poles, with v = 1/(z + iπ(k+½)). A product
	// of rectangles can lose half a bit, so the powers advance in strides.
	const stride = 16
	clear(g[first:])
	guard := int64(stride/2 + len(g)/(2*stride) + bits.Len(uint(len(g))) + 4)
	for k, p := range poles {
		if p.end <= first {
			break
		}
		work := uint(max(-int64(first+1)*p.log>>logShift-u.below(first), 0) + guard)
		v := poleInverse(z, k, work)
		anchor := v.pow(first+1, work)
		var leap, power complexValue
		if p.end > first+stride {
			leap = v.pow(stride, work)
		}
		for l := first; l < p.end; l++ {
			if (l-first)%stride != 0 {
				power.mul(&v, work)
			} else {
				if l > first {
					anchor.mul(&leap, work)
				}
				power = anchor
			}
			g[l].Add(&g[l], &power.re, max(prec+uint(guard), work))
		}
	}
	for l := first; l < len(g); l++ {
		if g[l].Ldexp(&g[l], 1); l%2 == 1 {
			g[l].Neg(&g[l])
		}
		g[l].AddError(&g[l], radius.Ldexp(radius.SetInt64(1), u.below(l)+1)) // the other poles
	}
	return true
}

// A complexValue is a rectangle in the complex plane that changes in place.
type complexValue struct{ re, im exact.Ball }

// poleInverse returns 1/(z + iπ(k+½)).
func poleInverse(z *exact.Ball, k int, prec uint) (v complexValue) {
	var scale, square exact.Ball
	y := tanhPole(k, prec)
	scale.Add(scale.Sqr(z, prec), square.Sqr(y, prec), prec)
	scale.Quo(square.SetInt64(1), &scale, prec)
	v.re.Mul(z, &scale, prec)
	v.im.Neg(v.im.Mul(y, &scale, prec))
	return v
}

// mul multiplies a by another value b.
func (a *complexValue) mul(b *complexValue, prec uint) {
	var reIm, imIm exact.Ball
	reIm.Mul(&a.re, &b.im, prec)
	imIm.Mul(&a.im, &b.im, prec)
	a.re.Sub(a.re.Mul(&a.re, &b.re, prec), &imIm, prec)
	a.im.Add(a.im.Mul(&a.im, &b.re, prec), &reIm, prec)
}

// pow returns a^n for n ≥ 1. It loses up to 2·log2 n bits.
func (a *complexValue) pow(n int, prec uint) complexValue {
	p := *a
	var sum, difference exact.Ball
	for i := bits.Len(uint(n)) - 2; i >= 0; i-- {
		sum.Add(&p.re, &p.im, prec)
		difference.Sub(&p.re, &p.im, prec)
		p.im.Ldexp(p.im.Mul(&p.re, &p.im, prec), 1)
		if p.re.Mul(&sum, &difference, prec); n>>i&1 == 1 {
			p.mul(a, prec)
		}
	}
	return p
}
