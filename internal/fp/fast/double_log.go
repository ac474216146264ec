package fast

import (
	"math"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
	"github.com/rkbsverify/rkbsverify/series"
)

// wideLn2 comes from the 63 decimals of math.Ln2, so that no table of logarithms is built at the start.
// Its err is the distance from hi + lo to the far end of a ball around ln 2, as wideOf finds it.
var wideLn2 = wide{ln2High, math.Ln2 - ln2High, 0x1.7b57a079a19f7p-111}

const ln2High = 0x1.62e42fefa39efp-1

// log1pWide is used on [−1/4, 1].
var log1pWide = wideTable{expand: func(z *exact.Ball) []exact.Ball {
	return series.Variable(wideMath.Add(z, calc.Int(1)), wideDegree+1).Log(uint(wideMath))
}}

// logCore returns log x for x > 0. With x = m·2^e and 3/4 ≤ m < 3/2, m−1 is exact.
func logCore(x float64) wide {
	m, e := math.Frexp(x)
	if m < 0.75 {
		m, e = m+m, e-1
	}
	v := log1pWide.at(m - 1)
	if e == 0 {
		return v
	}
	return v.add(wideLn2.mul(wide{hi: float64(e)}))
}

// logStep returns log(1 + rest/base), for |rest| ≤ u·base and a base that may have
// been rounded once. The two roundings and the second-order term are below 4u of it.
func logStep(rest, base float64) wide {
	q := rest / base
	return wide{hi: q, err: upward(float64(4 * roundoff * math.Abs(q)))}
}

// log1p returns log(1+a) for a in [0, 1], where the slope is at most 1.
func (a wide) log1p() wide {
	v := log1pWide.at(a.hi).add(logStep(a.lo, 1+a.hi))
	v.err = upward(v.err + a.err)
	return v
}

func logDouble(x float64) (hi, lo, err float64, exp int, ok bool) {
	if x == 1 {
		return 0, 0, 0, 0, true
	} else if x > 0 {
		return logCore(x).scaled(0)
	}
	return
}

func log1pDouble(x float64) (hi, lo, err float64, exp int, ok bool) {
	switch a := math.Abs(x); {
	case a < nearZeroLimit:
		return nearZero(x, wideOne, wide{hi: -0.5})
	case a <= 0.25:
		return log1pWide.at(x).scaled(0)
	case x > -1:
		s, rest := twoSum(1, x)
		return logCore(s).add(logStep(rest, s)).scaled(0)
	}
	return
}

// reciprocal returns 1/(s+rest) for an exact sum with s > 0. Scaling rest may lose
// 2^−1075 to underflow. That moves the quotient by at most 2^−1072, which the
// underflowSlack in its error covers.
func reciprocal(s, rest float64) (hi, lo, err float64, exp int, ok bool) {
	m, e := math.Frexp(s)
	return wideOne.quo(wide{hi: m, lo: math.Ldexp(rest, -e)}).scaled(-e)
}

func logSlopeDouble(x float64) (hi, lo, err float64, exp int, ok bool) {
	if x > 0 {
		return reciprocal(x, 0)
	}
	return
}

func log1pSlopeDouble(x float64) (hi, lo, err float64, exp int, ok bool) {
	if x > -1 {
		return reciprocal(twoSum(1, x))
	}
	return
}
