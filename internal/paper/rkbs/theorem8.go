package rkbs

import (
	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
)

// A Theorem8 is the paper's Theorem 8 as printed, for δ = ε_ψ = ½. It takes
// ω_k² = ‖Ψ_k‖² and ω̃_ki² = 2‖ΔW_:i‖² − ΔW_ki², and lets μ_i² lie between
//
//	lower = 2 (t_i² + 2‖ΔW_:i‖²)
//	upper = ζ_j / (s² + gain · σ̄(ζ_{j−1}))
//	gain  = (‖W_:i‖² / (2‖ΔW_:i‖² − ‖ΔW_:i‖∞²) + inputs) / H
//
// In the first layer, lower = 2t_i² and gain = 0.
type Theorem8 struct {
	model       *Model
	moved       [][]exact.Ball // t_i² in the first layer, and ‖ΔW_:i‖² after
	lower, gain [][]exact.Ball
}

// NewTheorem8 returns the theorem's terms. If the scaling is not proved to be
// positive, it returns a neuron that is not proved to move instead.
func (m *Model) NewTheorem8() (*Theorem8, *Breach) {
	c, t := calc.Prec(m.Prec), &Theorem8{model: m}
	var still *Breach
	for j, l := range m.Layers {
		moved, lower, gain := m.T2(j), m.T2(j), make([]exact.Ball, l.Width())
		for i := range lower {
			if j > 0 {
				var weights, steps, largest exact.Ball
				for k := range l.Inputs() {
					square := c.Sqr(l.DW.At(k, i))
					weights.Add(&weights, c.Sqr(l.W.At(k, i)), m.Prec)
					steps.Add(&steps, square, m.Prec)
					largest.Max(&largest, square, m.Prec)
				}
				flow := c.Add(&steps, &steps)
				moved[i], lower[i] = steps, *c.Add(&lower[i], flow)
				gain[i].QuoInt(c.Add(c.Quo(&weights, c.Sub(flow, &largest)), calc.Int(int64(l.Inputs()))), int64(l.Width()), m.Prec)
			}
			lower[i].Ldexp(&lower[i], 1)
			still = still.Or(below(j, i, calc.Int(0), &moved[i]))
		}
		t.moved, t.lower, t.gain = append(t.moved, moved), append(t.lower, lower), append(t.gain, gain)
	}
	if still != nil {
		return nil, still
	}
	return t, nil
}

// Hypothesis looks for levels at which lower ≤ upper at every neuron. It returns
// nil if it proves that, and otherwise a neuron with lower·s² not below its level.
//
// The last layer has the box's level. A hidden layer has 1/100, or less if the
// next layer leaves too little room for σ̄: the series σ has no constant term and
// no negative one, so σ̄(λζ) ≤ λσ̄(ζ) for λ ≤ 1.
func (t *Theorem8) Hypothesis(box Box) (*Breach, error) {
	m, c := t.model, calc.Prec(t.model.Prec)
	level := box[len(box)-1].Level
	for j := len(box) - 1; ; j-- {
		var worst *Breach
		for i := range t.lower[j] {
			worst = worst.Or(below(j, i, c.Mul(&t.lower[j][i], box[j].S2), level))
		}
		if worst != nil || j == 0 {
			return worst, nil
		}
		sigma, err := m.Layers[j-1].Activation.SigmaMax(c.Frac(1, 100), m.Prec)
		if err != nil {
			return nil, err
		}
		sigma.AbsUpper(&sigma)
		share := calc.Int(1) // λ
		for i := range t.lower[j] {
			room := c.Quo(c.Sub(c.Quo(level, &t.lower[j][i]), box[j].S2), &t.gain[j][i])
			share = c.Min(share, c.Quo(room, &sigma))
		}
		level = c.Mul(share, c.Frac(1, 100))
	}
}

// Psi returns the norms of Ψ with every μ² at its lower end. It stops after a
// layer in which some u is not proved to be below 1, whose Norm means nothing.
func (t *Theorem8) Psi() *Psi {
	m, c, psi := t.model, calc.Prec(t.model.Prec), new(Psi)
	for j, l := range m.Layers {
		s := LayerScaling{Mu2: t.lower[j]}
		if j > 0 {
			s.Omega2, s.Shadow2 = psi.Norm[j-1], exact.NewMatrix(l.Inputs(), l.Width())
			for n := range s.Shadow2.Data {
				steps := &t.moved[j][n%l.Width()]
				s.Shadow2.Data[n].Sub(c.Add(steps, steps), c.Sqr(&l.DW.Stored().Data[n]), m.Prec)
			}
		}
		if m.extendPsi(psi, &s, m.T2(j)) != nil {
			break
		}
	}
	return psi
}
