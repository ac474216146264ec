package proofcheck

import (
	"fmt"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/calc"
	"github.com/rkbsverify/rkbsverify/internal/rkbs"
)

var kernelClaim = &Claim{
	ID:           "kernel",
	Statement:    "The kernels K on rows and L on steps are symmetric and positive semidefinite",
	Source:       "paper A, appendix C.1",
	Hypotheses:   []Hypothesis{phiHypothesis},
	Values:       []string{"gram", "witness"},
	NeedsProblem: true,
	Run:          checkKernel,
}

var rademacherClaim = &Claim{
	ID:           "rademacher",
	Statement:    "The exact Rademacher complexity of the ball of radius R = ‖Ψ‖ is at most R √(H σ̄(ζ)/N)",
	Source:       "paper A, Theorem 11",
	Hypotheses:   []Hypothesis{lemma1Hypothesis, psiHypothesis, phiHypothesis},
	Values:       []string{"complexity", "bound"},
	NeedsProblem: true,
	Run:          checkRademacher,
}

const (
	kernelRows     = 16
	kernelOutputs  = 48
	kernelOrder    = 192 // the most rows × outputs in one matrix; the work grows with its cube
	rademacherRows = 12
)

func checkKernel(p *Pass) error {
	s, err := p.scaled()
	if s == nil {
		return err
	}
	head, err := s.headOf(p, kernelRows)
	if head == nil {
		return err
	}
	kernel, err := head.kernel()
	if err != nil {
		return err
	}
	gram, err := head.gram()
	if err != nil {
		return err
	}
	p.reportRows("gram", matrixRows(gram))
	norms := head.phi.Norm[len(head.phi.Norm)-1]
	if err := p.gramMatrix("Σ K_ii", gram, func(r int) *exact.Ball { return p.calc().Sum(norms.Row(r)) }); err != nil {
		return err
	}
	outputs := min(norms.Cols, kernelOutputs)
	rows := min(gram.Rows, kernelOrder/outputs)
	full, err := kernel.Full(p.ctx, outputs, rows)
	if err != nil {
		return err
	}
	if err := p.gramMatrix("K", full, func(r int) *exact.Ball { return norms.At(r%rows, r/rows) }); err != nil {
		return err
	}
	steps, err := checkStepKernel(p, s, outputs)
	p.Describe("K on %d of %d rows and L on %s, for %d of %d outputs, under %s", rows, p.work.problem.X.Rows, steps, outputs, norms.Cols, s.source())
	return err
}

// checkStepKernel checks L on the step, on −½ times it, and on two copies with
// other signs. It says which steps those were.
func checkStepKernel(p *Pass, s *scaled, outputs int) (string, error) {
	m, which := s.model, "4 steps"
	if _, breach := m.Psi(s.scaling); breach != nil {
		times, err := s.multiple()
		if err != nil {
			return "", err
		}
		m, which = m.Times(times), fmt.Sprintf("4 steps of up to %s times this one's size", times.Text(2))
	}
	steps := []*rkbs.Model{m, m.Times(p.calc().Frac(-1, 2)), m.Flipped(1), m.Flipped(2)}
	var norms [][]exact.Ball
	for _, step := range steps {
		psi, breach := step.Psi(s.scaling)
		if breach != nil {
			p.Undecided("cannot tell whether ‖Ψ‖ is finite on %s", which)
			return which, nil
		}
		norms = append(norms, psi.Norm[len(psi.Norm)-1])
	}
	l, err := rkbs.StepKernel(p.ctx, steps, s.scaling, outputs)
	if err != nil {
		return "", err
	}
	return which, p.gramMatrix("L", l, func(r int) *exact.Ball { return &norms[r%len(steps)][r/len(steps)] })
}

// gramMatrix claims that a is symmetric and positive semidefinite, with the
// squared norms on its diagonal.
func (p *Pass) gramMatrix(name string, a *exact.Matrix, norm func(r int) *exact.Ball) error {
	const rough = calc.Prec(64)
	diagonal, unit := make([]exact.Ball, a.Rows), make([]exact.Ball, a.Rows)
	for r := range diagonal {
		diagonal[r] = *a.At(r, r)
	}
	largest := p.largest(diagonal)
	for r := range unit { // unit² is at most the diagonal entry or, if that may be 0, the largest
		if unit[r].AbsLower(&diagonal[r]).IsZero() {
			unit[r] = *largest
		}
		unit[r].AbsLower(rough.Sqrt(&unit[r]))
	}
	onDiagonal, mirrored := name+" at (%d, %[1]d), against the squared norm", name+" at (%d, %d), against its mirror image"
	for r := range a.Rows {
		p.EqualSum(At(onDiagonal, r), a.At(r, r), norm(r), func() *exact.Ball { return rough.Sqr(&unit[r]) })
		for s := range r {
			p.EqualSum(At(mirrored, r, s), a.At(r, s), a.At(s, r), func() *exact.Ball { return rough.Mul(&unit[r], &unit[s]) })
		}
	}
	if largest.IsZero() {
		p.Undecided("cannot tell whether the diagonal of %s is 0", name)
		return nil
	}
	tolerance := new(exact.Ball).AbsLower(&p.tolerance)
	switch d, err := rkbs.Semidefinite(p.ctx, a, unit, tolerance, p.prec); {
	case err != nil:
		return err
	case d.Deficit != nil && d.Deficit.Less(tolerance):
		p.Less(At("a share of its diagonal that makes "+name+" semidefinite"), d.Deficit, tolerance)
	case d.Form != nil && d.Form.Sign() < 0:
		if p.failed == nil {
			p.Report(Value{Name: "witness", Rank: 1, Rows: [][]exact.Ball{d.Witness}})
		}
		p.LessEq(At("the quadratic form of "+name+" at the vector in the value witness"), new(exact.Ball), d.Form)
	default:
		p.Undecided("cannot tell whether %s is positive semidefinite", name)
	}
	return nil
}

// largest returns an exact size to measure those entries of x against that cancel
// to 0: at most the largest entry. If all are exactly 0, or much more precision
// has shown none to be anything else, it is 1. Until then it is 0.
func (p *Pass) largest(x []exact.Ball) *exact.Ball {
	most, allZero := new(exact.Ball), true
	for i := range x {
		if size := new(exact.Ball).AbsLower(&x[i]); most.Less(size) {
			most = size
		}
		allZero = allZero && x[i].IsZero()
	}
	if most.IsZero() && (allZero || p.patient) {
		return calc.Int(1)
	}
	return most
}

func matrixRows(m *exact.Matrix) [][]exact.Ball {
	rows := make([][]exact.Ball, m.Rows)
	for r := range rows {
		rows[r] = m.Row(r)
	}
	return rows
}

func checkRademacher(p *Pass) error {
	s, err := p.scaled()
	if s == nil || !s.lemma1(p) {
		return err
	}
	psi := s.psi(p)
	if psi == nil {
		return nil
	}
	head, err := s.headOf(p, rademacherRows)
	if head == nil {
		return err
	}
	gram, err := head.gram()
	if err != nil {
		return err
	}
	gram = corner(gram, rademacherRows, rademacherRows)
	c, sigma := p.calc(), s.box[len(s.box)-1].SigmaMax
	bound := func(sigma *exact.Ball) *exact.Ball {
		return c.Sqrt(c.Mul(sigma, c.Frac(int64(head.trace.Output().Cols), int64(gram.Rows))))
	}
	// R is a factor of both sides. Leaving it out keeps the check alive when it is 0.
	complexity, limit := rkbs.Rademacher(gram, p.prec), bound(sigma)
	coarse := sigma.Accuracy() < int64(p.prec)/2
	if coarse && complexity.Overlaps(limit) && complexity.HasDigits(6) {
		p.giveUp("σ̄ is known only to 1%%, which is too little to compare %s with %s; lower the last layer's mu2 by 1%%", complexity.Text(6), limit.Text(6))
	} else {
		p.LessEq(At("the complexity over R"), complexity, limit)
	}
	if coarse {
		limit = bound(new(exact.Ball).Upper(sigma, 2*p.prec))
	}
	radius := p.calc().Root(psi.Total(p.prec))
	p.reportNumber("complexity", c.Mul(radius, complexity))
	p.reportNumber("bound", c.Mul(radius, limit))
	p.Describe("all %d choices of signs on %d of %d rows, under %s", 1<<gram.Rows, gram.Rows, p.work.problem.X.Rows, s.source())
	return nil
}
