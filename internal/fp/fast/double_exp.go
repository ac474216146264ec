package fast

import (
	"math"
	"sync"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
	"github.com/rkbsverify/rkbsverify/series"
)

// wideExpLimit is the largest size of an argument of expCore.
const wideExpLimit = 2800

// widePowers holds 2^(j/256), each within 2^−105.
var widePowers = sync.OnceValue(func() *[256]struct{ hi, lo float64 } {
	t := new([256]struct{ hi, lo float64 })
	step := new(exact.Ball).Exp(wideMath.Quo(new(exact.Ball).Log(calc.Int(2), uint(wideMath)), calc.Int(256)), uint(wideMath))
	power := calc.Int(1)
	for j := range t {
		w := wideOf(power)
		t[j].hi, t[j].lo = w.hi, w.lo
		power.Mul(power, step, uint(wideMath))
	}
	return t
})

// expCore returns e^(x+xlo) as a·2^exp, with a between 0.99 and 2 and a relative
// error of 2^−69, for |x| ≤ wideExpLimit and |xlo| ≤ 2^−41.
//
// Write x+xlo = k·ln2/256 + r + s, so that the result is 2^(k/256)·e^(r+s). As
// |k| < 2^20 and stepHi has 32 bits, k·stepHi is exact. So is r: if k ≠ 0 it is a
// multiple of 2^−62 below 2^−9. |s| < 2^−20.3 and |z| < 0.001355, so q < 2^−20.05
// and |w| < 2^−19.1. The errors, in units of 2^−73 of the table's entry, are:
//
//	1.6  s: 2^−74 from stepLo, and as much from each of two roundings
//	6.0  q: 2u from z, u from z², 2.1u from the polynomial, u from the product
//	0.1  the series' tail, z^7/5040
//	1.0  the rounding of w
//	1.0  the dropped t.lo·q
//	3.8  the roundings of t.hi·w and of l
//	0.1  the table, and the roundings of terms below 2^−50
//
// They sum to less than 14, and the result is at least 0.998 of the entry. So the
// bound has over 2^−73 of the result to spare.
func expCore(x, xlo float64) (a wide, exp int) {
	const (
		stepHi = 0x1.62e42fee00000p-9
		stepLo = math.Ln2/256 - stepHi
		magic  = 0x1.8p52 // adding it rounds to an integer
	)
	shifted := float64(x*(256/math.Ln2)) + magic
	k, n := shifted-magic, int(int32(math.Float64bits(shifted)))
	r, s := x-float64(k*stepHi), xlo-float64(k*stepLo)
	z := r + s
	zz := float64(z * z)
	high := 1.0/24 + float64(z*(1.0/120)) + float64(zz*(1.0/720))
	q := float64(zz * (0.5 + float64(z*(1.0/6)) + float64(zz*high)))
	w := s + q

	t := &widePowers()[n&255]
	p, e := twoProduct(t.hi, r)
	h, f := orderedSum(t.hi, p)
	l := float64(t.hi*w) + (f + (e + float64(t.lo*(1+z))))
	hi, lo := orderedSum(h, l)
	return wide{hi, lo, float64(hi * 0x1p-69)}, n >> 8
}

// exp returns e^a as v·2^exp, for |a.hi| ≤ wideExpLimit and a.err ≤ 2^−50, where
// e^err − 1 exceeds err by less than upward allows for.
func (a wide) exp() (v wide, exp int) {
	v, exp = expCore(a.hi, a.lo)
	v.err = upward(v.err + float64(v.hi*a.err))
	return v, exp
}

func expDouble(x float64) (hi, lo, err float64, exp int, ok bool) {
	if math.Abs(x) <= wideExpLimit {
		a, exp := expCore(x, 0)
		return a.scaled(exp)
	} else if x < 0 {
		return vanishing(1)
	}
	return overflowing()
}

var expm1Wide = wideTable{expand: func(z *exact.Ball) []exact.Ball {
	g := series.Variable(z, wideDegree+1).Exp(uint(wideMath))
	g[0].Expm1(z, uint(wideMath))
	return g
}}

func expm1Double(x float64) (hi, lo, err float64, exp int, ok bool) {
	switch a := math.Abs(x); {
	case a < nearZeroLimit:
		return nearZero(x, wideOne, wide{hi: 0.5})
	case a < 1:
		return expm1Wide.at(x).scaled(0)
	case x < -128:
		return saturated(-1) // e^−128 < 2^−184
	case x < 0:
		v, exp := expCore(x, 0)
		return v.ldexp(exp).add(wideOne.neg()).scaled(0)
	case x <= wideExpLimit:
		v, exp := expCore(x, 0)
		return v.add(wideOne.neg().ldexp(-exp)).scaled(exp)
	}
	return overflowing()
}
