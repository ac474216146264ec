package claims

import (
	"cmp"
	"sync"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/network"
	"github.com/rkbsverify/rkbsverify/internal/paper/check"
	"github.com/rkbsverify/rkbsverify/internal/paper/measure"
	"github.com/rkbsverify/rkbsverify/internal/paper/rkbs"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
)

// A workspace holds what the claims share about one problem at one precision.
// Everything in it is computed when first asked for. What returns no error may stop the
// pass instead, so it is not for other threads.
type workspace struct {
	run    *network.Run
	model  func() *rkbs.Model
	anyBox func() rkbs.Box // it may be guessed; see pass.box
	chosen func() *scaled

	chain func() []measure.Measure

	probes     network.Cache[*network.Probe]
	changes    network.Cache[*change]
	expansions network.Cache[*rkbs.Expansion]
}

// workspaceOf returns the workspace that is kept in work, or nil if that is nil.
func workspaceOf(work *check.Work) *workspace {
	if work == nil {
		return nil
	}
	w := &workspace{run: work.Run}
	w.model = sync.OnceValue(func() *rkbs.Model {
		m := rkbs.NewModel(w.run, w.move())
		m.Spare = work.Spare
		return m
	})
	w.anyBox = sync.OnceValue(func() rkbs.Box { return must(w.model().NewBox(w.run)) })
	w.chain = sync.OnceValue(func() []measure.Measure { return measure.Chain(w.run.Problem, w.run.Before) })
	w.chosen = sync.OnceValue(w.newScaled)
	kept, _ := work.Shared.LoadOrStore((*workspace)(nil), w)
	return kept.(*workspace)
}

// move returns the step and the network after it.
func (w *workspace) move() *network.Move { return must(w.run.Moved()) }

// probe returns forward mode on a block.
func (w *workspace) probe(b network.Block) *network.Probe {
	r := w.run
	probe, _ := w.probes.Get(r, b, func() (*network.Probe, error) {
		return r.Before.NewProbe(r.Trace(b), r.Loss, r.Y.Slice(b.From, b.To)), nil
	})
	return probe
}

// magnitudeProbe is probe for the sizes of the terms.
func (w *workspace) magnitudeProbe(b network.Block) *network.Probe {
	r := w.run
	return r.Before.NewMagnitudeProbe(r.Trace(b), r.Loss, r.Y.Slice(b.From, b.To))
}

// A change is the effect of the step on a block of rows, by two forward passes.
type change struct {
	trace *network.Trace
	after *exact.Matrix // f after the step
	delta *exact.Matrix // f_Δ, from the two forward passes

	// sizes returns the magnitudes of the terms of f.
	sizes func() *exact.Matrix
	// linear returns the first-order part of f_Δ, from the tangent pass.
	linear func() *exact.Matrix
}

// change returns the effect of the run's own step m on a block.
func (w *workspace) change(m *network.Move, b network.Block) (*change, error) {
	return w.changes.Get(w.run, b, func() (*change, error) { return w.changeOn(m, w.run.Trace(b)), nil })
}

// changeOn returns the effect of a step on the rows of t.
func (w *workspace) changeOn(m *network.Move, t *network.Trace) *change {
	c := &change{trace: t, sizes: sync.OnceValue(func() *exact.Matrix { return w.run.Before.Magnitudes(t).Output() })}
	c.linear = sync.OnceValue(func() *exact.Matrix { return w.run.Before.Tangent(t, m.Step) })
	c.after, c.delta = m.After.Change(t)
	return c
}

// A bothRoutes is a change, and the nested series for it.
type bothRoutes struct {
	*change
	expansion *rkbs.Expansion
}

func (w *workspace) bothRoutes(m *network.Move, b network.Block) (both bothRoutes, err error) {
	if both.change, err = w.change(m, b); err == nil {
		both.expansion, err = w.expansions.Get(w.run, b, func() (*rkbs.Expansion, error) {
			return rkbs.Expand(w.run.Context, both.trace, m, w.run.Prec)
		})
	}
	return both, err
}

// roughBits is the precision of what only has to show that an inequality has a wide margin.
const roughBits = 64

// roughRoutes is bothRoutes with the series in few bits, unless all are at hand or few do not prove that they converge.
func (w *workspace) roughRoutes(m *network.Move, b network.Block) (both bothRoutes, err error) {
	if both.change, err = w.change(m, b); err == nil && !w.expansions.Has(b) {
		both.expansion, err = rkbs.Expand(w.run.Context, both.trace, m, roughBits)
		if err == nil && cmp.Or(both.expansion.Stops...) == nil {
			return both, nil
		}
	}
	return w.bothRoutes(m, b)
}

// terms returns the magnitudes of the terms of f_Δ, for one row and output.
func (c *change) terms(row, i int) func() *exact.Ball {
	return func() *exact.Ball { return calc.Prec(64).Add(c.sizes().At(row, i), calc.Abs(c.after.At(row, i))) }
}

// rowSizes returns the magnitudes of the terms of ‖f_Δ‖ on each row.
func (c *change) rowSizes(prec calc.Prec) (sizes []exact.Ball) {
	for row := range c.after.Rows {
		sizes = append(sizes, *prec.Add(prec.Norm(c.sizes().Row(row)), prec.Norm(c.after.Row(row))))
	}
	return sizes
}
