package network

import (
	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
	"github.com/rkbsverify/rkbsverify/internal/real/lazy"
	"github.com/rkbsverify/rkbsverify/internal/run/parallel"
)

const (
	// gatherRows is how many rows go into one product for the weights' gradient. Each
	// product ends by turning an entry per weight into a ball, which more rows outweigh.
	gatherRows = 512
	// stripInputs is how many inputs one thread takes of that product at a time.
	stripInputs = 48
)

// A Gradient is the sum of the rows' losses, and its gradient in each layer's A and C.
type Gradient struct {
	Loss   exact.Ball
	Layers []*Affine
}

// A backward is a backward pass on some rows.
type backward struct {
	loss  exact.Ball
	x     []*lazy.Matrix // each layer's input
	delta []*lazy.Matrix // ∂loss/∂z
	bias  [][]exact.Ball // the sum of delta's rows
}

// backward runs back through the rows of t, whose targets are y.
//
// This is the paper's closed form (eq. 5). Its γ of layer j, divided by the
// roots of the later layers' widths, is delta here, because A = W/√H.
func (n *Net) backward(t *Trace, loss Loss, y Table) *backward {
	f := t.Output()
	b, byOutput := &backward{x: t.X}, exact.NewMatrix(f.Rows, f.Cols)
	for r := range f.Rows {
		b.loss.Add(&b.loss, loss.Row(f.Row(r), y.Row(r), byOutput.Row(r), n.Prec), n.Prec)
	}
	for _, delta := range n.adjoint(t).Backward(len(n.Maps), byOutput) {
		b.delta, b.bias = append(b.delta, lazy.Of(delta)), append(b.bias, ColumnSums(delta, n.Prec))
	}
	return b
}

// adjoint walks back in balls, through the rows of t.
func (n *Net) adjoint(t *Trace) Adjoint[*exact.Matrix] {
	c := calc.Prec(n.Prec)
	return Adjoint[*exact.Matrix]{
		Activate: func(j int, delta *exact.Matrix) *exact.Matrix {
			c.MulInto(delta.Data, t.Slope[j].Data)
			return delta
		},
		Affine: func(j int, delta *exact.Matrix) *exact.Matrix { return n.Maps[j].Back(delta) },
	}
}

// ColumnSums returns the sum of m's rows.
func ColumnSums(m *exact.Matrix, prec uint) []exact.Ball {
	sum := make([]exact.Ball, m.Cols)
	for r := range m.Rows {
		calc.Prec(prec).AddTo(sum, m.Row(r))
	}
	return sum
}

// GradientOf returns the gradient of the sum of all rows' losses for the network n, whose
// forward pass on a block is trace.
func (r *Run) GradientOf(n *Net, trace func(Block) *Trace) (*Gradient, error) {
	c, g := calc.Prec(r.Prec), new(Gradient)
	biases := make([][]exact.Ball, len(n.Maps))
	for j, f := range n.Maps {
		biases[j] = make([]exact.Ball, f.A.Cols)
	}
	var gathered []*backward
	var from int
	var gatherErr error
	err := Sweep(r, func(b Block) (*backward, error) {
		return n.backward(trace(b), r.Loss, r.Y.Slice(b.From, b.To)), nil
	}, func(block Block, b *backward) {
		g.Loss.Add(&g.Loss, &b.loss, r.Prec)
		for j := range biases {
			c.AddTo(biases[j], b.bias[j])
		}
		if gathered = append(gathered, b); block.To == r.X.Rows || (block.To-from)*BallBytes(r.Prec) >= gatherRows*BallBytes(0) {
			// The sums' pages are first touched by the threads that fill them, before a collection can read them.
			for j := len(g.Layers); j < len(biases); j++ {
				a := n.Maps[j].A
				g.Layers = append(g.Layers, NewAffine(&exact.Matrix{Rows: a.Rows, Cols: a.Cols, Data: make([]exact.Ball, a.Rows*a.Cols)}, biases[j], r.Prec))
			}
			gatherErr = r.addWeights(g, gathered, from == 0)
			gathered, from = nil, block.To
		}
	})
	if err == nil {
		err = gatherErr // only the context's, which lasts
	}
	return g, err
}

// addWeights adds xᵀ·delta on the blocks' rows to each layer of g.
func (r *Run) addWeights(g *Gradient, blocks []*backward, first bool) error {
	type strip struct {
		sum    *exact.Matrix
		inputs exact.Lines
		delta  *exact.Factor
	}
	var strips []strip
	for j, f := range g.Layers {
		var inputs, deltas []*lazy.Matrix
		for _, b := range blocks {
			inputs, deltas = append(inputs, b.x[j]), append(deltas, b.delta[j])
		}
		sum := f.A.Stored()
		delta := exact.FactorOf(lazy.Columns(0, sum.Cols, deltas...), r.Prec)
		for from := 0; from < sum.Rows; from += stripInputs {
			to := min(from+stripInputs, sum.Rows)
			part := &exact.Matrix{Rows: to - from, Cols: sum.Cols, Data: sum.Data[from*sum.Cols : to*sum.Cols]}
			strips = append(strips, strip{part, lazy.Columns(from, to, inputs...), delta})
		}
	}
	return parallel.Each(r.Context, r.Jobs, len(strips), func(i int) error {
		if first {
			clear(strips[i].sum.Data) // still 0, but new pages cost less if they are written first
		}
		strips[i].delta.AddProduct(strips[i].sum, strips[i].inputs)
		return nil
	})
}
