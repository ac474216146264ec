// Package measure treats a network as a chain of atomic vector measures, as in
// Bartolucci, De Vito, Rosasco and Vigogna, "Neural reproducing kernel Banach spaces and
// representer theorems for deep networks", and shrinks its hidden layers.
// docs/representer.md has the mathematics.
package measure

import (
	"slices"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/network"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
)

// A Measure is one layer: z = Σ_k w_k ρ_k. The last atom is the bias.
type Measure struct {
	Norms []exact.Ball // ‖w_k‖₂
	Beta  []exact.Ball // ρ_k = β_k x_k; the bias has x = 1, and β = 0 if there is none

	layer  *network.Affine
	scaled bool // the layer before has its own β
}

// Atom returns w_k: row k of the layer's A over β_k, or else its C. It may use scratch.
// The caller must not change the result.
func (m *Measure) Atom(scratch *[]exact.Ball, k int, prec uint) []exact.Ball {
	if k == m.layer.A.Rows {
		return m.layer.C
	}
	row, c := m.layer.A.ReadRow(scratch, k), calc.Prec(prec)
	if m.scaled {
		return c.Scaled(row, c.Quo(calc.Int(1), &m.Beta[k]))
	}
	return row
}

// Chain returns the layers of net, which is p's network in balls.
func Chain(p *network.Problem, net *network.Net) []Measure {
	c, chain := calc.Prec(net.Prec), make([]Measure, len(net.Maps))
	var scratch []exact.Ball
	for j, f := range net.Maps {
		m := &chain[j]
		m.layer, m.Beta = f, slices.Repeat([]exact.Ball{*calc.Int(1)}, f.A.Rows+1)
		if j > 0 {
			m.scaled = copy(m.Beta, c.Numbers(p.Layers[j-1].Beta)) > 0
		}
		for k := range m.Beta {
			m.Norms = append(m.Norms, *c.Norm(m.Atom(&scratch, k, net.Prec)))
		}
		m.Beta[f.A.Rows].SetInt64(int64(p.Layers[j].Alpha.Sign()))
	}
	return chain
}

// Variation returns the total variation Σ‖w_k‖₂.
func (m *Measure) Variation(prec uint) *exact.Ball { return calc.Prec(prec).Sum(m.Norms) }

// Variations returns each layer's total variation.
func Variations(chain []Measure, prec uint) (out []exact.Ball) {
	for j := range chain {
		out = append(out, *chain[j].Variation(prec))
	}
	return out
}

// LargestFeature returns max |ρ_k| for the layer's input x.
func (m *Measure) LargestFeature(x []exact.Ball, prec uint) *exact.Ball {
	var rho exact.Ball
	most := calc.Abs(&m.Beta[len(x)])
	for k := range x {
		if rho.Abs(&x[k]); m.scaled {
			rho.Abs(rho.Mul(&rho, &m.Beta[k], prec))
		}
		if !rho.LessEq(most) {
			most.Max(most, &rho, prec)
		}
	}
	return most
}

// Lipschitz returns Σ β_k‖w_k‖₂ without the bias: the layer's Lipschitz bound in its input x.
func (m *Measure) Lipschitz(prec uint) *exact.Ball {
	n := len(m.Norms) - 1
	return calc.Prec(prec).Dot(m.Beta[:n], m.Norms[:n])
}

// NonzeroAtOrigin returns the first hidden layer whose activation has τ(0) ≠ 0, which the paper
// does not allow, or −1.
func NonzeroAtOrigin(p *network.Problem) int {
	return slices.IndexFunc(p.Layers[:len(p.Layers)-1], func(l network.Layer) bool {
		y := l.Activation.Value(new(exact.Ball), 64)
		return y.Sign() != 0
	})
}

// Widths returns the widths of p's hidden layers.
func Widths(p *network.Problem) []int {
	widths := []int{}
	for _, l := range p.Layers[:len(p.Layers)-1] {
		widths = append(widths, l.Outputs())
	}
	return widths
}
