package claims

import (
	"slices"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/paper/rkbs"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
	"github.com/rkbsverify/rkbsverify/internal/run/parallel"
)

var tradeoffClaim = &Claim{
	ID:         "scaling.tradeoff",
	Statement:  "with the step rescaled to r = √T/B = 1/10, …, 9/10 and the scaling of scaling.lambda, 4ηλ/B² = 4/(νB²) is (1 − r²)²",
	Source:     "paper A, Figure 2",
	Hypotheses: []Hypothesis{uniformHypothesis, movingHypothesis, leastRadiusHypothesis},
	Values:     []string{"tradeoff"},
	check: func(p *pass) {
		m := p.model()
		c, f := p.calc(), m.Uniform()
		p.needUniformBalance(m, f)
		p.needMove(f.Top())
		b2 := m.StepBound(p.box(), c.Frac(1, 2))
		toBound := c.Sqrt(c.Quo(b2, f.Top())) // T grows with the square of the step
		ratio := func(n int) *exact.Ball { return c.Frac(int64(n+1), 10) }
		curve, breaches := make([]exact.Ball, 9), make([]*rkbs.Breach, 9)
		stopOn(parallel.Each(p.Ctx, p.Jobs, len(curve), func(n int) error {
			rescaled := m.Times(c.Mul(ratio(n), toBound))
			flow := rescaled.Uniform()
			var scaling rkbs.Scaling
			if scaling, breaches[n] = flow.Scaling(flow.Nu(c.Quo(flow.Top(), b2))); breaches[n] != nil {
				return nil
			}
			var step []exact.Ball
			for _, l := range rescaled.Layers {
				step = slices.Concat(step, l.DW.Stored().Data, l.DB)
			}
			// If ∇‖Ψ‖² = ν·step, the derivative along the step is ν‖step‖².
			nu := c.Quo(rescaled.PsiAlong(scaling, step), c.Dot(step, step))
			curve[n] = *c.Quo(calc.Int(4), c.Mul(nu, b2))
			return nil
		}))
		for n, b := range breaches {
			if b != nil {
				p.stopAtBreach(place("T/μ² of layer %d, neuron %d at r = %d/10", b.Layer, b.Neuron, n+1), b)
			}
			p.Equal(place("4/(νB²) and (1 − r²)² at r = %d/10", n+1), &curve[n], c.Sqr(c.Sub(calc.Int(1), c.Sqr(ratio(n)))))
		}
		p.reportList("tradeoff", curve)
		p.Describe("at 9 sizes of the step, with ν from the derivative of ‖Ψ‖² along it; the step itself has r = %s", c.Quo(calc.Int(1), toBound).Text(6))
	},
}
