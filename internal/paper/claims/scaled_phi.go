package claims

import (
	"fmt"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/network"
	"github.com/rkbsverify/rkbsverify/internal/paper/rkbs"
)

// A phiBlock is the norms of Φ on a block of rows, or why there are none.
type phiBlock struct {
	trace  *network.Trace
	norms  *rkbs.Phi
	breach *rkbs.Breach
}

// phi returns the norms of Φ on a block.
func (s *scaled) phi(b network.Block) (phiBlock, error) {
	return s.phis.Get(s.run, b, func() (phiBlock, error) { return s.phiUnder(s.phiMap(), b) })
}

// roughPhi is phi with few bits, unless all are at hand or few do not prove the norms finite.
func (s *scaled) roughPhi(b network.Block) (phiBlock, error) {
	if !s.phis.Has(b) {
		if out, err := s.phiUnder(s.roughPhiMap(), b); err == nil && out.breach == nil {
			return out, nil
		}
	}
	return s.phi(b)
}

func (s *scaled) phiUnder(phi *rkbs.PhiMap, b network.Block) (out phiBlock, err error) {
	out.trace = s.run.Trace(b)
	if out.norms, out.breach, err = phi.Norms(s.run.Context, 1, out.trace); out.breach != nil {
		out.breach.Row += b.From
	}
	return out, err
}

// sweepPhi returns ‖Φ_i(x)‖² from phi for each row and output, or the worst neuron that has no norm.
// It shows visit all layers of each block that has norms.
func (p *pass) sweepPhi(phi func(network.Block) (phiBlock, error), visit func(network.Block, phiBlock)) (norms [][]exact.Ball, worst *rkbs.Breach) {
	sweep(p, phi, func(b network.Block, block phiBlock) {
		if worst = worst.Or(block.breach); block.breach == nil {
			visit(b, block)
			norms = append(norms, matrixRows(block.norms.Norm[len(block.norms.Norm)-1])...)
		}
	})
	return norms, worst
}

// needFinitePhi stops the pass if there is a neuron b whose series for ‖Φ‖² is not proved to converge.
func (s *scaled) needFinitePhi(p *pass, b *rkbs.Breach) {
	if b == nil {
		return
	}
	where := fmt.Sprintf("under %s, row %d, layer %d, neuron %d has σ's argument %s and the radius is %s",
		s.source(), b.Row, b.Layer, b.Neuron, b.Value.Text(6), b.Limit.Text(6))
	if b.Proved {
		p.stopNotApplicable(phiHypothesis, "%s; lower that mu2, or leave the scaling out to have one chosen", where)
	}
	p.stopUndecided("cannot tell whether ‖Φ‖ is finite: %s", where)
}

// outputNorms returns ‖Φ_i(x)‖² for each row of a block and each output, if they are proved finite.
func (s *scaled) outputNorms(p *pass, b network.Block) *exact.Matrix {
	block := must(s.phi(b))
	s.needFinitePhi(p, block.breach)
	return block.norms.Norm[len(block.norms.Norm)-1]
}
