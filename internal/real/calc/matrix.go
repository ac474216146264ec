package calc

import (
	"slices"

	"github.com/rkbsverify/rkbsverify/exact"
)

// Number returns a ball that contains n.
func (c Prec) Number(n exact.Number) *exact.Ball { return new(exact.Ball).SetNumber(n, uint(c)) }

// Numbers returns balls that contain ns.
func (c Prec) Numbers(ns []exact.Number) []exact.Ball {
	out := make([]exact.Ball, len(ns))
	for i, n := range ns {
		out[i].SetNumber(n, uint(c))
	}
	return out
}

// Dot returns Σ x[i]·y[i].
func (c Prec) Dot(x, y []exact.Ball) *exact.Ball { return new(exact.Ball).Dot(x, y, uint(c)) }

// Sum returns Σ x[i].
func (c Prec) Sum(x []exact.Ball) *exact.Ball {
	z := new(exact.Ball)
	for i := range x {
		z.Add(z, &x[i], uint(c))
	}
	return z
}

// Scaled returns s·x.
func (c Prec) Scaled(x []exact.Ball, s *exact.Ball) []exact.Ball {
	return c.AppendScaled(make([]exact.Ball, 0, len(x)), x, s)
}

// AppendScaled appends s·x to z.
func (c Prec) AppendScaled(z, x []exact.Ball, s *exact.Ball) []exact.Ball {
	z = slices.Grow(z, len(x))[:len(z)+len(x)]
	out := z[len(z)-len(x):]
	for i := range x {
		out[i].Mul(&x[i], s, uint(c))
	}
	return z
}

// AddTo adds x to z, entry by entry.
func (c Prec) AddTo(z, x []exact.Ball) {
	for i := range z {
		z[i].Add(&z[i], &x[i], uint(c))
	}
}

// MulInto multiplies z by x, entry by entry.
func (c Prec) MulInto(z, x []exact.Ball) {
	for i := range z {
		z[i].Mul(&z[i], &x[i], uint(c))
	}
}

// AbsAll returns the absolute values of x.
func AbsAll(x []exact.Ball) []exact.Ball {
	out := make([]exact.Ball, len(x))
	for i := range x {
		out[i].Abs(&x[i])
	}
	return out
}

// Like returns the matrix of m's shape with these entries.
func Like(m *exact.Matrix, data []exact.Ball) *exact.Matrix {
	return &exact.Matrix{Rows: m.Rows, Cols: m.Cols, Data: data}
}

// AbsMatrix returns the absolute values of m.
func AbsMatrix(m *exact.Matrix) *exact.Matrix { return Like(m, AbsAll(m.Data)) }

// Root returns the square root of a number that is known not to be negative,
// though its ball may reach below 0.
func (c Prec) Root(x *exact.Ball) *exact.Ball {
	if !x.IsFinite() {
		return new(exact.Ball).Set(x)
	}
	return c.Sqrt(c.Max(x, Int(0)))
}

// Norm returns the Euclidean norm of x.
func (c Prec) Norm(x []exact.Ball) *exact.Ball { return c.Root(c.Dot(x, x)) }

// Largest returns the greatest of x, which is not empty.
func (c Prec) Largest(x []exact.Ball) *exact.Ball {
	z := new(exact.Ball).Set(&x[0])
	for i := range x[1:] {
		z.Max(z, &x[i+1], uint(c))
	}
	return z
}
