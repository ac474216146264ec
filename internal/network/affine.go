package network

import (
	"slices"
	"sync"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
	"github.com/rkbsverify/rkbsverify/internal/real/lazy"
)

// An Affine is the map x ↦ xA + C on rows, in balls. For a layer, A = W/√H and
// C = αb, whatever the problem's form. A step and a gradient have the same
// shape. It must not change once it is used.
type Affine struct {
	A *lazy.Matrix // inputs × outputs
	C []exact.Ball

	// Abs returns the map with the absolute values of A and C, and keeps it.
	Abs func() *Affine

	prec              calc.Prec
	factor, transpose func() *exact.Factor
}

// Rows is a matrix that a map can be applied to, stored or lazy.
type Rows interface{ ByRows() exact.Lines }

// NewAffine returns x ↦ xa + c at precision prec.
func NewAffine(a *exact.Matrix, c []exact.Ball, prec uint) *Affine {
	return LazyAffine(lazy.Of(a), c, prec)
}

// LazyAffine is NewAffine for a matrix that need not be stored.
func LazyAffine(a *lazy.Matrix, c []exact.Ball, prec uint) *Affine {
	return &Affine{
		A: a, C: c, prec: calc.Prec(prec),
		Abs:       sync.OnceValue(func() *Affine { return NewAffine(calc.AbsMatrix(a.Stored()), calc.AbsAll(c), prec) }),
		factor:    sync.OnceValue(func() *exact.Factor { return exact.FactorOf(lazy.Columns(0, a.Cols, a), prec) }),
		transpose: sync.OnceValue(func() *exact.Factor { return exact.FactorOf(a.ByRows(), prec) }),
	}
}

// Linear returns xA.
func (f *Affine) Linear(x *exact.Matrix) *exact.Matrix { return f.factor().Mul(x) }

// AddLinear adds xA to z.
func (f *Affine) AddLinear(z, x *exact.Matrix) { f.factor().AddProduct(z, x.ByRows()) }

// Back returns xAᵀ.
func (f *Affine) Back(x *exact.Matrix) *exact.Matrix { return f.transpose().Mul(x) }

// Apply returns xA + C.
func (f *Affine) Apply(x Rows) *exact.Matrix { return f.applyInto(new(exact.Matrix), x) }

// applyInto sets z to xA + C, in its own memory if that is enough, and returns it.
func (f *Affine) applyInto(z *exact.Matrix, x Rows) *exact.Matrix {
	rows := x.ByRows()
	if size := rows.Count * f.A.Cols; size <= cap(z.Data) {
		*z = exact.Matrix{Rows: rows.Count, Cols: f.A.Cols, Data: z.Data[:size]}
	} else {
		*z = *exact.NewMatrix(rows.Count, f.A.Cols)
	}
	for r := range z.Rows {
		copy(z.Row(r), f.C)
	}
	f.factor().AddProduct(z, rows)
	return z
}

// Plus returns f + g.
func (f *Affine) Plus(g *Affine) *Affine {
	c := slices.Clone(f.C)
	f.prec.AddTo(c, g.C)
	return LazyAffine(f.A.Plus(g.A, uint(f.prec)), c, uint(f.prec))
}

// Scaled returns the map with A times a and C times c.
func (f *Affine) Scaled(a, c *exact.Ball) *Affine {
	return LazyAffine(f.A.Scaled(a, uint(f.prec)), f.prec.Scaled(f.C, c), uint(f.prec))
}

// Lazy returns the table's entries as balls that are made when they are read.
func (t Table) Lazy(prec uint) *lazy.Matrix { return lazy.Numbers(t.Rows, t.Cols, t.Data, prec) }

// Balls returns the table's entries as balls.
func (t Table) Balls(prec uint) *exact.Matrix { return t.Lazy(prec).Stored() }

// stored returns the numbers of q as they stand.
func (q Params) stored(prec uint) *Affine {
	return LazyAffine(q.Weights.Lazy(prec), calc.Prec(prec).Numbers(q.Bias), prec)
}

// affine returns the map that q, in the problem's form, stands for in layer j.
func (p *Problem) affine(j int, q Params, prec uint) *Affine {
	if p.Form == PlainForm {
		return q.stored(prec)
	}
	return p.Layers[j].FromPaper(q.stored(prec))
}

// FromPaper divides f's A by √H and multiplies its C by α. That turns W and b, or a step in
// them, into the layer's A and C, and a gradient in A and C into one in W and b.
func (l *Layer) FromPaper(f *Affine) *Affine {
	return f.Scaled(f.prec.Sqrt(f.prec.Frac(1, int64(l.Outputs()))), f.prec.Number(l.Alpha))
}

// paper returns W and b, as A and C, of the map f in layer j. Where α is 0,
// the bias has no effect, and b is taken as 0.
func (p *Problem) paper(j int, f *Affine) *Affine {
	c, l := f.prec, &p.Layers[j]
	perAlpha := new(exact.Ball)
	if l.Alpha.Sign() != 0 {
		perAlpha = c.Quo(calc.Int(1), c.Number(l.Alpha))
	}
	return f.Scaled(c.Sqrt(calc.Int(int64(l.Outputs()))), perAlpha)
}
