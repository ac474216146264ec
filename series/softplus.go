package series

import "github.com/rkbsverify/rkbsverify/exact"

// The slope of softplus is the sigmoid. With that function's coefficients s_l,
// and for l ≥ 2, |g_l| = |s_{l−1}|/l ≤ m·r^(2−l)/2.
var softplus = &Activation{
	name:        "softplus",
	value:       func(z exact.Ball, prec uint) exact.Ball { return *z.Softplus(&z, prec) },
	slope:       func(z, _ exact.Ball, prec uint) exact.Ball { return *z.Sigmoid(&z, prec) },
	radius:      sigmoidRadius,
	leastRadius: sigmoidLeastRadius,
	taylor: func(g []exact.Ball, z *exact.Ball, prec uint) {
		sigmoidTaylor(g, z, prec)
		integrate(g, prec)
	},
	disc: func(lo, hi, r *exact.Ball) *exact.Ball { return rough.Mul(sigmoidDisc(lo, hi, r), ldexp(r, -1)) },
	poles: &poleForm{
		ofSlope:   true,
		groupSize: 1,
		group:     sigmoidPoles,
		beyond: func(lo, hi *exact.Ball, k int) envelope {
			e := sigmoidBeyond(lo, hi, k)
			return envelope{rough.Mul(e.m, ldexp(e.r, -1)), e.r}
		},
	},
}
