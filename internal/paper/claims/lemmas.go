package claims

import (
	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/network"
	"github.com/rkbsverify/rkbsverify/internal/paper/rkbs"
	"github.com/rkbsverify/rkbsverify/internal/phrase"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
)

var lemma1Claim = &Claim{
	ID:         "lemma1",
	Statement:  "With small enough scale factors, ‖Φ_i(x)‖² ≤ σ̄(ζ) in every layer",
	Source:     "paper A, Lemma 1 and Theorem 5",
	Hypotheses: []Hypothesis{lemma1Hypothesis, leastRadiusHypothesis},
	Values:     []string{"phi2"},
	check: func(p *pass) {
		s := p.scaled()
		s.needLemma1(p)
		g := p.newMarginPlot()
		rows, diverges := p.sweepPhi(s.phi, func(b network.Block, block phiBlock) {
			for j, norm := range block.norms.Norm {
				for row := range norm.Rows {
					for i := range norm.Cols {
						bound := s.box[j].SigmaMax
						if !norm.At(row, i).Less(bound) {
							// σ̄ may be known only roughly, but it is at least σ at this z.
							z := block.trace.Z[j].At(row, i)
							if here, err := s.model.Layers[j].Activation.Sigma(z, z, s.box[j].Level, p.Prec); err == nil {
								bound = p.calc().Max(bound, &here)
							}
						}
						p.LessEq(place("‖Φ‖² and σ̄ on row %d, layer %d, neuron %d", b.From+row, j, i), norm.At(row, i), bound)
						g.take(j, i, norm.At(row, i), bound)
					}
				}
			}
		})
		if b := diverges; b != nil { // the lemma says that this cannot happen
			p.stopAtBreach(place("σ's argument and its radius on row %d, layer %d, neuron %d", b.Row, b.Layer, b.Neuron), b)
		}
		p.reportRows("phi2", rows)
		p.plotMargins(g, lemma1Figure, "‖Φ‖²", "σ̄")
		p.Describe("every neuron on %s under %s; its hypothesis holds on the whole box |x| ≤ %s",
			phrase.Count(len(rows), "row"), s.source(), s.box[0].M.Text(6))
	},
}

var lemma2Claim = &Claim{
	ID:         "lemma2",
	Statement:  "For a small enough step, ‖Ψ_i‖² ≤ (1−ε)/ε in every layer",
	Source:     "paper A, Lemma 2 and Theorem 6",
	Hypotheses: []Hypothesis{lemma2Hypothesis},
	Values:     []string{"psi2"},
	check: func(p *pass) {
		s := p.scaled()
		psi := s.lemma2(p)
		lengths := compareLengths(p, s.model, s.scaling, psi)
		if lengths == nil {
			return
		}
		c, most := p.calc(), rkbs.Lemma2Limit()
		bound := c.Quo(most, c.Sub(calc.Int(1), most))
		g := p.newMarginPlot()
		for j, layer := range psi.Norm {
			for i := range layer {
				p.LessEq(place("‖Ψ‖² and (1−ε)/ε in layer %d, neuron %d", j, i), &lengths[j][i], bound)
				g.take(j, i, &layer[i], bound)
			}
		}
		p.reportRows("psi2", psi.Norm)
		p.plotMargins(g, lemma2Figure, "‖Ψ‖²", "(1−ε)/ε")
		p.Describe("every neuron under %s, with ε = 1/2; each norm is also summed from its base vector", s.source())
	},
}

// compareLengths claims that psi holds the norms that the definition of Ψ gives, and returns
// those. It returns nil after claiming that one of their series converges, if that is not proved.
func compareLengths(p *pass, m *rkbs.Model, s rkbs.Scaling, psi *rkbs.Psi) [][]exact.Ball {
	lengths, b := m.PsiLengths(s)
	if b != nil {
		p.Less(place("the squared length of Ψ's base vector in layer %d, neuron %d", b.Layer, b.Neuron), &b.Value, &b.Limit)
	}
	for j, layer := range lengths {
		for i := range layer {
			p.EqualSum(place("‖Ψ‖² from its base vector and from θ(T/μ²) in layer %d, neuron %d", j, i), &layer[i], &psi.Norm[j][i], func() *exact.Ball { return p.largest(layer) })
		}
	}
	return lengths
}
