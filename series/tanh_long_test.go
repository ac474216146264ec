package series

import (
	"math/rand/v2"
	"testing"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/calc"
)

// The quadratic recurrence, with many more bits, is the second opinion.
func TestTanhLong(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 8))
	for i := range 150 {
		z := new(exact.Ball).SetFloat64(2*rng.Float64() - 1)
		z.Ldexp(z, []int64{0, 1, 2, 3, 6, -5, -50}[i%7])
		if i%31 == 0 {
			z.SetInt64(0)
		}
		order, prec, taper := 2+rng.IntN(130), uint(2+rng.IntN(500)), 0.0
		if i%3 > 0 {
			taper = min(float64(rng.Float64()*[]float64{2, 40}[i%2]), float64(prec))
		}
		got, want := make([]exact.Ball, order+1), make([]exact.Ball, order+1)
		tanhLong(got, z, prec, taper)
		tanhTaylor(want, z, prec+uint(8*order)+500)
		rho := tanh.Radius(z, roughBits)
		for l := 1; l <= order; l++ {
			if !got[l].Contains(&want[l]) {
				t.Fatalf("g_%d(%v) at %d bits, taper %v: %v misses %v", l, z, prec, taper, &got[l], &want[l])
			}
			limit := ldexp(rough.Quo(&want[1], rough.PowInt(&rho, int64(l))), int64(taper*float64(l-2))-int64(prec)+4)
			if !radiusOf(&got[l]).Less(limit) && got[l].Accuracy() < int64(prec) {
				t.Fatalf("g_%d(%v) at %d bits, taper %v: the radius of %v is over %v", l, z, prec, taper, &got[l], limit)
			}
		}
	}
}

func TestLogBelow(t *testing.T) {
	for n := int64(2); n < 200; n++ {
		log := rough.Quo(new(exact.Ball).Log(calc.Int(n), roughBits), new(exact.Ball).Log(calc.Int(4), roughBits))
		gap := rough.Sub(ldexp(log, logShift), calc.Int(logBelow(calc.Int(n))))
		if !gap.NonNegative() || !gap.Less(calc.Int(4)) {
			t.Errorf("logBelow(%d) is too small by %v", n, gap)
		}
	}
}

func BenchmarkTanhCoefficients(b *testing.B) {
	z := new(exact.Ball).SetFloat64(0.7)
	for b.Loop() {
		tanh.Coefficients(z, 256, 256)
	}
}
