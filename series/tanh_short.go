package series

import "github.com/rkbsverify/rkbsverify/exact"

// shortOrder is the most terms that tanhShort takes.
const shortOrder = 64

// tanhShort is Increment for |d| < 1/4 and few terms, where radii do not grow
// and a fixed disc bounds the tail. It does not allocate at small precisions.
//
// |cosh(x+iy)| ≥ cosh x·|cos y| and cosh(z+x) ≥ cosh z·e^−|x|, so on the disc
// of radius 1 around z, |sech²| ≤ g_1·e²/cos² 1 < 26·g_1. Cauchy's estimate
// gives l·|g_l| ≤ 26·g_1. The terms past n ≥ 1 therefore sum to at most
// 26·g_1·|d|^(n+1)/(2·(1−1/4)) < 2^5·g_1·|d|·|d|^n.
func tanhShort(z, d exact.Ball, prec uint) (exact.Ball, bool) {
	if d.IsZero() {
		return d, true
	}
	decay := min(-d.Exponent(), int64(prec)+5) // |d| < 2^−decay
	if decay < 2 || int64(prec)+5 > shortOrder*decay {
		return d, false
	}
	n := (int64(prec) + 4 + decay) / decay
	var buffer [shortOrder + 1]exact.Ball
	g := buffer[:n+1]
	g[0].Tanh(&z, prec)
	g[1] = tanhSlope(z, g[0], prec)
	tanhRecurrence(g, prec)

	var p, tail exact.Ball
	for l := n; l >= 2; l-- {
		p.Mul(p.Add(&p, &g[l], prec), &d, prec)
	}
	p.AddError(p.Add(&p, &g[1], prec), tail.Ldexp(&g[1], 5-n*decay))
	return *p.Mul(&p, &d, prec), true
}
