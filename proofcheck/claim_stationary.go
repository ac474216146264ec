package proofcheck

import (
	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/calc"
	"github.com/rkbsverify/rkbsverify/internal/network"
)

var paperStepHypothesis = Hypothesis{"paper-step", "the step is −η times the gradient of the summed loss in W and b"}

var stationaryClaim = &Claim{
	ID:           "scaling.stationary",
	Statement:    "with λ = 1/(ην), a paper step is a stationary point of λ‖Ψ‖² plus the linearised risk",
	Source:       "paper A, the argument before Definition 2, corrected",
	Hypotheses:   []Hypothesis{paperStepHypothesis, balanceHypothesis, movingHypothesis},
	Values:       []string{"residual"},
	NeedsProblem: true,
	Run:          func(p *Pass) error { return checkStationary(p, true) },
}

// checkStationary claims −λ∇‖Ψ‖² = ∇R under the canonical witness. The gradient of
// the linearised risk is ∇R before the step, and that of the true risk ∇R after it.
func checkStationary(p *Pass, linearised bool) error {
	r, c := p.work.run(), p.calc()
	if r.Step.Kind != network.PaperStep {
		p.NotApplicable(paperStepHypothesis.Name, `the step's kind is %q; use --step paper without --after or, in a problem file, the step {"lr": …}`, r.Step.Kind)
		return nil
	}
	m, err := p.work.model()
	if err != nil {
		return err
	}
	w := p.balancedWitness(m, m.Balance())
	if w == nil {
		return nil
	}
	before, err := r.Gradient()
	if err != nil {
		return err
	}
	after, err := gradientAfter(r)
	if err != nil {
		return err
	}
	lambda := c.Quo(calc.Int(1), c.Mul(c.Number(r.Step.Rate), w.nu))
	var pull []*network.Affine
	for _, g := range w.gradient {
		pull = append(pull, g.Scaled(calc.Neg(lambda), calc.Neg(lambda)))
	}
	risk := paperGradient(r, after)
	residual := p.largestGap(pull, risk)
	p.reportNumber("residual", residual)
	if linearised {
		risk = paperGradient(r, before.Layers)
	}
	_, size := w.target()
	eachEntry("−λ∇‖Ψ‖² and the risk's gradient", pull, risk, func(at Place, left, right *exact.Ball) {
		p.EqualSum(at, left, right, func() *exact.Ball { return c.Mul(lambda, size) })
	})
	p.Describe("stationary with λ = %s; for the true risk the residual's largest entry is %s", lambda.Text(6), residual.Text(6))
	return nil
}

// gradientAfter returns the gradient of the summed loss after the step.
func gradientAfter(r *network.Run) ([]*network.Affine, error) {
	move, err := r.Moved()
	if err != nil {
		return nil, err
	}
	g, err := r.GradientOf(move.After, func(b network.Block) *network.Trace { return move.After.Forward(r.X.Slice(b.From, b.To).Lazy(r.Prec)) })
	return g.Layers, err
}

// paperGradient turns a gradient in A = W/√H and C = αb into one in W and b.
func paperGradient(r *network.Run, gradient []*network.Affine) (out []*network.Affine) {
	c := calc.Prec(r.Prec)
	for j, l := range r.Layers {
		out = append(out, gradient[j].Scaled(c.Sqrt(c.Frac(1, int64(l.Outputs()))), c.Number(l.Alpha)))
	}
	return out
}
