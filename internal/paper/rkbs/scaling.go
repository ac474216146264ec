package rkbs

import (
	"fmt"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/network"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
)

// A Scaling holds the squares of the scale factors of each layer.
type Scaling []LayerScaling

// A LayerScaling is μ² per neuron and, after the first layer, ω² per input and
// ω̃² per weight.
type LayerScaling struct {
	Mu2, Omega2 []exact.Ball
	Shadow2     *exact.Matrix
}

// NewScaling returns the scaling whose entries, in a fixed order, come from next.
func (m *Model) NewScaling(next func() *exact.Ball) Scaling {
	fill := func(n int) []exact.Ball {
		out := make([]exact.Ball, n)
		for i := range out {
			out[i].Set(next())
		}
		return out
	}
	s := make(Scaling, len(m.Layers))
	for j, l := range m.Layers {
		if s[j].Mu2 = fill(l.Width()); j > 0 {
			s[j].Omega2, s[j].Shadow2 = fill(l.Inputs()), calc.Like(l.W.Stored(), fill(l.Inputs()*l.Width()))
		}
	}
	return s
}

// GivenScaling returns the scaling of a problem, in balls.
func GivenScaling(given []network.LayerScaling, prec uint) Scaling {
	c, s := calc.Prec(prec), make(Scaling, len(given))
	for j, l := range given {
		s[j] = LayerScaling{Mu2: c.Numbers(l.Mu2), Omega2: c.Numbers(l.Omega2), Shadow2: l.Shadow2.Balls(prec)}
	}
	return s
}

// A Choice is the scaling that a claim used.
type Choice struct {
	Scaling Scaling
	Witness bool // it is the canonical witness, whose entries are not exact
}

// Numbers returns the scaling in exact numbers.
func (k Choice) Numbers(digits int) (out []network.LayerScaling, err error) {
	convert := func(balls []exact.Ball) []exact.Number {
		numbers := make([]exact.Number, len(balls))
		for i := 0; i < len(balls) && err == nil; i++ {
			if k.Witness {
				numbers[i], err = exact.ParseNumber(new(exact.Ball).Mid(&balls[i]).Enclosure(digits + 10).Hi)
			} else {
				man, exp := balls[i].Dyadic()
				numbers[i], err = exact.ParseNumber(fmt.Sprintf("%#xp%d", man, exp))
			}
		}
		return numbers
	}
	// A witness has u = ½ at some neurons, which is just Lemma 2's limit, and balls
	// cannot decide a tie. Raising each μ² in a digit past those asked for avoids it.
	c, nudge := calc.Prec(exact.DigitsToBits(digits+20)), calc.Int(1)
	if k.Witness {
		nudge = c.Add(nudge, c.PowInt(calc.Int(10), -int64(digits+5)))
	}
	for j, l := range k.Scaling {
		layer := network.LayerScaling{Mu2: convert(c.Scaled(l.Mu2, nudge))}
		if j > 0 {
			layer.Omega2 = convert(l.Omega2)
			layer.Shadow2 = network.Table{Rows: l.Shadow2.Rows, Cols: l.Shadow2.Cols, Data: convert(l.Shadow2.Data)}
		}
		out = append(out, layer)
	}
	return out, err
}
