package crosscheck

import (
	"math/big"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/network"
)

// A gradient holds the derivatives of the summed loss in V and c, by layer,
// neuron and input.
type gradient [][][]sum

func (m *machine) newGradient(layers []layer) gradient {
	g := make(gradient, len(layers))
	for j, l := range layers {
		g[j] = make([][]sum, len(l.neurons))
		for i, weights := range l.neurons {
			for range weights {
				g[j][i] = append(g[j][i], m.newSum())
			}
		}
	}
	return g
}

// lossSlope returns the derivative of one row's loss in each output.
func (m *machine) lossSlope(loss network.Loss, f []Estimate, y []exact.Number) []Estimate {
	if loss == network.CrossEntropy {
		slope := m.softmax(f)
		label, _ := y[0].Int64()
		slope[label] = m.sub(slope[label], one)
		return slope
	}
	slope := make([]Estimate, len(f))
	for i, predicted := range f {
		factor := 2
		if loss == network.BCE {
			predicted, _ = smooth(sigmoid)(m, predicted)
			factor = 1
		}
		slope[i] = m.dot(m.sub(predicted, m.number(y[i])), m.fraction(factor, len(f)))
	}
	return slope
}

// softmax has Σ_k |∂p_i/∂f_k| = 2p_i(1−p_i) < 1, so the largest error in f
// bounds its effect on every p_i. Evaluation adds at most 2^−prec.
func (m *machine) softmax(f []Estimate) []Estimate {
	c := m.floats
	top, err := f[0].Value, -int64(m.prec)
	for _, x := range f {
		if x.Value.Cmp(top) > 0 {
			top = x.Value
		}
		err = max(err, x.err)
	}
	total, weights := c.int(0), make([]*big.Float, len(f))
	for i, x := range f {
		weights[i] = c.decay(c.sub(top, x.Value))
		total = c.add(total, weights[i])
	}
	p := make([]Estimate, len(f))
	for i, w := range weights {
		p[i] = Estimate{c.quo(w, total), err + 1}
	}
	return p
}

// backward adds one row to the gradient, given the loss's slope in the outputs.
func (m *machine) backward(g gradient, layers []layer, inputs, slopes [][]Estimate, pull []Estimate) {
	for j := len(layers) - 1; j >= 0; j-- {
		for i := range pull {
			pull[i] = m.dot(pull[i], slopes[j][i])
			for k, x := range inputs[j] {
				m.addProduct(&g[j][i][k], pull[i], x)
			}
		}
		if j == 0 {
			return
		}
		below := make([]Estimate, len(layers[j-1].neurons))
		for k := range below {
			s := m.newSum()
			for i, weights := range layers[j].neurons {
				m.addProduct(&s, weights[k], pull[i])
			}
			below[k] = m.finish(s)
		}
		pull = below
	}
}

// step returns the layers after the problem's step.
func (m *machine) step(p *network.Problem, before []layer, g gradient) []layer {
	after := make([]layer, len(before))
	for j, l := range before {
		var moved [][]Estimate
		if p.Step.Kind == network.GivenStep {
			moved = m.neurons(p.Form, p.Step.Layers[j], p.Layers[j].Alpha)
		} else {
			moved = m.descent(p, &p.Layers[j], g[j])
		}
		for i, weights := range l.neurons {
			for k, w := range weights {
				moved[i][k] = m.add(w, moved[i][k])
			}
		}
		after[j] = layer{moved, l.activate}
	}
	return after
}

// descent returns the change to one layer's V and c.
//
// A paper step moves W = √H Vᵀ by −η∂/∂W = −η(∂/∂V)/√H, so V by −η(∂/∂V)/H, and
// b = c/α by −ηα∂/∂c, so c by −ηα²∂/∂c. An SGD step takes the mean over the rows,
// and leaves a layer with α = 0 without bias.
func (m *machine) descent(p *network.Problem, l *network.Layer, g [][]sum) [][]Estimate {
	alpha := m.number(l.Alpha)
	weightRate, biasRate := m.fraction(-1, l.Outputs()), m.dot(m.dot(alpha, alpha), minusOne)
	if p.Step.Kind == network.SGDStep {
		weightRate, biasRate = m.fraction(-1, p.X.Rows), m.fraction(-l.Alpha.Sign(), p.X.Rows)
	}
	rate := m.number(p.Step.Rate)
	weightRate, biasRate = m.dot(rate, weightRate), m.dot(rate, biasRate)

	change := make([][]Estimate, len(g))
	for i, sums := range g {
		for _, s := range sums[:l.Inputs()] {
			change[i] = append(change[i], m.dot(weightRate, m.finish(s)))
		}
		change[i] = append(change[i], m.dot(biasRate, m.finish(sums[l.Inputs()])))
	}
	return change
}
