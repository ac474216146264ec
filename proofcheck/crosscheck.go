package proofcheck

import (
	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/crosscheck"
	"github.com/rkbsverify/rkbsverify/internal/network"
)

// secondOpinionGuard is how many more bits than the pass the second opinion
// gets. Its error estimate is coarser than a ball's radius.
const secondOpinionGuard = 64

// crossCheck is what Options.CrossCheck adds. It tests this program, not the
// papers, so it is not in the catalogue.
var crossCheck = &Claim{
	ID:           "cross-check",
	Statement:    "Independent floating-point arithmetic gives the same f and f_Δ",
	NeedsProblem: true,
	Run:          checkSecondOpinion,
}

// checkSecondOpinion compares with the second opinion widened by its estimated
// error. Where it loses digits to cancellation, the comparison is open and the
// precision rises; only a gap beyond both errors fails.
func checkSecondOpinion(p *Pass) error {
	r := p.work.run()
	m, err := r.Moved()
	if err != nil {
		return err
	}
	f, delta, err := crosscheck.Outputs(p.ctx, p.work.problem, p.prec+secondOpinionGuard)
	if err != nil {
		return err
	}
	p.Describe("bigfloat gives the same f and f_Δ on %s × %s", count(r.X.Rows, "row"), count(r.Outputs(), "output"))
	return network.Sweep(r, func(b network.Block) (*change, error) { return p.work.change(m, b) }, func(b network.Block, c *change) {
		for row := range c.delta.Rows {
			n := b.From + row
			for i := range c.delta.Cols {
				terms := func() *exact.Ball { return c.sizes().At(row, i) }
				p.EqualSum(At("f and bigfloat's on row %d, output %d", n, i), c.trace.Output().At(row, i), f[n][i].Ball(), terms)
				p.EqualSum(At("f_Δ and bigfloat's on row %d, output %d", n, i), c.delta.At(row, i), delta[n][i].Ball(), c.terms(row, i))
			}
		}
	})
}
