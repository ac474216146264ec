package network

import (
	"sync"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
	"github.com/rkbsverify/rkbsverify/internal/real/lazy"
	"github.com/rkbsverify/rkbsverify/series"
)

// A Net is a network in balls.
type Net struct {
	Maps        []*Affine
	Activations []*series.Activation
	Prec        uint
}

// Net returns the network before the step.
func (p *Problem) Net(prec uint) *Net {
	n := &Net{Prec: prec}
	for j, l := range p.Layers {
		n.Maps = append(n.Maps, p.affine(j, l.Params, prec))
		n.Activations = append(n.Activations, l.Activation)
	}
	return n
}

// Plus returns the network after a step.
func (n *Net) Plus(step []*Affine) *Net {
	return n.mapped(func(j int, f *Affine) *Affine { return f.Plus(step[j]) })
}

// Abs returns the network with the absolute values of its weights and biases.
func (n *Net) Abs() *Net { return n.mapped(func(_ int, f *Affine) *Affine { return f.Abs() }) }

func (n *Net) mapped(change func(j int, f *Affine) *Affine) *Net {
	out := &Net{Activations: n.Activations, Prec: n.Prec}
	for j, f := range n.Maps {
		out.Maps = append(out.Maps, change(j, f))
	}
	return out
}

// A Trace is a forward pass on some rows. Every matrix has a row for each.
type Trace struct {
	Walk[*lazy.Matrix, *exact.Matrix]
	Slope []*exact.Matrix // τ′(Z)
}

// Output returns f on the rows.
func (t *Trace) Output() *exact.Matrix { return t.Last().Stored() }

// trace walks in balls, with an activation that gives its slope too.
func (n *Net) trace(input *lazy.Matrix, activate func(j int, z *exact.Matrix) (x, slope *exact.Matrix)) *Trace {
	t := new(Trace)
	t.Walk = Domain[*lazy.Matrix, *exact.Matrix]{
		Affine: func(j int, x *lazy.Matrix) *exact.Matrix { return n.Maps[j].Apply(x) },
		Activate: func(j int, z *exact.Matrix) *lazy.Matrix {
			x, slope := activate(j, z)
			t.Slope = append(t.Slope, slope)
			return lazy.Of(x)
		},
	}.Forward(len(n.Maps), input)
	return t
}

// Forward runs the network on the rows of input and keeps every layer's values.
func (n *Net) Forward(input *lazy.Matrix) *Trace {
	return n.trace(input, func(j int, z *exact.Matrix) (x, slope *exact.Matrix) {
		x, slope = exact.NewMatrix(z.Rows, z.Cols), exact.NewMatrix(z.Rows, z.Cols)
		n.Activations[j].Values(x.Data, slope.Data, z.Data, n.Prec)
		return x, slope
	})
}

// hiddenLayers holds memory for Output: a layer's values, and those of the one before.
var hiddenLayers = sync.Pool{New: func() any { return new([2]exact.Matrix) }}

// Output runs the network on the rows of input.
func (n *Net) Output(input Rows) *exact.Matrix {
	hidden := hiddenLayers.Get().(*[2]exact.Matrix)
	defer hiddenLayers.Put(hidden)
	return Domain[Rows, *exact.Matrix]{
		Affine: func(j int, x Rows) *exact.Matrix {
			if j == len(n.Maps)-1 {
				return n.Maps[j].Apply(x)
			}
			return n.Maps[j].applyInto(&hidden[j%2], x)
		},
		Activate: func(j int, z *exact.Matrix) Rows { return n.Activate(j, z, z) },
	}.Forward(len(n.Maps), input).Last().(*exact.Matrix)
}

// Activate sets x, which may be z, to layer j's activation of z, and returns it.
func (n *Net) Activate(j int, x, z *exact.Matrix) *exact.Matrix {
	n.Activations[j].Values(x.Data, nil, z.Data, n.Prec)
	return x
}

// Magnitudes returns the sizes of the terms that make up the values of t, which
// is what a value that cancels to zero is measured against. An activation passes on its
// own size or, to first order, the size of its argument's terms, whichever is larger.
func (n *Net) Magnitudes(t *Trace) *Trace {
	return n.Abs().trace(lazy.Of(calc.AbsMatrix(t.X[0].Stored())), func(j int, z *exact.Matrix) (x, slope *exact.Matrix) {
		x, slope = calc.AbsMatrix(t.X[j+1].Stored()), calc.AbsMatrix(t.Slope[j])
		var passed exact.Ball
		for i := range x.Data {
			x.Data[i].Max(&x.Data[i], passed.Mul(&slope.Data[i], &z.Data[i], n.Prec), n.Prec)
		}
		return x, slope
	})
}

// Change returns the outputs of n on the rows of t, and those minus t's own.
func (n *Net) Change(t *Trace) (after, delta *exact.Matrix) {
	after = n.Output(t.X[0])
	return after, calc.Like(after, Difference(after.Data, t.Output().Data, n.Prec))
}

// Difference returns x − y.
func Difference(x, y []exact.Ball, prec uint) []exact.Ball {
	d := make([]exact.Ball, len(x))
	for i := range d {
		d[i].Sub(&x[i], &y[i], prec)
	}
	return d
}
