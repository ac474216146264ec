package rkbs

import (
	"slices"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/network"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
	"github.com/rkbsverify/rkbsverify/series"
)

// A Box holds what the lemmas know of each layer for every input x with
// |x_k| ≤ M of the first layer.
type Box []BoxLayer

// A BoxLayer is one layer's part of a Box.
type BoxLayer struct {
	M        *exact.Ball // bounds the layer's inputs in absolute value
	S2       *exact.Ball // s² = α²/2 + c·(inputs/H)·M²
	Level    *exact.Ball // ζ
	SigmaMax *exact.Ball // σ̄(ζ), which may be known only to 1%
}

// Level returns the paper's level (1−ε)√ρ for ε = ½, or 1 where σ converges for
// every ζ. Each ρ is at least 1, so the level is below ρ².
func Level(a *series.Activation, prec uint) *exact.Ball {
	if a.Entire() || a.Piecewise() {
		return calc.Int(1)
	}
	rho := a.MinRadius(prec)
	return rho.Ldexp(rho.Sqrt(&rho, prec), -1)
}

// HasSigmaMax reports whether σ̄ exists: ρ > 0, or the activation is linear between its kinks.
func HasSigmaMax(a *series.Activation) bool { return a.Breaks() == nil || a.Linear() }

// NewBox returns the smallest box around 0 that holds the run's rows and [−1, 1]ⁿ. A layer
// without σ̄ gets a guess, which serves to choose a scaling and on which no claim may rest.
func (m *Model) NewBox(r *network.Run) (Box, error) {
	c := calc.Prec(m.Prec)
	box := make(Box, len(m.Layers))
	box[0].M = largestInput(r.X.Data, m.Prec)
	for j, l := range m.Layers {
		a, b := l.Activation, &box[j]
		if same := slices.IndexFunc(m.Layers[:j], func(l Layer) bool { return l.Activation == a }); same >= 0 {
			b.Level, b.SigmaMax = box[same].Level, box[same].SigmaMax
			continue
		}
		if !HasSigmaMax(a) {
			slope := a.Lipschitz(m.Prec)
			b.Level, b.SigmaMax = c.Frac(1, 4), c.Mul(c.Sqr(&slope), c.Frac(1, 3))
			continue
		}
		b.Level = Level(a, m.Prec)
		sigma, err := a.SigmaMax(b.Level, m.Prec)
		if b.SigmaMax = &sigma; err != nil {
			return nil, err
		}
	}
	return m.reboxed(box, r.Before), nil
}

// largestInput returns the largest of 1 and the numbers' sizes.
func largestInput(data []exact.Number, prec uint) *exact.Ball {
	most := calc.Int(1)
	var size exact.Ball
	for _, x := range data {
		if size.SetNumber(x, prec).Exponent() > 0 && !size.Abs(&size).LessEq(most) {
			most.Max(most, &size, prec)
		}
	}
	return most
}

// reboxed returns box with the bounds M and s² of the network n.
func (m *Model) reboxed(box Box, n *network.Net) Box {
	c, box := calc.Prec(m.Prec), slices.Clone(box)
	for j, bound := range boxDomain(n).Forward(len(m.Layers)-1, box[0].M).X {
		box[j].M, box[j].S2 = bound, m.baseSpread(j, c.Mul(calc.Int(int64(m.Layers[j].Inputs())), c.Sqr(bound)))
	}
	return box
}

// boxDomain walks with a bound m on every |x_k|. Each z then lies within m·Σ_k |A_ki| of C_i.
// The next bound is the activation's own, for which no z is needed, or else a short,
// positive number.
func boxDomain(n *network.Net) network.Domain[*exact.Ball, []exact.Ball] {
	const c = calc.Prec(64)
	return network.Domain[*exact.Ball, []exact.Ball]{
		Affine: func(j int, m *exact.Ball) []exact.Ball {
			if _, bounded := n.Activations[j].Bound(n.Prec); bounded {
				return nil
			}
			z := c.Scaled(network.ColumnSums(n.Maps[j].Abs().A.Stored(), uint(c)), m)
			for i, reach := range z {
				z[i].AddError(&n.Maps[j].C[i], &reach)
			}
			return z
		},
		Activate: func(j int, z []exact.Ball) *exact.Ball {
			if sup, bounded := n.Activations[j].Bound(n.Prec); bounded {
				return &sup
			}
			bound := new(exact.Ball).SetFloat64(0x1p-30) // keeps s² positive after a dead layer
			for i := range z {
				y := n.Activations[j].Value(&z[i], uint(c))
				bound = c.Max(bound, y.AbsUpper(&y))
			}
			return RoundShort(c.Mul(bound, c.Frac(502, 500))) // RoundShort takes off less than 1/500
		},
	}
}

// MuLimits returns Lemma 1's bound on μ_i² for each neuron of layer j:
// ζ_j / (s² + σ̄(ζ_{j−1}) Σ_k gain_ki). It does not read s.Mu2.
func (m *Model) MuLimits(box Box, j int, s *LayerScaling) []exact.Ball {
	c := calc.Prec(m.Prec)
	limits := make([]exact.Ball, m.Layers[j].Width())
	if j > 0 {
		limits = c.Scaled(network.ColumnSums(m.gains(j, s), m.Prec), box[j-1].SigmaMax)
	}
	for i := range limits {
		limits[i].Quo(box[j].Level, c.Add(box[j].S2, &limits[i]), m.Prec)
	}
	return limits
}

// Lemma1Breach returns the worst neuron at which Lemma 1's hypothesis is not
// proved, or nil.
func (m *Model) Lemma1Breach(box Box, s Scaling) (worst *Breach) {
	for j := range m.Layers {
		for i, limit := range m.MuLimits(box, j, &s[j]) {
			worst = worst.Or(atMost(j, i, &s[j].Mu2[i], &limit))
		}
	}
	return worst
}

// Lemma2Limit returns 1−ε, Lemma 2's bound on u, for ε = ½.
func Lemma2Limit() *exact.Ball { return new(exact.Ball).SetFloat64(0.5) }

// Lemma2Breach returns the worst neuron of the first layer in which Lemma 2's
// hypothesis u ≤ 1−ε is not proved. If there is none it returns the norms.
func (m *Model) Lemma2Breach(s Scaling) (*Psi, *Breach) {
	p := new(Psi)
	for j := range m.Layers {
		m.extendPsi(p, &s[j], m.T2(j))
		if b := p.lemma2Breach(j); b != nil {
			return nil, b
		}
	}
	return p, nil
}

func (p *Psi) lemma2Breach(j int) (worst *Breach) {
	for i := range p.U[j] {
		worst = worst.Or(atMost(j, i, &p.U[j][i], Lemma2Limit()))
	}
	return worst
}
