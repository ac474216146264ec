package rkbs

import (
	"slices"
	"sync"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/network"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
	"github.com/rkbsverify/rkbsverify/internal/real/lazy"
	"github.com/rkbsverify/rkbsverify/series"
)

// A Model is a network and one step in the paper's own terms, in balls.
type Model struct {
	Layers []Layer
	Prec   uint
	// Spare is how many of those bits are there for the cancellation in a deep network's
	// layers. The series of Φ's norms and kernel may do without them.
	Spare uint
}

// A Layer is z = Wᵀx/√H + αb, with its step.
type Layer struct {
	W, DW      *lazy.Matrix // W and ΔW, inputs × neurons
	DB         []exact.Ball // Δb
	Alpha      *exact.Ball
	Activation *series.Activation

	squares func() []exact.Ball // if set, it keeps ‖ΔW_:i‖² for each neuron
}

// Inputs returns the number of the layer's inputs.
func (l *Layer) Inputs() int { return l.W.Rows }

// Width returns the number of the layer's neurons, H.
func (l *Layer) Width() int { return l.W.Cols }

// NewModel returns the run's network with the step m.
func NewModel(r *network.Run, m *network.Move) *Model {
	model := &Model{Prec: r.Prec}
	for j, l := range r.Layers {
		params, step := r.PaperParams(j, m)
		model.Layers = append(model.Layers, Layer{
			W: params.A, DW: lazy.Of(step.A.Stored()), DB: step.C,
			Alpha: calc.Prec(r.Prec).Number(l.Alpha), Activation: l.Activation,
			squares: sync.OnceValue(func() []exact.Ball { return model.columnSquares(step.A) }),
		})
	}
	return model
}

// Times returns the model whose step is s times that of m.
func (m *Model) Times(s *exact.Ball) *Model {
	c := calc.Prec(m.Prec)
	out, square := m.withStep(func(_ int, x *lazy.Matrix) *lazy.Matrix { return x.Scaled(s, m.Prec) }), c.Sqr(s)
	for j, l := range m.Layers {
		if l.squares != nil {
			out.Layers[j].squares = sync.OnceValue(func() []exact.Ball { return c.Scaled(l.squares(), square) })
		}
	}
	return out
}

// withStep returns the model with each layer's ΔW and Δb changed, as parts 2j and 2j + 1. It keeps the
// squared lengths of the columns of ΔW.
func (m *Model) withStep(change func(part int, x *lazy.Matrix) *lazy.Matrix) *Model {
	out := &Model{Layers: slices.Clone(m.Layers), Prec: m.Prec}
	for j, l := range m.Layers {
		bias := lazy.Of(&exact.Matrix{Rows: 1, Cols: len(l.DB), Data: l.DB})
		out.Layers[j].DW, out.Layers[j].DB = change(2*j, l.DW), change(2*j+1, bias).Row(0)
	}
	return out
}

// stepSquares returns ‖ΔW_:i‖² for each neuron of layer j. The caller must not change them.
func (m *Model) stepSquares(j int) []exact.Ball {
	if l := &m.Layers[j]; l.squares != nil {
		return l.squares()
	}
	return m.columnSquares(m.Layers[j].DW)
}

// Condensed returns a rough model whose Ψ has the norms that m's has, for searching among
// multiples of the step. The first layer's ΔW counts only by its columns' lengths, and is one row of those.
func (m *Model) Condensed() *Model {
	out := m.Rough()
	out.Layers = slices.Clone(m.Layers)
	lengths := exact.NewMatrix(1, m.Layers[0].Width())
	for i, square := range m.stepSquares(0) {
		lengths.Data[i] = *calc.Prec(out.Prec).Root(&square)
	}
	out.Layers[0].DW = lazy.Of(lengths)
	return out
}

// Rough returns m with a precision that is enough for choosing and searching.
func (m *Model) Rough() *Model { return &Model{Layers: m.Layers, Prec: 64} }

// StepSize returns the sum of t² over all neurons.
func (m *Model) StepSize() *exact.Ball {
	c, size := calc.Prec(m.Prec), new(exact.Ball)
	for j := range m.Layers {
		size = c.Add(size, c.Sum(m.T2(j)))
	}
	return size
}
