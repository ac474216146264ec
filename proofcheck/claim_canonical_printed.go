package proofcheck

import (
	"errors"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/calc"
	"github.com/rkbsverify/rkbsverify/internal/network"
	"github.com/rkbsverify/rkbsverify/internal/rkbs"
	"github.com/rkbsverify/rkbsverify/series"
)

var (
	depthHypothesis         = Hypothesis{"depth", "the network has one or two layers, for which the theorem's ε_φ could be restored"}
	nondegenerateHypothesis = Hypothesis{"nondegenerate", "no Δb is zero, and every hidden neuron has a non-zero outgoing ΔW"}
	theoremHypothesis       = Hypothesis{"theorem-1", "Theorem 1's own, with ε = ½ and δ → 0: χ < 1, and each layer's largest t² is below its B²"}
)

var uniformPrintedClaim = &Claim{
	ID:           "scaling.uniform.printed",
	Statement:    "eqs. 49 and 50 with t² = 2Δb² + (2−δ)/(1−δ)·‖ΔW_:i‖² give ∇‖Ψ‖² = ν·step",
	Source:       "paper A, Theorem 9 and eqs. 49 and 50",
	Hypotheses:   []Hypothesis{uniformHypothesis, movingHypothesis},
	Values:       []string{"printed", "correct"},
	NeedsProblem: true,
	Run:          checkUniformPrinted,
	Erratum: &Erratum{
		Printed: "The scale factors of eq. 50 and the shadow weights of eq. 49 are canonical, where t² = 2Δb² + (2−δ)/(1−δ)·‖ΔW_:i‖² after the first layer.",
		Correction: "Eq. 49 makes each of a neuron's inputs add ‖ΔW_:i‖²/(1−δ) to t², and the closed form counts only one of them. " +
			"With t² = 2Δb² + (1 + inputs/(1−δ))·‖ΔW_:i‖² the gradient condition holds. " +
			"The values are the largest distance of ∇‖Ψ‖²/(ν·step) from 1, for δ = ½ and a largest output t²/μ² of 1/100.",
		Counterexample: balancedProblem,
	},
}

var canonicalPrintedClaim = &Claim{
	ID:           "scaling.canonical.printed",
	Statement:    "the hypotheses of Theorem 1 give a canonical scaling",
	Source:       "paper A, Theorem 1 and Corollary 10",
	Hypotheses:   []Hypothesis{depthHypothesis, movingHypothesis, nondegenerateHypothesis, theoremHypothesis, boxHypothesis},
	Values:       []string{"chi", "surplus"},
	NeedsProblem: true,
	Run:          checkCanonicalPrinted,
	Erratum: &Erratum{
		Printed: "If the next layer's ‖ΔW‖² is χ < 1 times a layer's largest t², and each layer's largest t² is below its B², a canonical scaling exists.",
		Correction: "The theorem bounds the largest t² of a layer, but every neuron must hold more than it passes on, so the smallest matters. " +
			"The exact condition is balance; for two layers, each hidden t² must exceed the squared norm of that neuron's outgoing ΔW. " +
			"The counterexample meets every hypothesis, with ε = ½ and δ → 0, and is not balanced. " +
			"The theorem's ε_φ is garbled in our copy, and is restored from Corollary 10.",
		Counterexample: unbalancedProblem,
	},
}

var normPrintedClaim = &Claim{
	ID:           "scaling.norm.printed",
	Statement:    "with Theorem 1's ν, the least ‖Ψ‖² that the gradient condition allows is at most H(1−ε_ψ)/ε_ψ",
	Source:       "paper A, Theorems 1 and 2",
	Hypotheses:   []Hypothesis{depthHypothesis, movingHypothesis, nondegenerateHypothesis, theoremHypothesis},
	Values:       []string{"norm", "printed", "correct"},
	NeedsProblem: true,
	Run:          checkNormPrinted,
	Erratum: &Erratum{
		Printed: "The canonical scaling with the theorem's ν has ‖Ψ‖² ≤ H(1−ε_ψ)/ε_ψ.",
		Correction: "That ν puts the largest t²/μ² at T/B² = (1−ε_ψ)/(1−χ), and not at 1−ε_ψ. So the bound is HT/(B² − T), where T is the last layer's largest t². " +
			"Theorem 11 states this bound; Theorem 2 carries the wrong one. The counterexample has ε = χ = ½.",
		Counterexample: neuronProblem,
	},
}

var phiPrintedClaim = &Claim{
	ID:           "scaling.phi.printed",
	Statement:    "with Theorem 1's ν, some scaling meets the gradient condition and keeps ‖Φ‖ finite",
	Source:       "paper A, Theorem 1",
	Hypotheses:   []Hypothesis{depthHypothesis, movingHypothesis, nondegenerateHypothesis, theoremHypothesis, balanceHypothesis, boxHypothesis},
	Values:       []string{"argument", "radius"},
	NeedsProblem: true,
	Run:          checkPhiPrinted,
	Erratum: &Erratum{
		Printed: "The canonical scaling with the theorem's ν has ‖Φ(x)‖² ≤ H σ̄((1−ε)√ρ) for every x.",
		Correction: "The gradient condition forces μ² ≥ 4/ν at the outputs, and this ν stays bounded as the step shrinks. " +
			"In the counterexample, with ε = ½, every scaling with that ν puts the argument of σ past its radius, so ‖Φ‖ is infinite. " +
			"A larger ν mends it for every small enough balanced step: take the one at which the largest output t²/μ² is ½.",
		Counterexample: slowBalancedProblem,
	},
}

var stationaryPrintedClaim = &Claim{
	ID:           "scaling.stationary.printed",
	Statement:    "a paper step is a stationary point of λ‖Ψ‖² plus the true risk, as a minimiser must be",
	Source:       "paper A, the argument before Definition 2",
	Hypotheses:   stationaryClaim.Hypotheses,
	Values:       stationaryClaim.Values,
	NeedsProblem: true,
	Run:          func(p *Pass) error { return checkStationary(p, false) },
	Erratum: &Erratum{
		Printed: "Under a canonical scaling, with λ = 1/(ην), the gradient-descent step minimises λ‖Ψ‖² plus the risk.",
		Correction: "Gradient descent uses the risk's gradient before the step, and a minimiser needs it after the step. " +
			"The step is stationary for the linearised risk. For the true risk the residual is ∇R(after) − ∇R(before), under every canonical scaling.",
		Counterexample: balancedProblem,
	},
}

func checkUniformPrinted(p *Pass) error {
	m, err := p.work.model()
	if err != nil {
		return err
	}
	// The corrected T is never smaller, so its balance follows.
	c, printed := p.calc(), m.PrintedUniform()
	if !p.uniformlyBalanced(m, printed) {
		return nil
	}
	w := p.witnessAt(m, printed.Flow, c.Frac(1, 100))
	if w == nil {
		return nil
	}
	w.checkGradient(p)
	p.reportNumber("printed", w.ratioError(c))
	if w = p.witnessAt(m, m.Uniform().Flow, c.Frac(1, 100)); w != nil {
		p.reportNumber("correct", w.ratioError(c))
	}
	p.Describe("the printed t² gives the gradient condition on this network")
	return nil
}

// ratioError returns the largest distance of ∇‖Ψ‖²/(ν·step) from 1, over the
// entries that move.
func (w *witness) ratioError(c calc.Prec) *exact.Ball {
	most := new(exact.Ball)
	target, _ := w.target()
	eachEntry("", w.gradient, target, func(_ Place, l, r *exact.Ball) {
		if r.Sign() != 0 {
			most = c.Max(most, calc.Abs(c.Sub(c.Quo(l, r), calc.Int(1))))
		}
	})
	return most
}

// theoremOne returns Theorem 1's quantities if its hypotheses are proved and the
// step is nondegenerate. Otherwise it tells the pass why, and returns nil.
func (p *Pass) theoremOne() (*rkbs.Model, *rkbs.TheoremOne, error) {
	if n := len(p.work.problem.Layers); n > 2 {
		p.NotApplicable(depthHypothesis.Name, "the network has %d layers; use one with at most two, or see scaling.canonical", n)
		return nil, nil, nil
	}
	m, err := p.work.model()
	if err != nil {
		return nil, nil, err
	}
	box, err := p.work.box()
	if err != nil {
		return nil, nil, err
	}
	t := m.TheoremOne(box)
	if !p.moving(t.First) || !p.moving(t.T) {
		return nil, nil, nil
	}
	if m.Degenerate() {
		p.NotApplicable(nondegenerateHypothesis.Name, "a bias, or all of a hidden neuron's outgoing weights, do not move; give each layer a bias, and remove dead neurons")
		return nil, nil, nil
	} else if !m.Nondegenerate() {
		p.Undecided("cannot tell whether the step is degenerate")
		return nil, nil, nil
	}
	direction := "lower"
	if p.work.problem.Step.Kind == network.PaperStep {
		direction = "raise"
	}
	const smaller = "take a smaller step"
	if !p.theoremNeeds("χ", t.Chi, calc.Int(1), direction+" the first layer's α") || !p.theoremNeeds("the last layer's largest t²", t.T, t.B2, smaller) {
		return nil, nil, nil
	}
	if len(m.Layers) == 1 {
		return m, t, nil
	}
	need, allowed := t.FirstLayer()
	if !p.theoremNeeds("0, against the theorem's σ̄(ζ_0),", calc.Int(0), allowed, "take a smaller step that moves at least two weights into each output") {
		return nil, nil, nil
	}
	a := m.Layers[0].Activation
	sigma, err := a.SigmaMax(need, p.prec)
	if rho := a.MinRadius(p.prec); errors.Is(err, series.ErrRadius) {
		if p.theoremNeeds("the level that layer 0 needs", need, p.calc().Sqr(&rho), smaller) {
			p.Undecided("the level that layer 0 needs, %s, is not known well enough", need.Text(6))
		}
		return nil, nil, nil
	} else if err != nil {
		return nil, nil, err
	}
	if p.patient && sigma.Overlaps(allowed) && sigma.Accuracy() < int64(p.prec)/2 {
		return nil, nil, errors.New("σ̄ is known only to 1%, too little to decide Theorem 1's hypothesis on layer 0; change the step by a few percent")
	}
	if !p.theoremNeeds("σ̄ at the level that layer 0 needs", &sigma, allowed, smaller) {
		return nil, nil, nil
	}
	return m, t, nil
}

// theoremNeeds reports whether value < limit, a hypothesis of Theorem 1, is proved,
// and tells the pass if it is not.
func (p *Pass) theoremNeeds(what string, value, limit *exact.Ball, advice string) bool {
	switch {
	case value.Less(limit):
		return true
	case limit.LessEq(value):
		p.NotApplicable(theoremHypothesis.Name, "%s is not below its limit: %s ≥ %s; %s", what, value.Text(6), limit.Text(6), advice)
	default:
		p.Undecided("cannot tell whether %s is below its limit: %s against %s", what, value.Text(6), limit.Text(6))
	}
	return false
}

func checkCanonicalPrinted(p *Pass) error {
	m, t, err := p.theoremOne()
	if t == nil {
		return err
	}
	balance := m.Balance()
	p.reportNumber("chi", t.Chi)
	p.reportRows("surplus", balance.Surplus)
	p.plotSurplus(balance.Surplus)
	if b := balance.Breach(); b != nil {
		p.Less(At("0 and the surplus of neuron %d, which a canonical scaling needs positive", b.Neuron), &b.Value, &b.Limit)
		return nil
	}
	w := p.balancedWitness(m, balance)
	if w == nil {
		return nil
	}
	p.Describe("the hypotheses hold, and this step has a canonical scaling")
	return w.checkCanonical(p)
}

func checkNormPrinted(p *Pass) error {
	m, t, err := p.theoremOne()
	if t == nil {
		return err
	}
	// The gradient condition gives ‖Ψ_i‖² = θ(κ⁻¹(νT_i/4)), which grows with T_i.
	c, outputs := p.calc(), m.Outputs()
	w := p.witness(outputs, outputs.Balance().Flow(), t.Nu)
	if w == nil {
		return nil
	}
	norm := w.psi.Total(p.prec)
	printed := c.Quo(c.Mul(calc.Int(int64(p.work.problem.Outputs())), t.Shortfall), c.Sub(calc.Int(1), t.Shortfall))
	p.reportNumber("norm", norm)
	p.reportNumber("printed", printed)
	p.reportNumber("correct", p.normBound(t.T, t.B2))
	p.LessEq(At("the least ‖Ψ‖² and H(1−ε_ψ)/ε_ψ"), norm, printed)
	p.Describe("the least ‖Ψ‖² is within the printed bound on this network")
	return nil
}

func checkPhiPrinted(p *Pass) error {
	m, t, err := p.theoremOne()
	if t == nil {
		return err
	}
	r := p.work.run()
	var worst *rkbs.Breach
	err = network.Sweep(r, func(b network.Block) (*rkbs.Breach, error) { return t.LeastArgument(r.Trace(b)), nil },
		func(b network.Block, found *rkbs.Breach) {
			if found != nil {
				found.Row += b.From
			}
			worst = worst.Or(found)
		})
	if err != nil {
		return err
	}
	if worst != nil {
		p.reportNumber("argument", &worst.Value)
		p.reportNumber("radius", &worst.Limit)
		p.Less(At("the least argument of σ, and its radius, on row %d, output %d", worst.Row, worst.Neuron), &worst.Value, &worst.Limit)
		if !worst.Value.Less(&worst.Limit) {
			return nil
		}
	}
	// Nothing is refuted. To hold, the statement needs a witness.
	balance := m.Balance()
	if !p.balanced(m, balance) {
		return nil
	}
	box, err := p.work.box()
	w := p.witness(m, balance.Flow(), t.Nu)
	if w == nil || err != nil {
		return err
	}
	w.checkGradient(p)
	p.Describe("a witness with the theorem's ν keeps ‖Φ‖ finite on the box")
	if b := w.boxBreach(p, box); b != nil {
		p.NotApplicable(boxHypothesis.Name, "no row refutes the statement, but no witness proves it: in layer %d, neuron %d the bound on σ's argument is %s and the limit is %s; "+
			"use scaling.canonical, whose ν is larger", b.Layer, b.Neuron, b.Value.Text(6), b.Limit.Text(6))
	}
	return nil
}
