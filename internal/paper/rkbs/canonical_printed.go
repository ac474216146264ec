package rkbs

import (
	"context"
	"slices"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/network"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
	"github.com/rkbsverify/rkbsverify/series"
)

// TheoremOne holds the quantities of the paper's Theorem 1 as printed, for one or
// two layers, ε = ½ and δ → 0. They have a meaning if T > 0, χ < 1 and T < B².
type TheoremOne struct {
	First, T  *exact.Ball // the largest t² of the first layer and of the last
	Chi       *exact.Ball // ‖ΔW of layer 1‖²/First, or ½ for one layer
	B2        *exact.Ball
	Shortfall *exact.Ball // 1−ε_ψ = s²T/((1−χ)ζ)
	Nu        *exact.Ball // (4/T)κ(T/B²)

	model *Model
	box   Box
}

// TheoremOne evaluates the theorem on a model of one or two layers.
func (m *Model) TheoremOne(box Box) *TheoremOne {
	c, one, last := calc.Prec(m.Prec), calc.Int(1), len(m.Layers)-1
	t := &TheoremOne{First: c.Largest(m.held(0)), T: c.Largest(m.held(last)), Chi: c.Frac(1, 2), model: m, box: box}
	if last > 0 {
		t.Chi = c.Quo(c.Sum(m.rowSquares(m.Layers[1].DW)), t.First)
	}
	t.B2 = m.StepBound(box, t.Chi)
	t.Shortfall = c.Quo(c.Mul(box[last].S2, t.T), c.Mul(c.Sub(one, t.Chi), box[last].Level))
	kappa := series.Kappa(c.Quo(t.T, t.B2), m.Prec)
	t.Nu = c.Quo(c.Mul(calc.Int(4), &kappa), t.T)
	return t
}

// FirstLayer restates the theorem's hypothesis on the first of two layers,
// First < (1−χ)²(1−χε_ψ)ζ_0/s_0², as σ̄(need) < allowed. Here need is the ζ_0 that
// gives equality, and allowed is the theorem's σ̄(ζ_0). That is 0 if fewer than two
// weights into some output move, because it then divides by 0.
func (t *TheoremOne) FirstLayer() (need, allowed *exact.Ball) {
	m, c, one := t.model, calc.Prec(t.model.Prec), calc.Int(1)
	l, both, rest := &m.Layers[1], c.Mul(t.Chi, c.Sub(one, t.Shortfall)), c.Sub(one, t.Chi)
	need = c.Quo(c.Mul(t.First, t.box[0].S2), c.Mul(c.Sqr(rest), c.Sub(one, both)))
	steps, spread := l.DW.Stored().Transpose(), m.columnSquares(l.W)
	for i := range spread {
		moved := slices.DeleteFunc(calc.AbsAll(steps.Row(i)), func(x exact.Ball) bool { return x.IsZero() })
		if len(moved) < 2 {
			return need, calc.Int(0)
		}
		spread[i].Quo(&spread[i], c.Sub(c.Dot(moved, moved), c.Sqr(c.Largest(moved))), m.Prec)
	}
	room := c.Sub(c.Quo(c.Mul(both, t.box[1].Level), c.Mul(rest, t.T)), c.Quo(c.Mul(both, t.box[1].S2), c.Sub(one, both)))
	return need, c.Quo(c.Mul(room, calc.Int(int64(l.Width()))), c.Add(c.Largest(spread), calc.Int(int64(l.Inputs()))))
}

// LeastArgument bounds from below the argument of an output's σ, under every
// scaling with the gradient condition for Nu and a nondegenerate step. It returns
// the row of the trace and the output at which that bound (Value) is largest
// against ρ(z)² (Limit), or nil if the last activation's σ always converges.
//
// An output has μ² = (1 + √(1 + νT))²/ν ≥ 4/ν. A hidden neuron has
// ‖Φ_k‖² ≥ g_1² μ_k² (α²/2 + ‖x‖²/2H), from σ's first term, and
// ω_k² μ_k² = T_k/(1−u_k) > T_k > ω̃_ki². So it adds more than
// W_ki² g_1² (α²/2 + ‖x‖²/2H)/H to the argument, before the factor μ_i².
func (t *TheoremOne) LeastArgument(trace *network.Trace) (worst *Breach) {
	m, c, last := t.model, calc.Prec(t.model.Prec), len(t.model.Layers)-1
	l := &m.Layers[last]
	if !hasRadius(l.Activation) {
		return nil
	}
	weights := l.W.Stored().Transpose()
	for r := range trace.X[0].Rows {
		base := func(j int) *exact.Ball { return m.baseSpread(j, c.Dot(trace.X[j].Row(r), trace.X[j].Row(r))) }
		first, own := c.Quo(base(0), calc.Int(int64(l.Width()))), base(last)
		for i := range l.Width() {
			spread := own
			if last > 0 {
				through := slices.Clone(weights.Row(i))
				c.MulInto(through, trace.Slope[0].Row(r))
				spread = c.Add(own, c.Mul(c.Dot(through, through), first))
			}
			rho := l.Activation.Radius(trace.Z[last].At(r, i), m.Prec)
			least, limit := c.Quo(c.Mul(calc.Int(4), spread), t.Nu), c.Sqr(&rho)
			worst = worst.Or(&Breach{Row: r, Layer: last, Neuron: i, Value: *least, Limit: *limit, Proved: limit.Less(least)})
		}
	}
	return worst
}

// LongestOutputStep returns the row of t and the output at which |d| (Value) is largest against
// ρ(z) (Limit), among the rows whose hidden series converge. It is nil if there is none, or
// if the last activation's σ always converges.
//
// d is the product of the base vectors of Φ_i and Ψ_i. A finite ‖Ψ_i‖ needs the second shorter
// than 1, and a finite ‖Φ_i‖ needs the first no longer than ρ(z). So where |d| ≥ ρ(z), no
// scaling has both finite.
func LongestOutputStep(ctx context.Context, t *network.Trace, m *network.Move, prec uint) (worst *Breach, err error) {
	last := len(m.Step) - 1
	a := m.After.Activations[last]
	if !hasRadius(a) {
		return nil, nil
	}
	e, err := expand(ctx, t, m, last, prec)
	if err != nil {
		return nil, err
	}
	d := neuronSteps(t, m, last, e.Last())
	for r := range e.Converged {
		for i := range d.Cols {
			size, rho := calc.Abs(d.At(r, i)), a.Radius(t.Z[last].At(r, i), prec)
			worst = worst.Or(&Breach{Row: r, Layer: last, Neuron: i, Value: *size, Limit: rho, Proved: rho.LessEq(size)})
		}
	}
	return worst, nil
}
