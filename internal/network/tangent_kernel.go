package network

import (
	"slices"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
	"github.com/rkbsverify/rkbsverify/internal/real/lazy"
	"github.com/rkbsverify/rkbsverify/internal/run/parallel"
)

// A Kernel holds a matrix for each pair of rows, with an entry for each pair of outputs.
type Kernel struct {
	Rows, Outputs int
	Data          []exact.Ball // rows × rows × outputs × outputs
}

// NewKernel returns a kernel of zeros.
func NewKernel(rows, outputs int) *Kernel {
	return &Kernel{rows, outputs, make([]exact.Ball, rows*rows*outputs*outputs)}
}

// Block returns the matrix for rows x and y, sharing its storage.
func (k *Kernel) Block(x, y int) *exact.Matrix {
	size := k.Outputs * k.Outputs
	return &exact.Matrix{Rows: k.Outputs, Cols: k.Outputs, Data: k.Data[(x*k.Rows+y)*size:][:size]}
}

// At returns the entry for output i on row x and output i2 on row y.
func (k *Kernel) At(x, y, i, i2 int) *exact.Ball {
	return &k.Data[((x*k.Rows+y)*k.Outputs+i)*k.Outputs+i2]
}

// InPaperParams reports whether the problem's gradients are taken in W and b, not in V and c.
// The objective and the parameters follow the same convention.
func (p *Problem) InPaperParams() bool { return !p.MeanRisk() }

// Gradients holds those of a few functions of the output on each of some rows. A function's
// gradient in a layer's A is the outer product of the layer's input and its derivatives in z,
// so only these two are kept.
type Gradients struct {
	rows, each int
	x          []*lazy.Matrix  // by layer, a line for each row
	byZ        []*exact.Matrix // by layer, a line for each row and then each function
}

// gradients runs back through the rows of t from byOutput, which has equally many lines for each.
func (n *Net) gradients(t *Trace, byOutput *exact.Matrix) *Gradients {
	g := &Gradients{rows: t.X[0].Rows, each: byOutput.Rows / t.X[0].Rows, x: t.X}
	g.byZ = Adjoint[*exact.Matrix]{
		Activate: func(j int, by *exact.Matrix) *exact.Matrix {
			for line := range by.Rows {
				calc.Prec(n.Prec).MulInto(by.Row(line), t.Slope[j].Row(line/g.each))
			}
			return by
		},
		Affine: func(j int, by *exact.Matrix) *exact.Matrix { return n.Maps[j].Back(by) },
	}.Backward(len(n.Maps), byOutput)
	return g
}

// OutputGradients returns the gradients of the first outputs on the rows of t.
func (n *Net) OutputGradients(t *Trace, outputs int) *Gradients {
	units := exact.NewMatrix(t.X[0].Rows*outputs, t.Last().Cols)
	for line := range units.Rows {
		units.At(line, line%outputs).SetInt64(1)
	}
	return n.gradients(t, units)
}

// Gradients returns the gradient of each row's loss.
func (p *Probe) Gradients() *Gradients {
	return p.net.gradients(p.trace, calc.Like(p.outer, slices.Clone(p.outer.Data)))
}

// Products returns a function that takes the dot products of some gradients, one to a row of
// its result, with each of right.
//
// With u and v the derivatives in z, a layer's weights add w⟨x,y⟩⟨u,v⟩ and its bias a⟨u,v⟩.
// In V and c, w and a are 1, or a is 0 without a bias. As A = W/√H and C = αb, they are 1/H
// and α² in W and b.
func (r *Run) Products(right *Gradients) func(left *Gradients) *exact.Matrix {
	c := calc.Prec(r.Prec)
	var inputs, byZ []*exact.Factor
	for j := range r.Layers {
		inputs, byZ = append(inputs, exact.FactorOf(right.x[j].ByRows(), r.Prec)), append(byZ, exact.FactorOf(right.byZ[j].ByRows(), r.Prec))
	}
	return func(left *Gradients) *exact.Matrix {
		sum := exact.NewMatrix(left.rows*left.each, right.rows*right.each)
		dots := exact.NewMatrix(sum.Rows, sum.Cols)
		for j, l := range r.Layers {
			w, a := calc.Int(1), calc.Int(int64(l.Alpha.Sign()))
			if r.InPaperParams() {
				w, a = c.Frac(1, int64(l.Outputs())), c.Sqr(c.Number(l.Alpha))
			}
			gram := exact.NewMatrix(left.rows, right.rows)
			inputs[j].AddProduct(gram, left.x[j].ByRows())
			for pair := range gram.Data {
				g := &gram.Data[pair]
				g.Add(g.Mul(g, w, r.Prec), a, r.Prec)
			}
			clear(dots.Data)
			byZ[j].AddProduct(dots, left.byZ[j].ByRows())
			for line := range sum.Rows {
				to, from, weights := sum.Row(line), dots.Row(line), gram.Row(line/left.each)
				for e := range to {
					to[e].Add(&to[e], from[e].Mul(&from[e], &weights[e/right.each], r.Prec), r.Prec)
				}
			}
		}
		return sum
	}
}

// tangentLines is about how many gradients go into each side of one product. Fewer would
// spend the time on packing them, and more would gain less from the symmetry.
const tangentLines = 120

// TangentKernel returns Θ_ii′(x,y) = ⟨∇f_i(x), ∇f_i′(y)⟩ on the first rows and outputs.
func (r *Run) TangentKernel(rows, outputs int) (*Kernel, error) {
	size := max(tangentLines/outputs, 1)
	blocks := make([]*Gradients, (rows+size-1)/size)
	err := parallel.Each(r.Context, r.Jobs, len(blocks), func(b int) error {
		blocks[b] = r.Before.OutputGradients(r.Before.Forward(r.Rows(Block{From: b * size, To: min((b+1)*size, rows)})), outputs)
		return nil
	})
	if err != nil {
		return nil, err
	}
	k := NewKernel(rows, outputs)
	return k, parallel.Each(r.Context, r.Jobs, len(blocks), func(b int) error {
		products := r.Products(blocks[b])
		for a := b; a < len(blocks) && r.Context.Err() == nil; a++ {
			part := products(blocks[a])
			for line := range part.Rows {
				x, i := a*size+line/outputs, line%outputs
				for e, entry := range part.Row(line) {
					y, i2 := b*size+e/outputs, e%outputs
					*k.At(x, y, i, i2), *k.At(y, x, i2, i) = entry, entry
				}
			}
		}
		return r.Context.Err()
	})
}
