package rkbs

import (
	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
)

// RoundShort returns an exact number of 20 bits that is about 0.09% below the
// midpoint of x > 0. It chooses free parameters so that the choice is the same
// at every precision: the factor has no short ratio, so that even a round x
// lands far from where the rounding jumps.
func RoundShort(x *exact.Ball) *exact.Ball { return roundShort(new(exact.Ball), x) }

// roundShort sets z to RoundShort(x).
func roundShort(z, x *exact.Ball) *exact.Ball {
	return z.Mid(z.Round(z.Mul(z.Mid(x), shortFactor, 64), 20))
}

var shortFactor = new(exact.Ball).SetFloat64(0.9991234567890123)

// Window chooses a scaling that meets Lemma 1's hypothesis, and does its best for
// Lemma 2's. It returns nil if that fails. The choice is made in few bits and
// consists of exact numbers; the claims verify it afterwards.
//
// Layer by layer, ω_k² = ‖Ψ_k‖². Then neuron i has T_i ≈ t_i² + Σ_k ω̃_ki² and, from
// Lemma 1, ζ/μ_i² ≈ s² + σ̄ Σ_k ω_k² W_ki²/(H ω̃_ki²). By Cauchy–Schwarz their product
// is least at ω̃_ki² = |W_ki| ω_k √(t_i² σ̄/(H s²)). Every T is then of the order of
// the step's square, so every small enough step fits.
func (m *Model) Window(box Box) Scaling {
	m = m.Rough()
	c := calc.Prec(m.Prec)
	// Dead neurons and zero weights need a positive floor. It shrinks with the
	// step, and is small enough to matter nowhere else.
	floor := calc.Int(1)
	if size := m.StepSize(); size.Sign() > 0 {
		floor = size
	}
	floor.Ldexp(floor, -30)
	s, psi := make(Scaling, len(m.Layers)), new(Psi)
	for j, l := range m.Layers {
		t2 := m.T2(j)
		if j > 0 {
			sigma := new(exact.Ball).AbsUpper(box[j-1].SigmaMax)
			ratio := c.Quo(sigma, c.Mul(calc.Int(int64(l.Width())), box[j].S2))
			roots := make([]exact.Ball, l.Width())
			for i := range roots {
				roots[i].Sqrt(c.Mul(c.Max(&t2[i], floor), ratio), m.Prec)
			}
			s[j].Omega2, s[j].Shadow2 = make([]exact.Ball, l.Inputs()), exact.NewMatrix(l.Inputs(), l.Width())
			for k := range l.Inputs() {
				s[j].Omega2[k] = *RoundShort(c.Max(&psi.Norm[j-1][k], floor))
				omega, row := c.Sqrt(&s[j].Omega2[k]), s[j].Shadow2.Row(k)
				for i := range row {
					best := &row[i]
					best.Abs(best.Mul(best.Mul(&roots[i], omega, m.Prec), l.W.At(k, i), m.Prec))
					roundShort(best, best.Max(best, floor, m.Prec))
				}
			}
		}
		s[j].Mu2 = m.MuLimits(box, j, &s[j])
		for i := range s[j].Mu2 {
			s[j].Mu2[i] = *RoundShort(new(exact.Ball).AbsLower(&s[j].Mu2[i]))
		}
		if m.extendPsi(psi, &s[j], t2); psi.lemma2Breach(j) != nil {
			return nil
		}
	}
	return s
}

// LargestMultiple returns a number s for which fits(s) is true, within 2% of
// where it turns false, or 0 if it finds none. It looks at numbers of 7 bits from
// guess outward, as far as 2^±2²⁴.
func LargestMultiple(guess *exact.Ball, fits func(s *exact.Ball) (bool, error)) (*exact.Ball, error) {
	const perOctave, farthest = 64, 64 << 24
	at := func(n int64) *exact.Ball {
		s := calc.Int(perOctave + n&(perOctave-1))
		return s.Ldexp(s, n>>6-6)
	}
	// Gallop until the outcome changes, and then bisect.
	near := perOctave * min(max(guess.Exponent()-1, -1<<24), 1<<24)
	nearFits, err := fits(at(near))
	if err != nil {
		return nil, err
	}
	stride := int64(perOctave)
	if !nearFits {
		stride = -stride
	}
	for galloping := true; galloping || stride > 1 || stride < -1; {
		if !galloping {
			stride /= 2
		}
		ok, err := fits(at(near + stride))
		switch {
		case err != nil:
			return nil, err
		case ok != nearFits:
			galloping = false
		case !galloping:
			near += stride
		case stride < -farthest:
			return new(exact.Ball), nil
		case stride > farthest:
			return at(near + stride), nil
		default:
			near, stride = near+stride, 2*stride
		}
	}
	if nearFits {
		return at(near), nil
	}
	return at(near + stride), nil
}
