package rkbs

import (
	"math/rand/v2"
	"testing"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/network"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
	"github.com/rkbsverify/rkbsverify/internal/real/lazy"
	"github.com/rkbsverify/rkbsverify/series"
)

const kernelPrec = calc.Prec(160)

// seededMatrix has entries in (−2^exp, 2^exp).
func seededMatrix(rng *rand.Rand, rows, cols int, exp int64) *exact.Matrix {
	m := exact.NewMatrix(rows, cols)
	for i := range m.Data {
		m.Data[i].Ldexp(calc.Int(2*rng.Int64N(256)-255), exp-8)
	}
	return m
}

// Every series' argument is below 2^−20 here, so cutting at order 2 changes an
// entry by under 2^−36 of it, while any term of the formulas counts for far more.
func TestKernelsAreDotProducts(t *testing.T) {
	const c, prec = kernelPrec, uint(kernelPrec)
	rng := rand.New(rand.NewPCG(3, 3))
	m, net := &Model{Prec: prec}, &network.Net{Prec: prec}
	for _, name := range []string{"tanh", "gelu"} {
		a, _ := series.Lookup(name)
		l := Layer{W: lazy.Of(seededMatrix(rng, 2, 2, 0)), DW: lazy.Of(seededMatrix(rng, 2, 2, -26)), DB: seededMatrix(rng, 1, 2, -26).Data, Alpha: c.Frac(3, 4), Activation: a}
		m.Layers, net.Activations = append(m.Layers, l), append(net.Activations, a)
		net.Maps = append(net.Maps, network.NewAffine(l.W.Scaled(c.Sqrt(c.Frac(1, 2)), prec).Stored(), seededMatrix(rng, 1, 2, 0).Data, prec))
	}
	s := m.NewScaling(func() *exact.Ball { return c.Frac(8+rng.Int64N(8), 1<<28) })
	s[1].Shadow2.Data = c.Scaled(s[1].Shadow2.Data, c.Frac(1, 1<<24))
	s[1].Omega2 = c.Scaled(s[1].Omega2, c.Frac(1, 1<<2))
	trace := net.Forward(lazy.Of(seededMatrix(rng, 2, 2, 0)))
	phi, breach, err := m.NewPhi(s).Norms(t.Context(), 2, trace)
	if breach != nil || err != nil {
		t.Fatal(breach, err)
	}
	kernel, err := m.NewKernel(t.Context(), 2, s, trace, phi, nil)
	if err != nil {
		t.Fatal(err)
	}
	k, errK := kernel.Full(t.Context(), 2, 2)
	steps := []*Model{m, m.Flipped(1)}
	l, errL := StepKernel(t.Context(), 2, steps, s, 2, nil)
	if errK != nil || errL != nil {
		t.Fatal(errK, errL)
	}
	var phis, psis [2]Vectors
	for a := range 2 {
		phis[a], _ = m.PhiVectors(t.Context(), s, Cut{2, 2}, trace, a)
		psis[a], _ = steps[a].PsiVectors(t.Context(), s, Cut{2, 2})
	}
	for r := range 4 {
		for q := range 4 {
			for name, pair := range map[string][2]*exact.Ball{
				"K": {k.At(r, q), c.Dot(phis[r%2](r/2), phis[q%2](q/2))},
				"L": {l.At(r, q), c.Dot(psis[r%2](r/2), psis[q%2](q/2))},
			} {
				if gap := calc.Abs(c.Quo(c.Sub(pair[0], pair[1]), pair[1])); !gap.Less(c.Frac(1, 1<<36)) || pair[0].Accuracy() < 130 {
					t.Errorf("%s at (%d, %d) is %v, and the dot product %v", name, r, q, pair[0], pair[1])
				}
			}
		}
	}
}

// The series are cut for 40 bits but summed at 160, so only their tails cover the gap.
func TestSharedSeriesContainSigma(t *testing.T) {
	const c, prec = kernelPrec, uint(kernelPrec)
	z, zeta := []exact.Ball{*c.Frac(1, 8), *c.Frac(-5, 2)}, []exact.Ball{*c.Frac(1, 2), *c.Frac(3, 4)}
	for _, a := range series.Activations() {
		shared := newTaylors(a, z, zeta, 1000, 40)
		for i := range shared {
			if shared[i].g != nil {
				shared[i].g = a.Coefficients(&z[i], len(shared[i].g)-1, prec)
			}
		}
		for _, arg := range []*exact.Ball{c.Frac(-3, 5), c.Frac(1, 1000), c.Frac(9, 10)} {
			got, err := shared[0].sigma(&shared[1], arg, prec)
			want, _ := a.Sigma(&z[0], &z[1], arg, 2*prec)
			if err != nil || !got.Overlaps(&want) || !got.IsZero() && got.Accuracy() < 36 {
				t.Errorf("%s at %v: got %v, %v; want %v", a.Name(), arg, &got, err, &want)
			}
		}
	}
}

func TestSemidefinite(t *testing.T) {
	const c, prec, n = kernelPrec, uint(kernelPrec), 40
	rng := rand.New(rand.NewPCG(7, 7))
	tolerance, unit := new(exact.Ball).SetFloat64(0x1p-130), make([]exact.Ball, n)
	for r := range unit {
		unit[r].SetInt64(int64(1 + r%3))
	}
	for _, rank := range []int{1, 3, n - 1} {
		f := seededMatrix(rng, n, rank, 0)
		f.Data = c.Scaled(f.Data, c.Frac(1, 3))
		a := exact.MatMul(f, f.Transpose(), prec)
		if d, _ := Semidefinite(t.Context(), a, unit, tolerance, prec); d.Deficit == nil || !d.Deficit.Less(tolerance) {
			t.Errorf("rank %d is not proved semidefinite: %v", rank, d.Deficit)
		}
		for r := range n { // a singular matrix turns indefinite
			a.At(r, r).Sub(a.At(r, r), c.Mul(tolerance, calc.Int(10)), prec)
		}
		d, _ := Semidefinite(t.Context(), a, unit, tolerance, prec)
		if d.Form == nil {
			t.Fatalf("rank %d: an indefinite matrix has the deficit %v", rank, d.Deficit)
		}
		v := &exact.Matrix{Rows: 1, Cols: n, Data: d.Witness}
		if form := c.Dot(exact.MatMul(v, a, prec).Data, v.Data); form.Sign() >= 0 || d.Form.Sign() >= 0 {
			t.Errorf("rank %d: the witness gives %v, and is said to give %v", rank, form, d.Form)
		}
	}
}

func TestRademacherOfEqualRows(t *testing.T) {
	// With every entry 1/9, √(εᵀKε) = |Σε|/3, and four signs have E|Σε| = 3/2.
	gram := exact.NewMatrix(4, 4)
	for i := range gram.Data {
		gram.Data[i] = *kernelPrec.Frac(1, 9)
	}
	if got := Rademacher(gram, uint(kernelPrec)); !got.Contains(kernelPrec.Frac(1, 8)) || got.Accuracy() < 70 {
		t.Errorf("got %v, want 1/8", got)
	}
}
