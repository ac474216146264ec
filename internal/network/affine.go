package network

import (
	"slices"
	"sync"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/calc"
)

// An Affine is the map x ↦ xA + C on rows, in balls. For a layer, A = W/√H and
// C = αb, whatever the problem's form. A step and a gradient have the same
// shape. It must not change once it is used.
type Affine struct {
	A *exact.Matrix // inputs × outputs
	C []exact.Ball

	prec              calc.Prec
	factor, transpose func() *exact.Factor
}

// NewAffine returns x ↦ xa + c at precision prec.
func NewAffine(a *exact.Matrix, c []exact.Ball, prec uint) *Affine {
	return &Affine{
		A: a, C: c, prec: calc.Prec(prec),
		factor:    sync.OnceValue(func() *exact.Factor { return exact.NewFactor(a, prec) }),
		transpose: sync.OnceValue(func() *exact.Factor { return exact.NewFactor(a.Transpose(), prec) }),
	}
}

// Linear returns xA.
func (f *Affine) Linear(x *exact.Matrix) *exact.Matrix { return f.factor().Mul(x) }

// Back returns xAᵀ.
func (f *Affine) Back(x *exact.Matrix) *exact.Matrix { return f.transpose().Mul(x) }

// Apply returns xA + C.
func (f *Affine) Apply(x *exact.Matrix) *exact.Matrix {
	z := f.Linear(x)
	for r := range z.Rows {
		f.prec.AddTo(z.Row(r), f.C)
	}
	return z
}

// Plus returns f + g.
func (f *Affine) Plus(g *Affine) *Affine {
	a, c := slices.Clone(f.A.Data), slices.Clone(f.C)
	f.prec.AddTo(a, g.A.Data)
	f.prec.AddTo(c, g.C)
	return NewAffine(calc.Like(f.A, a), c, uint(f.prec))
}

// Scaled returns the map with A times a and C times c.
func (f *Affine) Scaled(a, c *exact.Ball) *Affine {
	return NewAffine(calc.Like(f.A, f.prec.Scaled(f.A.Data, a)), f.prec.Scaled(f.C, c), uint(f.prec))
}

// Abs returns the map with the absolute values of A and C.
func (f *Affine) Abs() *Affine {
	return NewAffine(calc.AbsMatrix(f.A), calc.AbsAll(f.C), uint(f.prec))
}

// Balls returns the table's entries as balls.
func (t Table) Balls(prec uint) *exact.Matrix {
	return &exact.Matrix{Rows: t.Rows, Cols: t.Cols, Data: calc.Prec(prec).Numbers(t.Data)}
}

// stored returns the numbers of q as they stand.
func (q Params) stored(prec uint) *Affine {
	return NewAffine(q.Weights.Balls(prec), calc.Prec(prec).Numbers(q.Bias), prec)
}

// affine returns the map that q, in the problem's form, stands for in layer j.
func (p *Problem) affine(j int, q Params, prec uint) *Affine {
	f := q.stored(prec)
	if p.Form == PlainForm {
		return f
	}
	c, l := calc.Prec(prec), &p.Layers[j]
	return f.Scaled(c.Sqrt(c.Frac(1, int64(l.Outputs()))), c.Number(l.Alpha))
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
