package rkbs

import (
	"context"
	"math"
	"slices"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/calc"
	"github.com/rkbsverify/rkbsverify/internal/network"
)

// A Cut gives, for each layer, the last order that its series keep.
type Cut []int

// NewCut cuts every layer at order, except that a layer whose series has only
// a linear term is cut there.
func NewCut(p *network.Problem, order int) Cut {
	cut := make(Cut, len(p.Layers))
	for j, l := range p.Layers {
		if cut[j] = order; l.Activation.Piecewise() || l.Activation.Name() == "identity" {
			cut[j] = 1
		}
	}
	return cut
}

// Entries returns the length of Φ and Ψ together, over all layers, for one row.
// It is a float because it grows doubly exponentially, and may be +Inf.
func (cut Cut) Entries(p *network.Problem) float64 {
	var total, length float64
	for j, l := range p.Layers {
		base := 1 + float64(float64(l.Inputs())*(1+float64(2*length)))
		length = 0
		for range cut[j] {
			length = float64(base * (1 + length))
		}
		total += float64(2 * float64(l.Outputs()) * length)
	}
	return math.Ceil(total)
}

// Products holds ⟨Φ_i,Ψ_i⟩, ‖Φ_i‖² and ‖Ψ_i‖² of one neuron on one row.
type Products struct{ Inner, Phi2, Psi2 exact.Ball }

// Features builds the cut Φ_i and Ψ_i of every output neuron as vectors, for
// one row of t, and returns their products with the sum of the inner product's
// terms' magnitudes.
func (m *Model) Features(ctx context.Context, s Scaling, cut Cut, t *network.Trace, row int) (products []Products, terms []exact.Ball, err error) {
	c := calc.Prec(m.Prec)
	var phis, psis [][]exact.Ball // of the layer before
	for j := range m.Layers {
		l := &m.Layers[j]
		var nextPhis, nextPsis [][]exact.Ball
		for i := range l.Width() {
			if err := ctx.Err(); err != nil {
				return nil, nil, err
			}
			phi, psi := l.bases(c, &s[j], i, t.X[j].Row(row), phis, psis)
			phi = kroneckerPowers(c, l.Activation.Coefficients(t.Z[j].At(row, i), cut[j], m.Prec)[1:], phi)
			psi = kroneckerPowers(c, slices.Repeat([]exact.Ball{*calc.Int(1)}, cut[j]), psi)
			if j < len(m.Layers)-1 {
				nextPhis, nextPsis = append(nextPhis, phi), append(nextPsis, psi)
				continue
			}
			products = append(products, Products{*c.Dot(phi, psi), *c.Dot(phi, phi), *c.Dot(psi, psi)})
			for k := range phi {
				phi[k].Abs(&phi[k])
				psi[k].Abs(&psi[k])
			}
			terms = append(terms, *c.Dot(phi, psi))
		}
		phis, psis = nextPhis, nextPsis
	}
	return products, terms, nil
}

// bases returns the vectors whose Kronecker powers make Φ_i and Ψ_i. phis and
// psis are the features of the layer before, and empty in the first.
func (l *Layer) bases(c calc.Prec, s *LayerScaling, i int, x []exact.Ball, phis, psis [][]exact.Ball) (phi, psi []exact.Ball) {
	mu := c.Sqrt(&s.Mu2[i])
	perMu, root2 := c.Quo(calc.Int(1), mu), c.Sqrt(calc.Int(2))
	muPerRootH := c.Quo(mu, c.Sqrt(calc.Int(int64(l.Width()))))
	onInput, onWeight := muPerRootH, perMu
	if len(phis) == 0 {
		onInput, onWeight = c.Quo(onInput, root2), c.Mul(onWeight, root2)
	}
	phi = append(phi, *c.Quo(c.Mul(mu, l.Alpha), root2))
	psi = append(psi, *c.Mul(perMu, root2, &l.DB[i]))
	for k := range x {
		phi = append(phi, *c.Mul(onInput, &x[k]))
		psi = append(psi, *c.Mul(onWeight, l.DW.At(k, i)))
	}
	for k := range phis {
		omega, shadow := c.Sqrt(&s.Omega2[k]), c.Sqrt(s.Shadow2.At(k, i))
		onPhi, onPsi := c.Mul(muPerRootH, omega), c.Quo(perMu, omega)
		phi = append(phi, c.Scaled(phis[k], c.Quo(c.Mul(onPhi, l.W.At(k, i)), shadow))...)
		psi = append(psi, c.Scaled(psis[k], c.Mul(onPsi, shadow))...)
		phi = append(phi, c.Scaled(phis[k], onPhi)...)
		psi = append(psi, c.Scaled(psis[k], c.Mul(onPsi, l.DW.At(k, i)))...)
	}
	return phi, psi
}

// kroneckerPowers returns [a₁v, a₂v⊗v, a₃v⊗v⊗v, …], with a block for each a.
func kroneckerPowers(c calc.Prec, a, v []exact.Ball) []exact.Ball {
	size := 0
	for range a {
		size = len(v) * (1 + size)
	}
	out := make([]exact.Ball, size)
	rest, lower := out, []exact.Ball{*calc.Int(1)} // lower is the power below the one in hand
	for l := range a {
		block := rest[:len(lower)*len(v)]
		outer(c, block, c.Scaled(lower, &a[l]), v)
		if rest = rest[len(block):]; len(rest) > 0 {
			power := make([]exact.Ball, len(block))
			outer(c, power, lower, v)
			lower = power
		}
	}
	return out
}

// outer sets z to u⊗v.
func outer(c calc.Prec, z, u, v []exact.Ball) {
	for i := range u {
		for k := range v {
			z[i*len(v)+k].Mul(&u[i], &v[k], uint(c))
		}
	}
}

// CutSeries returns the same products as Features from the nested series, cut
// at the same orders. It builds no vector.
func (m *Model) CutSeries(s Scaling, cut Cut, t *network.Trace, row int) []Products {
	c := calc.Prec(m.Prec)
	var before []Products
	for j, l := range m.Layers {
		x, width := t.X[j].Row(row), calc.Int(int64(l.Width()))
		share := inputShare(j)
		now := make([]Products, l.Width())
		for i := range now {
			moved, spread, held := new(exact.Ball), c.Mul(share, c.Dot(x, x)), c.Mul(calc.Int(2), c.Sqr(&l.DB[i]))
			for k := range x {
				w, dw := l.W.At(k, i), l.DW.At(k, i)
				moved, held = c.Add(moved, c.Mul(&x[k], dw)), c.Add(held, c.Quo(c.Sqr(dw), share))
				if j > 0 {
					omega2, shadow2 := &s[j].Omega2[k], s[j].Shadow2.At(k, i)
					moved = c.Add(moved, c.Mul(c.Add(w, dw), &before[k].Inner))
					spread = c.Add(spread, c.Mul(c.Add(calc.Int(1), c.Quo(c.Sqr(w), shadow2)), omega2, &before[k].Phi2))
					held = c.Add(held, c.Quo(c.Mul(c.Add(shadow2, c.Sqr(dw)), &before[k].Psi2), omega2))
				}
			}
			d := c.Add(c.Mul(l.Alpha, &l.DB[i]), c.Quo(moved, c.Sqrt(width)))
			zeta := c.Mul(&s[j].Mu2[i], c.Add(c.Mul(c.Frac(1, 2), c.Sqr(l.Alpha)), c.Quo(spread, width)))
			u := c.Quo(held, &s[j].Mu2[i])
			g := l.Activation.Coefficients(t.Z[j].At(row, i), cut[j], m.Prec)
			for p, order := &now[i], cut[j]; order >= 1; order-- {
				p.Inner.Mul(c.Add(&p.Inner, &g[order]), d, m.Prec)
				p.Phi2.Mul(c.Add(&p.Phi2, c.Sqr(&g[order])), zeta, m.Prec)
				p.Psi2.Mul(c.Add(&p.Psi2, calc.Int(1)), u, m.Prec)
			}
		}
		before = now
	}
	return before
}
