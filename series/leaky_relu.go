package series

import (
	"fmt"

	"github.com/rkbsverify/rkbsverify/exact"
)

var (
	defaultLeak = exact.MustNumber("0.01")
	leakyReLU   = newLeakyReLU("leaky_relu", defaultLeak)
)

func parseLeakyReLU(text string) (*Activation, error) {
	leak, err := exact.ParseNumber(text)
	if err != nil {
		return nil, fmt.Errorf("the slope of leaky_relu must be a number, as in leaky_relu:0.2: %w", err)
	}
	if leak.Cmp(defaultLeak) == 0 {
		return leakyReLU, nil
	}
	return newLeakyReLU(leakyReLU.name+":"+leak.String(), leak), nil
}

func newLeakyReLU(name string, leak exact.Number) *Activation {
	return &Activation{
		name:    name,
		aliases: []string{"lrelu"},
		value: func(z exact.Ball, prec uint) exact.Ball {
			var below, left exact.Ball
			below.Mul(below.ReLU(below.Neg(&z), prec), left.SetNumber(leak, prec), prec)
			return *z.Sub(z.ReLU(&z, prec), &below, prec)
		},
		slope: func(z, _ exact.Ball, prec uint) exact.Ball {
			var left exact.Ball
			return kinkSlope(z, *left.SetNumber(leak, prec), prec)
		},
		radius: kinkRadius,
		leak:   leak,
	}
}
