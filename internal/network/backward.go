package network

import (
	"slices"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/calc"
	"github.com/rkbsverify/rkbsverify/internal/parallel"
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
	x     []*exact.Matrix // each layer's input
	delta []*exact.Matrix // ∂loss/∂z
	bias  [][]exact.Ball  // the sum of delta's rows
}

// backward runs back through the rows of t, whose targets are y.
//
// This is the paper's closed form (eq. 5). Its γ of layer j, divided by the
// roots of the later layers' widths, is delta here, because A = W/√H.
func (n *Net) backward(t *Trace, loss Loss, y Table) *backward {
	c, f := calc.Prec(n.Prec), t.Output()
	b := &backward{x: t.X, delta: make([]*exact.Matrix, len(n.Maps)), bias: make([][]exact.Ball, len(n.Maps))}
	delta := exact.NewMatrix(f.Rows, f.Cols)
	for r := range f.Rows {
		b.loss.Add(&b.loss, loss.Row(f.Row(r), y.Row(r), delta.Row(r), n.Prec), n.Prec)
	}
	for j := len(n.Maps) - 1; j >= 0; j-- {
		c.MulInto(delta.Data, t.Slope[j].Data)
		b.delta[j], b.bias[j] = delta, make([]exact.Ball, delta.Cols)
		for r := range delta.Rows {
			c.AddTo(b.bias[j], delta.Row(r))
		}
		if j > 0 {
			delta = n.Maps[j].Back(delta)
		}
	}
	return b
}

// GradientOf returns the gradient of the sum of all rows' losses for the network n, whose
// forward pass on a block is trace.
func (r *Run) GradientOf(n *Net, trace func(Block) *Trace) (*Gradient, error) {
	c, g := calc.Prec(r.Prec), new(Gradient)
	for _, f := range n.Maps {
		g.Layers = append(g.Layers, NewAffine(exact.NewMatrix(f.A.Rows, f.A.Cols), make([]exact.Ball, f.A.Cols), r.Prec))
	}
	var gathered []*backward
	var from int
	var gatherErr error
	err := Sweep(r, func(b Block) (*backward, error) {
		return n.backward(trace(b), r.Loss, r.Y.Slice(b.From, b.To)), nil
	}, func(block Block, b *backward) {
		g.Loss.Add(&g.Loss, &b.loss, r.Prec)
		for j, f := range g.Layers {
			c.AddTo(f.C, b.bias[j])
		}
		if gathered = append(gathered, b); block.To == r.X.Rows || (block.To-from)*BallBytes(r.Prec) >= gatherRows*BallBytes(0) {
			gatherErr = r.addWeights(g, gathered)
			gathered, from = nil, block.To
		}
	})
	if err == nil {
		err = gatherErr // only the context's, which lasts
	}
	return g, err
}

// addWeights adds xᵀ·delta on the blocks' rows to each layer of g.
func (r *Run) addWeights(g *Gradient, blocks []*backward) error {
	w := r.workers
	deltas := make([]*exact.Factor, len(g.Layers))
	type strip struct{ layer, from, to int }
	var strips []strip
	for j, f := range g.Layers {
		for from := 0; from < f.A.Rows; from += stripInputs {
			strips = append(strips, strip{j, from, min(from+stripInputs, f.A.Rows)})
		}
	}
	rows := 0
	for _, b := range blocks {
		rows += b.x[0].Rows
	}
	err := parallel.Each(w.Context, w.Jobs, len(deltas), func(j int) error {
		parts := make([][]exact.Ball, len(blocks))
		for i, b := range blocks {
			parts[i] = b.delta[j].Data
		}
		deltas[j] = exact.NewFactor(&exact.Matrix{Rows: rows, Cols: g.Layers[j].A.Cols, Data: slices.Concat(parts...)}, r.Prec)
		return nil
	})
	if err != nil {
		return err
	}
	spare := make(chan *exact.Matrix, max(w.Jobs, 1))
	return parallel.Each(w.Context, w.Jobs, len(strips), func(i int) error {
		s := strips[i]
		var inputs *exact.Matrix
		select {
		case inputs = <-spare:
		default:
			inputs = exact.NewMatrix(stripInputs, rows)
		}
		row := 0
		for _, b := range blocks {
			for x, n := b.x[s.layer], 0; n < x.Rows; n, row = n+1, row+1 {
				for k := range x.Row(n)[s.from:s.to] {
					inputs.Data[k*rows+row] = x.Data[n*x.Cols+s.from+k]
				}
			}
		}
		sum, part := g.Layers[s.layer].A, deltas[s.layer].Mul(&exact.Matrix{Rows: s.to - s.from, Cols: rows, Data: inputs.Data[:(s.to-s.from)*rows]})
		calc.Prec(r.Prec).AddTo(sum.Data[s.from*sum.Cols:s.to*sum.Cols], part.Data)
		spare <- inputs
		return nil
	})
}
