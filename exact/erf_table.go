package exact

import (
	"sync/atomic"

	"github.com/rkbsverify/rkbsverify/internal/limb"
)

// At inline precisions erf x, for 0 < x < 16, comes from the Taylor expansion of
// erf/2 at the multiple of 1/16 below x.
//
// Within R of the real line |erf′| ≤ 1.13·e^R², so by Cauchy's estimate coefficient
// j ≥ 1 is at most 0.565·e^R²·R^(1−j)/j in size. The first two are under 0.57, and
// R = 1 puts the others under 0.77. With R = 4, term j is under 2^(24.3−6j)/j.

const (
	erfTableExp = 4 // the table ends at 2^erfTableExp

	// erfTableBits is the greatest accuracy of the table.
	erfTableBits = limb.FixedBits - limb.TaylorSlack - 1
)

// erfExpansions holds each expansion from its first use on.
var erfExpansions [1 << (erfTableExp + limb.TaylorStepBits)]atomic.Pointer[limb.Expansion]

// erfCoefficients returns the expansion at node/16, with radii under 2^−384. The
// derivative g has g′ = −2xg, so its coefficients at a obey
// j·g_j = −2(a·g_(j−1) + g_(j−2)).
func erfCoefficients(node int64) (c [limb.TaylorTerms]Ball) {
	const work = limb.FixedBits + 32
	var a, g, before, t Ball
	if a.Ldexp(a.SetInt64(node), -limb.TaylorStepBits); node > 0 {
		c[0].Ldexp(c[0].erfSeries(&a, work), -1)
	}
	g.Mul(g.Exp(g.Neg(g.Sqr(&a, work)), work), t.setConstant(&constInvSqrtPi, work), work)
	for j := int64(1); j < limb.TaylorTerms; j++ {
		c[j].QuoInt(&g, j, work)
		t.Add(t.Mul(&a, &g, work), &before, work)
		before = g
		g.QuoInt(t.Ldexp(&t, 1), -j, work)
	}
	return c
}

func erfExpansion(node int64) *limb.Expansion {
	e := erfExpansions[node].Load()
	if e == nil {
		e = new(limb.Expansion)
		for j, c := range erfCoefficients(node) {
			if c.midSign() > 0 {
				c.toFixed(&e.Plus[j], 0)
			} else if c.midSign() < 0 {
				c.toFixed(&e.Minus[j], 0)
			}
		}
		erfExpansions[node].Store(e)
	}
	return e
}

// erfTabled reports whether erfByTable takes the point x > 0 with acc and prec.
func (x *Ball) erfTabled(acc int64, prec uint) bool {
	return prec <= inlineBits && acc <= erfTableBits && x.midExp() <= erfTableExp
}

// erfByTable sets z to erf x, or to 1 − erf x if complement is set, with an error
// of 2^−acc before rounding.
//
// With δ = 2^−w, the terms after n = ⌊(w+25)/6⌋ ≤ 68 sum to less than δ, and the
// truncation of x costs less than δ. With the sum's own error, erf/2 is off by
// less than 2^TaylorSlack·δ.
func (z *Ball) erfByTable(x *Ball, complement bool, acc int64, prec uint) *Ball {
	const rest = 64 - limb.TaylorStepBits
	var u, y limb.Fixed
	x.toFixed(&u, 0)
	node := u[wholeLimb]<<limb.TaylorStepBits | u[wholeLimb-1]>>rest
	u[wholeLimb] = 0
	u[wholeLimb-1] &= 1<<rest - 1
	w := int(acc) + limb.TaylorSlack + 1
	erfExpansion(int64(node)).Sum(&y, &u, (w+25)/6, w)
	if complement {
		y.Neg()
		y.AddPow2(-1)
	}
	neg := y.Negative()
	if neg {
		y.Neg()
	}
	return z.setFixed(neg, &y, 1, pow2(-acc-1), prec)
}
