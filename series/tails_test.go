package series

import (
	"testing"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/real/analytic"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
)

// In use these sums are long enough for rounding to hide their tails. Here they are
// cut short, so that the tail's bound alone must reach the true value.

func checkCut(t *testing.T, name string, got, want *exact.Ball, widest float64) {
	t.Helper()
	if !got.Contains(want) || new(exact.Ball).Rad(got).Float64() > widest {
		t.Errorf("%s: got %v ± %v, want %v within %v", name, got.Float64(), new(exact.Ball).Rad(got), want, widest)
	}
}

func TestErrorTermsOfAShortSumOverPoles(t *testing.T) {
	for l := 1; l <= 3; l++ {
		got := sumOverPoles(point(0.75), l, 2, 128)
		checkCut(t, "g_l", &got, &tanh().Coefficients(point(0.75), l, 200)[l], 1e-4)
	}
}

// The references are difference quotients of σ, off by about h².
func TestErrorTermsOfShortDerivativesOfSigma(t *testing.T) {
	const h = 0x1p-24
	c := calc.Prec(200)
	sigma := func(z, zeta float64) *exact.Ball {
		s, err := tanh().Sigma(point(z), point(z), point(zeta), 200)
		if err != nil {
			t.Fatal(err)
		}
		return &s
	}
	byZ, byZeta := tanh().partialSums(point(0.25), point(0.5), tanh().d.Poles.Beyond(analytic.At(point(0.25)), 0), 6, c)
	checkCut(t, "∂σ/∂z", &byZ, c.Quo(c.Sub(sigma(0.25+h, 0.5), sigma(0.25-h, 0.5)), point(2*h)), 1e-3)
	checkCut(t, "∂σ/∂ζ", &byZeta, c.Quo(c.Sub(sigma(0.25, 0.5+h), sigma(0.25, 0.5-h)), point(2*h)), 1e-3)

	q := c.Quo(point(0.5), c.Sqr(ldexp(new(exact.Ball).Pi(64), -1)))
	checkCut(t, "F_2", tanhBend(point(0.5), q, 6), c.Quo(c.Sub(sigma(h, 0.5), sigma(0, 0.5)), point(h*h)), 1e-2)
}

// Past the linear term the tail of tanh is nearly its next term, so no part of the bound has slack to hide in.
func TestErrorTermsOfTheCurvatureOfTanh(t *testing.T) {
	const order, c = 60, calc.Prec(200)
	for _, name := range []string{"tanh", "sigmoid"} {
		a, _ := Lookup(name)
		for _, at := range []float64{0, 1e-9, -0.01, 0.4, -1.5, 3, 40} {
			z := new(exact.Ball).SetFloat64(at)
			g := calc.AbsAll(a.Coefficients(z, order, uint(c)))
			for _, step := range []float64{0.2499, -0.1, 1e-3, 1e-20} {
				d := new(exact.Ball).SetFloat64(step)
				want := horner(g, 1, calc.Abs(d), uint(c))
				_, slope := a.ValueSlope(z, uint(c))
				plain, got := a.Tail(z, d, 1), a.TailFrom(z, &slope, d, 1)
				if !want.Less(&plain) || !want.Less(&got) || !got.IsExact() || !got.Less(c.Mul(&want, c.Frac(7, 4))) ||
					!plain.Less(a.tailEnvelope(z, upper(d), 1).Tail(upper(d), 1)) {
					t.Errorf("%s at %v, with a step of %v, has a tail of %v, bounded by %v and %v", name, at, step, &want, &plain, &got)
				}
			}
		}
	}
}

// The second opinion is the majorant itself, which is the tail at z = 0. The step and the slope lie at the
// far ends of their balls.
func TestErrorTermsOfTheMajorantOfTanh(t *testing.T) {
	const c = calc.Prec(400)
	a, _ := Lookup("tanh")
	below := func(x *exact.Ball, bits int64) *exact.Ball {
		return new(exact.Ball).AddError(c.Sub(x, ldexp(x, -bits)), ldexp(x, -bits))
	}
	for i := range 60 {
		z := point(float64(i) / 4)
		value, slope := a.ValueSlope(z, uint(c))
		for _, step := range []float64{0.49, 0.2499, 1e-3, 1e-20, 3e-25} {
			d := point(step)
			if step > 0.25 && i > 0 { // an envelope takes over, and may be below the majorant
				continue
			}
			tan := new(exact.Ball).Tan(d, uint(c))
			want := c.Mul(&slope, c.Sub(c.Quo(tan, c.Sub(calc.Int(1), c.Mul(&value, tan))), d))
			for _, in := range [][2]*exact.Ball{{&slope, d}, {below(&slope, 24), d}, {&slope, below(d, 3)}} {
				if got := a.TailFrom(z, in[0], in[1], 1); !want.Less(&got) {
					t.Errorf("at %v, a slope of %v and a step of %v give %v, below %v", z, in[0], in[1], &got, want)
				}
			}
		}
	}
}
