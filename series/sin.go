package series

import "github.com/rkbsverify/rkbsverify/exact"

var sin = &Activation{
	name:    "sin",
	aliases: []string{"sine"},
	bound:   boundOne,
	value:   func(z exact.Ball, prec uint) exact.Ball { return *z.Sin(&z, prec) },
	slope:   func(z, _ exact.Ball, prec uint) exact.Ball { return *z.Cos(&z, prec) },
	taylor: func(g []exact.Ball, z *exact.Ball, prec uint) {
		g[0].Sin(z, prec)
		g[1].Cos(z, prec)
		for l := 2; l < len(g); l++ {
			g[l].QuoInt(&g[l-2], -int64(l)*int64(l-1), prec)
		}
	},
	// |g_l|·r^l ≤ r^l/l! ≤ e^r.
	disc: func(_, _, r *exact.Ball) *exact.Ball { return rough.Quo(new(exact.Ball).Exp(r, roughBits), r) },
}
