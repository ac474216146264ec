package claims

import (
	"sync"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/network"
	"github.com/rkbsverify/rkbsverify/internal/paper/check"
	"github.com/rkbsverify/rkbsverify/internal/paper/rkbs"
	"github.com/rkbsverify/rkbsverify/internal/phrase"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
)

var holderClaim = &Claim{
	ID:        "holder",
	Statement: "Hölder's inequality: ‖f_Δ(x)‖₂ ≤ ‖Φ(x)‖ ‖Ψ‖ on every row",
	Source:    "paper A, §6.2 and Appendix C.3",
	// For smooth activations, finite norms put the step inside the radius. A
	// ReLU's norms know nothing of its kink.
	Hypotheses: []Hypothesis{psiHypothesis, phiHypothesis, radiusHypothesis},
	check: func(p *pass) {
		s, c, m := p.scaled(), p.calc(), p.move()
		psi2 := s.psi(p).Total(p.Prec)
		phi2, diverges := p.sweepPhi(s.roughPhi, func(network.Block, phiBlock) {})
		s.needFinitePhi(p, diverges)
		bound := func(c calc.Prec, phi2 []exact.Ball) *exact.Ball { return c.Root(c.Mul(c.Sum(phi2), psi2)) }
		var stops rkbs.Stops
		var screen check.Screen
		sweep(p, func(b network.Block) (bothRoutes, error) { return p.roughRoutes(m, b) }, func(b network.Block, both bothRoutes) {
			stops.Add(b, both.expansion)
			fine := sync.OnceValue(func() *exact.Matrix { return s.outputNorms(p, b) })
			sizes := sync.OnceValue(func() []exact.Ball { return must(p.change(m, b)).rowSizes(c) }) // the screen must not keep every block
			for row := range both.expansion.Converged {
				x, change := b.From+row, c.Norm(both.delta.Row(row))
				screen.Less(change, bound(roughBits, phi2[x]), func() {
					p.LessEqSum(place("‖f_Δ‖ and ‖Φ‖‖Ψ‖ on row %d", x), change, bound(c, fine().Row(row)), func() *exact.Ball { return &sizes()[row] })
				})
			}
		})
		screen.Close()
		p.Describe("%s under %s, with ‖Ψ‖ = %s", phrase.Count(p.Run.X.Rows, "row"), s.source(), c.Root(psi2).Text(6))
		p.needRadius(stops)
	},
}

var holderPrintedClaim = &Claim{
	ID:         "holder.printed",
	Statement:  "The length of the change is the Frobenius product of the feature maps: ‖f_Δ(x)‖₂ = ⟨Φ(x), Ψ⟩_F on every row",
	Source:     "paper A, appendix C.3",
	Hypotheses: []Hypothesis{radiusHypothesis},
	Values:     []string{"f_delta"},
	Erratum: &Erratum{
		Printed:        "‖f_Δ‖₂ = ⟨Φ,Ψ⟩_F",
		Correction:     "⟨Φ,Ψ⟩_F is the sum of the entries of f_Δ; only Hölder's inequality ‖f_Δ‖₂ ≤ ‖Φ‖ ‖Ψ‖ holds",
		Harmless:       true,
		Counterexample: &Counterexample{file: "balanced.json"},
	},
	check: func(p *pass) {
		c := p.calc()
		var delta [][]exact.Ball
		stops := p.sweepRoutes(func(b network.Block, both bothRoutes) {
			delta = append(delta, matrixRows(both.delta)...)
			for row := range both.expansion.Converged {
				p.EqualSum(place("‖f_Δ‖₂ and ⟨Φ,Ψ⟩_F on row %d", b.From+row), c.Norm(both.delta.Row(row)), c.Sum(both.expansion.Inner().Row(row)),
					func() *exact.Ball { return c.Sum(both.sizes().Row(row)) })
			}
		})
		p.reportRows("f_delta", delta)
		p.Describe("the entries of f_Δ happen to add up to its length on %s", phrase.Count(p.Run.X.Rows, "row"))
		p.needRadius(stops)
	},
}
