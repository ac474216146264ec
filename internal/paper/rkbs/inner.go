// Package rkbs computes the feature maps Φ and Ψ of one training step, as in
// Shilton, Gupta, Rana and Venkatesh, "Gradient Descent in Neural Networks as
// Sequential Learning in RKBS" (ICML 2023). docs/mathematics.md has the formulas
// and the notation.
package rkbs

import (
	"cmp"
	"context"
	"errors"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/network"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
	"github.com/rkbsverify/rkbsverify/series"
)

// An Expansion is the nested series for ⟨Φ,Ψ⟩ on some rows, layer by layer:
//
//	d = xΔA + ΔC + p′(A + ΔA)     with p′ from the layer before, if there is one
//	p = Σ_{l≥1} g_l(z) d^l
//
// It never evaluates an activation after the step.
type Expansion struct {
	network.Walk[*exact.Matrix, *exact.Matrix] // Z holds d, and X holds p, which is nil for the input

	// Stops has an entry for each row: nil, or where its series ends because d is
	// not proved inside the radius, with |d| and ρ(z). From there on that row of p is 0.
	Stops []*Breach
}

// Converged yields the rows that have no stop.
func (e *Expansion) Converged(yield func(row int) bool) {
	for row, stop := range e.Stops {
		if stop == nil && !yield(row) {
			return
		}
	}
}

// Stops sums up the stops of all blocks of rows.
type Stops struct {
	Outside int // rows that are proved to leave the radius
	Worst   *Breach
}

// Add takes in the expansion of a block.
func (s *Stops) Add(b network.Block, e *Expansion) {
	for row, stop := range e.Stops {
		if stop != nil {
			found := *stop
			found.Row = b.From + row
			if s.Worst = s.Worst.Or(&found); found.Proved {
				s.Outside++
			}
		}
	}
}

// Inner returns ⟨Φ,Ψ⟩ for each row and output.
func (e *Expansion) Inner() *exact.Matrix { return e.Last() }

// Expand sums the nested series on the rows of t, to prec bits. Its errors are
// the context's and the series' limit on the order.
func Expand(ctx context.Context, t *network.Trace, m *network.Move, prec uint) (*Expansion, error) {
	return expand(ctx, t, m, len(m.Step), prec)
}

// expand is Expand through the first layers.
func expand(ctx context.Context, t *network.Trace, m *network.Move, layers int, prec uint) (e *Expansion, err error) {
	e = &Expansion{Stops: make([]*Breach, t.X[0].Rows)}
	walk := network.Domain[*exact.Matrix, *exact.Matrix]{
		Affine: func(j int, p *exact.Matrix) *exact.Matrix { return neuronSteps(t, m, j, p) },
		Activate: func(j int, d *exact.Matrix) *exact.Matrix {
			p := exact.NewMatrix(d.Rows, d.Cols)
			for r := range e.Converged {
				if err = cmp.Or(err, ctx.Err()); err != nil {
					break
				}
				e.Stops[r], err = sumRow(m.After.Activations[j], t.Z[j].Row(r), t.X[j+1].Row(r), t.Slope[j].Row(r), d.Row(r), p.Row(r), prec)
				if stop := e.Stops[r]; stop != nil {
					stop.Layer = j
					clear(p.Row(r))
				}
			}
			return p
		},
	}.Forward(layers, nil)
	if err != nil {
		return nil, err
	}
	e.Walk = walk
	return e, nil
}

// neuronSteps returns d in layer j, from p of the layer before.
func neuronSteps(t *network.Trace, m *network.Move, j int, p *exact.Matrix) *exact.Matrix {
	d := m.Step[j].Apply(t.X[j])
	if j > 0 {
		m.After.Maps[j].AddLinear(d, p)
	}
	return d
}

// sumRow sets p to the series of one layer's neurons on one row, or returns the
// worst neuron at which there is none.
func sumRow(act *series.Activation, z, value, slope, d, p []exact.Ball, prec uint) (worst *Breach, err error) {
	// All radii come first: a neuron close to its radius takes long to sum, and
	// that is wasted if another is outside.
	for i := range z {
		if inside, outside := act.Converges(&z[i], &d[i], prec); !inside {
			worst = worst.Or(&Breach{Neuron: i, Value: *calc.Abs(&d[i]), Limit: act.Radius(&z[i], prec), Proved: outside})
		}
	}
	if worst != nil {
		return worst, nil
	}
	i, err := act.Increments(p, z, value, slope, d, prec)
	if errors.Is(err, series.ErrRadius) {
		return &Breach{Neuron: i, Value: *calc.Abs(&d[i]), Limit: act.Radius(&z[i], prec)}, nil
	}
	return nil, err
}

// Higher returns what the first-order picture leaves out of ⟨Φ,Ψ⟩, and a bound
// on its size from the series' tails.
//
// Let p¹ and d¹ be the parts of p and d that are linear in the step, and h = p − p¹.
// Then d − d¹ = p′ΔA + h′A, so h = g₁·(p′ΔA + h′A) + Σ_{l≥2} g_l d^l. The bound is
// the same recursion on absolute values.
func (e *Expansion) Higher(t *network.Trace, net *network.Net, step []*network.Affine) (higher, bound *exact.Matrix) {
	type bounded struct{ h, bound *exact.Matrix }
	last := network.Domain[bounded, bounded]{
		Affine: func(j int, before bounded) bounded {
			if d := e.Z[j]; j == 0 {
				return bounded{exact.NewMatrix(d.Rows, d.Cols), exact.NewMatrix(d.Rows, d.Cols)}
			}
			h, b := step[j].Linear(e.X[j]), step[j].Abs().Linear(calc.AbsMatrix(e.X[j]))
			net.Maps[j].AddLinear(h, before.h)
			net.Maps[j].Abs().AddLinear(b, before.bound)
			return bounded{h, b}
		},
		Activate: func(j int, passed bounded) bounded {
			d, p, h, b := e.Z[j], e.X[j+1], passed.h.Data, passed.bound.Data
			for i := range d.Data {
				if e.Stops[i/d.Cols] != nil {
					continue
				}
				g1 := &t.Slope[j].Data[i]
				tail := net.Activations[j].TailFrom(&t.Z[j].Data[i], g1, &d.Data[i], 1)
				var beyond exact.Ball
				if !tail.IsZero() {
					beyond.Sub(&p.Data[i], beyond.Mul(g1, &d.Data[i], net.Prec), net.Prec)
				}
				h[i].Add(h[i].Mul(g1, &h[i], net.Prec), &beyond, net.Prec)
				b[i].Add(b[i].Mul(beyond.Abs(g1), &b[i], net.Prec), &tail, net.Prec)
			}
			return passed
		},
	}.Forward(len(step), bounded{}).Last()
	return last.h, last.bound
}
