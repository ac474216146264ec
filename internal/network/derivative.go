package network

import (
	"slices"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
	"github.com/rkbsverify/rkbsverify/internal/real/lazy"
)

// Tangent returns the first-order change of the output along a step: the
// tangent kernel's picture of it.
func (n *Net) Tangent(t *Trace, step []*Affine) *exact.Matrix {
	return n.tangent(t, func(j int) *exact.Matrix { return step[j].Apply(t.X[j]) })
}

// tangent walks in first-order changes, of which nil is none. own(j) is the change that
// arises in layer j's z.
func (n *Net) tangent(t *Trace, own func(j int) *exact.Matrix) *exact.Matrix {
	return Domain[*exact.Matrix, *exact.Matrix]{
		Affine: func(j int, dx *exact.Matrix) *exact.Matrix {
			dz := own(j)
			if dx != nil && dz != nil {
				n.Maps[j].AddLinear(dz, dx)
			} else if dx != nil {
				dz = n.Maps[j].Linear(dx)
			}
			return dz
		},
		Activate: func(j int, dz *exact.Matrix) *exact.Matrix {
			if dz != nil {
				calc.Prec(n.Prec).MulInto(dz.Data, t.Slope[j].Data)
			}
			return dz
		},
	}.Forward(len(n.Maps), nil).Last()
}

// A Probe takes derivatives of the rows' losses in forward mode, as a check on
// the backward pass. It shares only the forward pass with it: slopes are taken
// anew, one neuron at a time, and the losses are differentiated as they
// are defined.
type Probe struct {
	net   *Net
	trace *Trace
	outer *exact.Matrix // each row's ∂loss/∂f
}

// NewProbe prepares the rows of t, whose targets are y.
func (n *Net) NewProbe(t *Trace, loss Loss, y Table) *Probe {
	p := &Probe{net: n, trace: &Trace{Walk: t.Walk}}
	for j, z := range t.Z {
		slope := exact.NewMatrix(z.Rows, z.Cols)
		for i := range z.Data {
			_, slope.Data[i] = n.Activations[j].ValueSlope(&z.Data[i], n.Prec)
		}
		p.trace.Slope = append(p.trace.Slope, slope)
	}
	p.outer = loss.partials(t.Output(), t.Output(), y, calc.Prec(n.Prec), calc.Prec(n.Prec).Sub)
	return p
}

// NewMagnitudeProbe is NewProbe with every term replaced by its size.
func (n *Net) NewMagnitudeProbe(t *Trace, loss Loss, y Table) *Probe {
	c, m := calc.Prec(n.Prec), n.Magnitudes(t)
	sizes := func(a, b *exact.Ball) *exact.Ball { return c.Add(a, calc.Abs(b)) }
	return &Probe{net: n.Abs(), trace: m, outer: loss.partials(t.Output(), m.Output(), y, c, sizes)}
}

// partials returns ∂loss/∂f for each row. Every loss has the form
// weight × (prediction − target): minus takes that difference, and under mse the
// prediction is read from plain.
func (l Loss) partials(f, plain *exact.Matrix, y Table, c calc.Prec, minus func(a, b *exact.Ball) *exact.Ball) *exact.Matrix {
	out := exact.NewMatrix(f.Rows, f.Cols)
	for r := range f.Rows {
		row, prediction, target := f.Row(r), out.Row(r), make([]exact.Ball, f.Cols)
		weight := c.Frac(1, int64(f.Cols))
		switch l {
		case MSE:
			copy(prediction, plain.Row(r))
			target, weight = c.Numbers(y.Row(r)), c.Frac(2, int64(f.Cols))
		case BCE:
			for i := range row {
				prediction[i].Sigmoid(&row[i], uint(c))
			}
			target = c.Numbers(y.Row(r))
		case CrossEntropy:
			shift := new(exact.Ball).Mid(&row[Largest(row)])
			for i := range row {
				prediction[i].Exp(c.Sub(&row[i], shift), uint(c))
			}
			copy(prediction, c.Scaled(prediction, c.Quo(calc.Int(1), c.Sum(prediction))))
			label, _ := y.Row(r)[0].Int64()
			target[label].SetInt64(1)
			weight = calc.Int(1)
		}
		for i := range prediction {
			prediction[i].Mul(weight, minus(&prediction[i], &target[i]), uint(c))
		}
	}
	return out
}

// Along returns derivatives of the sum of the rows' losses for layer j. Each
// row v of directions has an entry per neuron. In the result, A[k][v] is the
// derivative as row k of the layer's A moves along v, and C[v] as its C does.
func (p *Probe) Along(j int, directions *exact.Matrix) *Affine {
	// Both moves shift a row's z along v, by x_k and by 1. So push v forward
	// once, to get each row's derivative for a unit shift.
	unit, prec := p.shifted(j, directions), p.net.Prec
	x := p.trace.X[j]
	sums := exact.NewMatrix(x.Cols, unit.Cols)
	exact.NewFactor(unit, prec).AddProduct(sums, lazy.Columns(0, x.Cols, x))
	return NewAffine(sums, ColumnSums(unit, prec), prec)
}

// shifted returns the derivative of each row's loss as layer j's z moves along each row of directions.
func (p *Probe) shifted(j int, directions *exact.Matrix) *exact.Matrix {
	rows := p.outer.Rows
	unit := exact.NewMatrix(rows, directions.Rows)
	for v := range directions.Rows {
		change := p.net.tangent(p.trace, func(layer int) *exact.Matrix {
			if layer != j {
				return nil
			}
			return &exact.Matrix{Rows: rows, Cols: directions.Cols, Data: slices.Repeat(directions.Row(v), rows)}
		})
		for r := range rows {
			unit.At(r, v).Dot(change.Row(r), p.outer.Row(r), p.net.Prec)
		}
	}
	return unit
}

// stretch is the most layers that AlongEach takes a direction through, unless they are wide.
const stretch = 6

// AlongEach is Along for every layer, in time that grows like the depth. After a stretch of
// layers it pushes each of the stretch's inputs forward alone, which gives the loss's
// derivatives in them. The layers before then need to go only that far.
func (p *Probe) AlongEach(directions []*exact.Matrix) []*Affine {
	out, waiting := make([]*Affine, len(directions)), 0
	for _, d := range directions {
		waiting += d.Rows
	}
	for j := len(out) - 1; j >= 0; j-- {
		out[j] = p.Along(j, directions[j])
		waiting -= directions[j].Rows
		if a := p.net.Maps[j].A; len(p.net.Maps)-j >= stretch && a.Rows < waiting {
			before := &Net{Maps: p.net.Maps[:j], Activations: p.net.Activations[:j], Prec: p.net.Prec}
			p = &Probe{net: before, trace: p.trace, outer: p.shifted(j, a.Stored())}
		}
	}
	return out
}

// AlongStep returns the derivative of the sum of the rows' losses along a step in all layers.
func (p *Probe) AlongStep(step []*Affine) *exact.Ball {
	return calc.Prec(p.net.Prec).Dot(p.net.Tangent(p.trace, step).Data, p.outer.Data)
}
