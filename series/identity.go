package series

import "github.com/rkbsverify/rkbsverify/exact"

var identity = &Activation{
	name:    "identity",
	aliases: []string{"linear", "none"},
	leak:    exact.IntNumber(1),
	value:   func(z exact.Ball, prec uint) exact.Ball { return *z.Round(&z, prec) },
	slope: func(z, _ exact.Ball, _ uint) exact.Ball {
		if !z.IsUndefined() {
			z.SetInt64(1)
		}
		return z
	},
}
