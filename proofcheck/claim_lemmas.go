package proofcheck

import (
	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/calc"
	"github.com/rkbsverify/rkbsverify/internal/network"
	"github.com/rkbsverify/rkbsverify/internal/rkbs"
)

var lemma1Claim = &Claim{
	ID:           "lemma1",
	Statement:    "With small enough scale factors, ‖Φ_i(x)‖² ≤ σ̄(ζ) in every layer",
	Source:       "paper A, Lemma 1 and Theorem 5",
	Hypotheses:   []Hypothesis{lemma1Hypothesis},
	Values:       []string{"phi2"},
	NeedsProblem: true,
	Run:          checkLemma1,
}

var lemma2Claim = &Claim{
	ID:           "lemma2",
	Statement:    "For a small enough step, ‖Ψ_i‖² ≤ (1−ε)/ε in every layer",
	Source:       "paper A, Lemma 2 and Theorem 6",
	Hypotheses:   []Hypothesis{lemma2Hypothesis},
	Values:       []string{"psi2"},
	NeedsProblem: true,
	Run:          checkLemma2,
}

var windowClaim = &Claim{
	ID:           "window",
	Statement:    "One scaling meets the hypotheses of both lemmas: T/(1−ε) ≤ μ² ≤ Lemma 1's bound",
	Source:       "paper A, Theorems 7 and 8",
	Hypotheses:   []Hypothesis{lemma1Hypothesis, lemma2Hypothesis},
	Values:       []string{"max_multiple"},
	NeedsProblem: true,
	Run:          checkWindow,
}

func checkLemma1(p *Pass) error {
	s, err := p.scaled()
	if s == nil || !s.lemma1(p) {
		return err
	}
	g := p.newGauge()
	rows, err := s.sweepPhi(p, func(b network.Block, block phiBlock) {
		for j, norm := range block.norms.Norm {
			for row := range norm.Rows {
				for i := range norm.Cols {
					bound := s.box[j].SigmaMax
					if !norm.At(row, i).Less(bound) {
						// σ̄ may be known only roughly, but it is at least σ at this z.
						z := block.trace.Z[j].At(row, i)
						if here, err := s.model.Layers[j].Activation.Sigma(z, z, s.box[j].Level, p.prec); err == nil {
							bound = p.calc().Max(bound, &here)
						}
					}
					p.LessEq(At("‖Φ‖² and σ̄ on row %d, layer %d, neuron %d", b.From+row, j, i), norm.At(row, i), bound)
					g.take(j, i, norm.At(row, i), bound)
				}
			}
		}
	})
	if rows == nil {
		return err
	}
	p.reportRows("phi2", rows.output)
	p.plotGauge(g, lemma1Figure, "‖Φ‖²", "σ̄")
	p.Describe("every neuron on %s under %s; its hypothesis holds on the whole box |x| ≤ %s",
		count(len(rows.output), "row"), s.source(), s.box[0].M.Text(6))
	return nil
}

func checkLemma2(p *Pass) error {
	s, err := p.scaled()
	if s == nil {
		return err
	}
	psi := s.lemma2(p)
	if psi == nil {
		return nil
	}
	c, most := p.calc(), rkbs.Lemma2Limit()
	bound := c.Quo(most, c.Sub(calc.Int(1), most))
	g := p.newGauge()
	for j, layer := range psi.Norm {
		for i := range layer {
			p.LessEq(At("‖Ψ‖² and (1−ε)/ε in layer %d, neuron %d", j, i), &layer[i], bound)
			g.take(j, i, &layer[i], bound)
		}
	}
	p.reportRows("psi2", psi.Norm)
	p.plotGauge(g, lemma2Figure, "‖Ψ‖²", "(1−ε)/ε")
	p.Describe("every neuron under %s, with ε = 1/2", s.source())
	return nil
}

func checkWindow(p *Pass) error {
	s, err := p.scaled()
	if s == nil || !s.lemma1(p) {
		return err
	}
	times, err := s.multiple()
	if err != nil {
		return err
	}
	reach := "the step is zero, so any multiple of it fits"
	if size := s.model.StepSize(); !size.IsZero() {
		p.reportNumber("max_multiple", times)
		reach = "up to " + times.Enclosure(3).Lo + " times the step is certified"
	}
	psi := s.lemma2(p)
	if psi == nil {
		return nil
	}
	g := p.newGauge()
	for j, layer := range s.scaling {
		for i, limit := range s.model.MuLimits(s.box, j, &layer) {
			var least exact.Ball
			p.LessEq(At("T/(1−ε) and μ² in layer %d, neuron %d", j, i), least.Quo(&psi.T[j][i], rkbs.Lemma2Limit(), p.prec), &layer.Mu2[i])
			p.LessEq(At("μ² and Lemma 1's bound in layer %d, neuron %d", j, i), &layer.Mu2[i], &limit)
			g.take(j, i, &least, &limit)
		}
	}
	p.plotGauge(g, windowFigure, "T/(1−ε)", "Lemma 1's bound")
	p.Describe("%s meets both; %s", s.source(), reach)
	return nil
}
