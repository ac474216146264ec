package network

import (
	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/calc"
)

// A Gradient is the sum of some rows' losses, and its gradient in each layer's
// A and C.
type Gradient struct {
	Loss   exact.Ball
	Layers []*Affine
}

// Backward returns the gradient on the rows of t, whose targets are y.
//
// This is the paper's closed form (eq. 5). Its γ of layer j, divided by the
// roots of the later layers' widths, is delta here, because A = W/√H.
func (n *Net) Backward(t *Trace, loss Loss, y Table) *Gradient {
	c, f := calc.Prec(n.Prec), t.Output()
	g := &Gradient{Layers: make([]*Affine, len(n.Maps))}
	delta := exact.NewMatrix(f.Rows, f.Cols)
	for r := range f.Rows {
		g.Loss.Add(&g.Loss, loss.Row(f.Row(r), y.Row(r), delta.Row(r), n.Prec), n.Prec)
	}
	for j := len(n.Maps) - 1; j >= 0; j-- {
		c.MulInto(delta.Data, t.Slope[j].Data)
		bias := make([]exact.Ball, delta.Cols)
		for r := range delta.Rows {
			c.AddTo(bias, delta.Row(r))
		}
		g.Layers[j] = NewAffine(exact.MatMul(t.X[j].Transpose(), delta, n.Prec), bias, n.Prec)
		if j > 0 {
			delta = n.Maps[j].Back(delta)
		}
	}
	return g
}

// add adds h to g, whose layers have not been used yet.
func (g *Gradient) add(h *Gradient, c calc.Prec) {
	g.Loss.Add(&g.Loss, &h.Loss, uint(c))
	for j, f := range g.Layers {
		c.AddTo(f.A.Data, h.Layers[j].A.Data)
		c.AddTo(f.C, h.Layers[j].C)
	}
}
