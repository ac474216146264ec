package rkbs

import (
	"context"
	"math"
	"slices"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/network"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
)

// A Cut gives, for each layer, the last order that its series keep.
type Cut []int

// NewCut cuts every layer at order, except that a layer whose series has only
// a linear term is cut there.
func NewCut(p *network.Problem, order int) Cut {
	cut := make(Cut, len(p.Layers))
	for j, l := range p.Layers {
		if cut[j] = order; l.Activation.Linear() {
			cut[j] = 1
		}
	}
	return cut
}

// Lengths returns the length of one neuron's Φ_i, and so of its Ψ_i, in each layer.
// They are floats because they grow doubly exponentially, and may be +Inf.
func (cut Cut) Lengths(p *network.Problem) []float64 {
	lengths, before := make([]float64, len(cut)), 0.0
	for j, l := range p.Layers {
		base := 1 + float64(float64(l.Inputs())*(1+float64(2*before)))
		for range cut[j] {
			lengths[j] = float64(base * (1 + lengths[j]))
		}
		before = lengths[j]
	}
	return lengths
}

// Entries returns the length of Φ and Ψ together, over all layers, for one row.
func (cut Cut) Entries(p *network.Problem) (total float64) {
	for j, length := range cut.Lengths(p) {
		total += float64(2 * float64(p.Layers[j].Outputs()) * length)
	}
	return math.Ceil(total)
}

// Products holds ⟨Φ_i,Ψ_i⟩, ‖Φ_i‖² and ‖Ψ_i‖² of one neuron on one row.
type Products struct{ Inner, Phi2, Psi2 exact.Ball }

// Vectors builds the cut feature vector of an output neuron.
type Vectors func(output int) []exact.Ball

// PhiVectors returns the cut Φ on one row of t.
func (m *Model) PhiVectors(ctx context.Context, s Scaling, cut Cut, t *network.Trace, row int) (Vectors, error) {
	c := calc.Prec(m.Prec)
	return m.nest(ctx, func(j, i int, before [][]exact.Ball) []exact.Ball {
		l := &m.Layers[j]
		g := l.Activation.Coefficients(t.Z[j].At(row, i), cut[j], m.Prec)
		return kroneckerPowers(c, g[1:], l.phiBase(nil, c, &s[j], i, t.X[j].Row(row), before))
	})
}

// PsiVectors returns the cut Ψ.
func (m *Model) PsiVectors(ctx context.Context, s Scaling, cut Cut) (Vectors, error) {
	c := calc.Prec(m.Prec)
	return m.nest(ctx, func(j, i int, before [][]exact.Ball) []exact.Ball {
		return kroneckerPowers(c, slices.Repeat([]exact.Ball{*calc.Int(1)}, cut[j]), m.Layers[j].psiBase(nil, c, &s[j], i, before))
	})
}

// nest builds the vectors of the hidden layers, each from those of the layer before.
func (m *Model) nest(ctx context.Context, build func(j, i int, before [][]exact.Ball) []exact.Ball) (Vectors, error) {
	var before [][]exact.Ball
	last := len(m.Layers) - 1
	for j := range last {
		now := make([][]exact.Ball, m.Layers[j].Width())
		for i := range now {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			now[i] = build(j, i, before)
		}
		before = now
	}
	return func(i int) []exact.Ball { return build(last, i, before) }, nil
}

// Features returns the products of the cut Φ_i and Ψ_i of every output neuron, built
// as vectors for one row of t, with the sum of the inner product's terms' magnitudes.
func (m *Model) Features(ctx context.Context, s Scaling, cut Cut, t *network.Trace, row int) (products []Products, terms []exact.Ball, err error) {
	c := calc.Prec(m.Prec)
	phis, err := m.PhiVectors(ctx, s, cut, t, row)
	if err != nil {
		return nil, nil, err
	}
	psis, err := m.PsiVectors(ctx, s, cut)
	if err != nil {
		return nil, nil, err
	}
	for i := range t.Output().Cols {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		phi, psi := phis(i), psis(i)
		products = append(products, Products{*c.Dot(phi, psi), *c.Dot(phi, phi), *c.Dot(psi, psi)})
		for k := range phi {
			phi[k].Abs(&phi[k])
			psi[k].Abs(&psi[k])
		}
		terms = append(terms, *c.Dot(phi, psi))
	}
	return products, terms, nil
}

// phiBase appends to base the vector whose Kronecker powers make Φ_i. before holds the
// features of the layer before, and is empty in the first.
func (l *Layer) phiBase(base []exact.Ball, c calc.Prec, s *LayerScaling, i int, x []exact.Ball, before [][]exact.Ball) []exact.Ball {
	mu, root2 := c.Sqrt(&s.Mu2[i]), c.Sqrt(calc.Int(2))
	muPerRootH := c.Quo(mu, c.Sqrt(calc.Int(int64(l.Width()))))
	onInput := muPerRootH
	if len(before) == 0 {
		onInput = c.Quo(onInput, root2)
	}
	base = c.AppendScaled(append(base, *c.Quo(c.Mul(mu, l.Alpha), root2)), x, onInput)
	var scale, weighted, root exact.Ball
	for k, phi := range before {
		scale.Mul(muPerRootH, root.Sqrt(&s.Omega2[k], uint(c)), uint(c))
		weighted.Quo(weighted.Mul(&scale, l.W.At(k, i), uint(c)), root.Sqrt(s.Shadow2.At(k, i), uint(c)), uint(c))
		base = c.AppendScaled(c.AppendScaled(base, phi, &weighted), phi, &scale)
	}
	return base
}

// psiBase is phiBase for Ψ_i.
func (l *Layer) psiBase(base []exact.Ball, c calc.Prec, s *LayerScaling, i int, before [][]exact.Ball) []exact.Ball {
	perMu, root2 := c.Quo(calc.Int(1), c.Sqrt(&s.Mu2[i])), c.Sqrt(calc.Int(2))
	onWeight := perMu
	if len(before) == 0 {
		onWeight = c.Mul(onWeight, root2)
	}
	base = append(base, *c.Mul(perMu, root2, &l.DB[i]))
	var scale, entry exact.Ball
	for k := range l.Inputs() {
		base = append(base, *entry.Mul(onWeight, l.DW.At(k, i), uint(c)))
	}
	for k, psi := range before {
		scale.Quo(perMu, entry.Sqrt(&s.Omega2[k], uint(c)), uint(c))
		base = c.AppendScaled(base, psi, entry.Mul(&scale, entry.Sqrt(s.Shadow2.At(k, i), uint(c)), uint(c)))
		base = c.AppendScaled(base, psi, entry.Mul(&scale, l.DW.At(k, i), uint(c)))
	}
	return base
}

// PsiLengths returns ‖Ψ_i‖² by layer and neuron from the definition of Ψ, as a check on
// Psi: it uses neither T nor θ. A block c·Ψ_k of a base vector is as long as the number
// c·‖Ψ_k‖, and the l-th Kronecker power of a vector v has the squared length ‖v‖^2l.
// It stops at a neuron whose ‖v‖² is not proved to be below 1.
func (m *Model) PsiLengths(s Scaling) (norms [][]exact.Ball, _ *Breach) {
	c := calc.Prec(m.Prec)
	var before [][]exact.Ball
	var v []exact.Ball
	for j, l := range m.Layers {
		squares, lengths := make([]exact.Ball, l.Width()), make([][]exact.Ball, l.Width())
		for i := range squares {
			v = l.psiBase(v[:0], c, &s[j], i, before)
			q := c.Dot(v, v)
			if b := below(j, i, q, calc.Int(1)); b != nil {
				return nil, b
			}
			squares[i] = *sumOfPowers(c, q)
			lengths[i] = []exact.Ball{*c.Root(&squares[i])}
		}
		norms, before = append(norms, squares), lengths
	}
	return norms, nil
}

// sumOfPowers returns q + q² + …, for |q| < 1. The first 2n terms are the first n times
// 1 + qⁿ, and those past n add up to at most |q|^(n+1)/(1 − |q|).
func sumOfPowers(c calc.Prec, q *exact.Ball) *exact.Ball {
	sum, power, size := q, q, calc.Abs(q)
	for range 2 * c {
		if power.Exponent() < -int64(c) {
			break
		}
		sum, power = c.Add(sum, c.Mul(sum, power)), c.Sqr(power)
	}
	return new(exact.Ball).AddError(sum, c.Quo(c.Mul(power, q), c.Sub(calc.Int(1), size)))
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
