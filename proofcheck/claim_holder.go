package proofcheck

import (
	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/network"
)

var holderClaim = &Claim{
	ID:        "holder",
	Statement: "Hölder's inequality: ‖f_Δ(x)‖₂ ≤ ‖Φ(x)‖ ‖Ψ‖ on every row",
	Source:    "paper A, §6.2 and Appendix C.3",
	// For smooth activations, finite norms put the step inside the radius. A
	// ReLU's norms know nothing of its kink.
	Hypotheses:   []Hypothesis{psiHypothesis, phiHypothesis, radiusHypothesis},
	NeedsProblem: true,
	Run:          checkHolder,
}

func checkHolder(p *Pass) error {
	s, err := p.scaled()
	if s == nil {
		return err
	}
	psi := s.psi(p)
	if psi == nil {
		return nil
	}
	phi, err := s.phi(p)
	if phi == nil {
		return err
	}
	r, c := p.work.run(), p.calc()
	m, err := r.Moved()
	if err != nil {
		return err
	}
	var stops radiusStops
	psi2 := psi.Total(p.prec)
	err = network.Sweep(r, func(b network.Block) (bothRoutes, error) { return p.work.bothRoutes(m, b) }, func(b network.Block, both bothRoutes) {
		for row, stop := range both.expansion.Stops {
			if stop != nil {
				stops.add(b.From+row, stop)
				continue
			}
			terms := func() *exact.Ball { return c.Add(c.Norm(both.sizes().Row(row)), c.Norm(both.after.Row(row))) }
			p.lessEqSum(At("‖f_Δ‖ and ‖Φ‖‖Ψ‖ on row %d", b.From+row),
				c.Norm(both.delta.Row(row)), c.Root(c.Mul(c.Sum(phi.output[b.From+row]), psi2)), terms)
		}
	})
	if err != nil {
		return err
	}
	p.Describe("%s under %s, with ‖Ψ‖ = %s", count(r.X.Rows, "row"), s.source(), c.Root(psi2).Text(6))
	return stops.judge(p, m)
}
