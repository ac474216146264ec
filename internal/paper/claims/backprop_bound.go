package claims

import (
	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/network"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
)

var backpropBoundClaim = &Claim{
	ID:         "backprop.bound",
	Statement:  "In the last layer a paper step has Δb² ≤ (η L_E L_τ N α)² and ‖ΔW_:i‖² ≤ (η L_E L_τ N M)² inputs/H",
	Source:     "paper A, §7, corrected",
	Hypotheses: []Hypothesis{paperStepHypothesis},
	// A row's loss has a derivative of at most L_E L_τ in size in each z_i of the last layer, and z_i
	// has the derivative α in b_i and x_k/√H in W_ki, where |x_k| ≤ M. The step sums N rows.
	check: func(p *pass) {
		pull, loss := p.lastPull()
		c, last := p.calc(), len(p.Run.Layers)-1
		l, reach, m := &p.model().Layers[last], c.Mul(c.Number(p.Run.Step.Rate), pull), p.anyBox()[last].M
		bias, weights := c.Sqr(c.Mul(reach, l.Alpha)), c.Mul(c.Sqr(c.Mul(reach, m)), c.Frac(int64(l.Inputs()), int64(l.Width())))
		for i, column := range matrixRows(l.DW.Stored().Transpose()) {
			p.LessEq(place("Δb² and its bound at output %d", i), c.Sqr(&l.DB[i]), bias)
			p.LessEq(place("‖ΔW‖² and its bound at output %d", i), c.Dot(column, column), weights)
		}
		p.Describe("every output, with L_E = %s and M = %s", loss.Text(6), m.Text(6))
	},
}

var backpropBoundPrintedClaim = &Claim{
	ID:         "backprop.bound.printed",
	Statement:  "In the last layer a paper step has Δb² ≤ η (L_E L_τ N α)²",
	Source:     "paper A, §7",
	Hypotheses: []Hypothesis{paperStepHypothesis},
	Values:     []string{"step", "printed", "correct"},
	Erratum: &Erratum{
		Printed:        "Δb² ≤ η (L_E L_τ N α)² in the last layer",
		Correction:     "η², there and in the bound on t². The printed form is true for η ≤ 1",
		Harmless:       true,
		Counterexample: fastNeuronProblem,
	},
	check: func(p *pass) {
		pull, loss := p.lastPull()
		c, l, rate := p.calc(), &p.model().Layers[len(p.Run.Layers)-1], p.calc().Number(p.Run.Step.Rate)
		step, printed := c.Sqr(c.Largest(calc.AbsAll(l.DB))), c.Mul(rate, c.Sqr(c.Mul(pull, l.Alpha)))
		p.LessEq(place("the largest Δb² and its printed bound"), step, printed)
		p.reportNumber("step", step)
		p.reportSides(printed, c.Mul(rate, printed))
		p.Describe("every output, with η = %s and L_E = %s", rate.Text(6), loss.Text(6))
	},
}

// lastPull returns L_E L_τ N, and L_E, if the step is a paper step.
func (p *pass) lastPull() (pull, loss *exact.Ball) {
	p.needPaperStep()
	r := p.Run
	loss, slope := p.lossLipschitz(), r.Layers[len(r.Layers)-1].Activation.Lipschitz(p.Prec)
	return p.calc().Mul(loss, &slope, calc.Int(int64(r.X.Rows))), loss
}

// lossLipschitz returns L_E, a bound on the length of a row's ∂loss/∂f.
func (p *pass) lossLipschitz() *exact.Ball {
	r, c := p.Run, p.calc()
	most := calc.Int(1) // bounds H times each entry
	switch r.Loss {
	case network.CrossEntropy: // the difference of two probability vectors
		return c.Sqrt(calc.Int(2))
	case network.BCE: // an entry is (s − y)/H with s in (0, 1), and only a target outside [0, 1] raises the bound
		for _, y := range c.Numbers(r.Y.Data) {
			most = c.Max(most, c.Max(&y, c.Sub(calc.Int(1), &y)))
		}
	case network.MSE: // an entry is 2(f − y)/H; a Huber loss that turns linear past every |f − y| gives the same step
		most = calc.Int(4)
		sweep(p, func(b network.Block) (*exact.Ball, error) {
			return c.Largest(calc.AbsAll(network.Difference(r.Trace(b).Output().Data, r.Y.Slice(b.From, b.To).Balls(p.Prec).Data, p.Prec))), nil
		}, func(_ network.Block, miss *exact.Ball) { most = c.Max(most, c.Add(miss, miss)) })
	}
	return c.Quo(most, c.Sqrt(calc.Int(int64(r.Outputs()))))
}
