package claims

import (
	"fmt"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/network"
	"github.com/rkbsverify/rkbsverify/internal/paper/rkbs"
	"github.com/rkbsverify/rkbsverify/internal/phrase"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
)

var kernelClaim = &Claim{
	ID:         "kernel",
	Statement:  "The kernels K on rows and L on steps are symmetric and positive semidefinite",
	Source:     "paper A, appendix C.1",
	Hypotheses: []Hypothesis{phiHypothesis},
	Values:     []string{"gram", "witness"},
	check: func(p *pass) {
		s := p.scaled()
		sample := s.sampleOf(p, kernelRows)
		gram := sample.gram()
		p.reportRows("gram", matrixRows(gram))
		norms := sample.phi.Norm[len(sample.phi.Norm)-1]
		p.gramMatrix("Σ K_ii", gram, func(r int) *exact.Ball { return p.calc().Sum(norms.Row(r)) })
		stopOn(s.model.EachPlainSigma(p.Ctx, p.Jobs, sample.trace, sample.phi, func(j, r, i int, sigma *exact.Ball) {
			p.Equal(place("‖Φ‖² in fixed point and in balls on row %d, layer %d, neuron %d", r, j, i), sample.phi.Norm[j].At(r, i), sigma)
		}))
		rows, outputs := kernelShape(p.Run.Problem)
		full := must(sample.kernel().Full(p.Ctx, outputs, rows))
		p.gramMatrix("K", full, func(r int) *exact.Ball { return norms.At(r%rows, r/rows) })
		comparePlainKernel(p, s, sample, gram, full, rows)
		steps := checkStepKernel(p, s, outputs)
		p.Describe("K on %d of %d rows and L on %s, for %d of %d outputs, under %s", rows, p.Run.X.Rows, steps, outputs, norms.Cols, s.source())
	},
}

const (
	kernelRows    = 16
	kernelOutputs = 48
	kernelOrder   = 192 // the most rows × outputs in one matrix; the work grows with its cube
)

// kernelShape returns the numbers of rows and outputs on which K is checked.
func kernelShape(p *network.Problem) (rows, outputs int) {
	outputs = min(p.Outputs(), kernelOutputs)
	return min(p.X.Rows, kernelRows, kernelOrder/outputs), outputs
}

// comparePlainKernel claims that the entries for the first and the last of the rows are those
// of the plain recursion. It needs no vectors, so it serves where kernel.features cannot.
func comparePlainKernel(p *pass, s *scaled, sample *sample, gram, full *exact.Matrix, rows int) {
	c, outputs, y := p.calc(), full.Rows/rows, rows-1
	plain := must(s.model.PlainKernel(p.Ctx, p.Jobs, s.scaling, sample.trace, 0, y, outputs))
	size := func(a *exact.Matrix, r, s int) func() *exact.Ball {
		return func() *exact.Ball { return p.largest([]exact.Ball{*c.Root(c.Mul(a.At(r, r), a.At(s, s)))}) }
	}
	trace := new(exact.Ball)
	for i := range outputs {
		trace = c.Add(trace, plain.At(i, i))
		for i2 := range outputs {
			r, s := i*rows, i2*rows+y
			p.EqualSum(place("K for outputs %d and %d on rows 0 and %d, against the plain recursion", i, i2, y), full.At(r, s), plain.At(i, i2), size(full, r, s))
		}
	}
	if outputs == p.Run.Outputs() {
		p.EqualSum(place("Σ K_ii on rows 0 and %d, against the plain recursion", y), gram.At(0, y), trace, size(gram, 0, y))
	}
}

// kernelSteps are the steps on which L is checked: the problem's, two copies with other
// signs, and −½ times it.
type kernelSteps struct {
	models []*rkbs.Model
	norms  [][]exact.Ball // ‖Ψ_i‖², by step and output
	size   string         // says so if they are smaller than the problem's
}

func (s *scaled) kernelSteps(p *pass) *kernelSteps {
	m, steps := s.model, new(kernelSteps)
	if _, breach := m.Psi(s.scaling); breach != nil {
		times := s.multiple()
		m, steps.size = m.Times(times), fmt.Sprintf(" of up to %s times this one's size", times.Text(2))
	}
	steps.models = []*rkbs.Model{m, m.Flipped(1), m.Flipped(2), m.Times(p.calc().Frac(-1, 2))}
	for _, step := range steps.models {
		psi, breach := step.Psi(s.scaling)
		if breach != nil {
			p.stopUndecided("cannot tell whether ‖Ψ‖ is finite on steps%s", steps.size)
		}
		steps.norms = append(steps.norms, psi.Norm[len(psi.Norm)-1])
	}
	return steps
}

// checkStepKernel checks L, and says on which steps.
func checkStepKernel(p *pass, s *scaled, outputs int) string {
	steps := s.kernelSteps(p)
	l := must(rkbs.StepKernel(p.Ctx, p.Jobs, steps.models, s.scaling, outputs, nil))
	n := len(steps.models)
	p.gramMatrix("L", l, func(r int) *exact.Ball { return &steps.norms[r%n][r/n] })
	return phrase.Count(n, "step") + steps.size
}

// gramMatrix claims that a is symmetric and positive semidefinite, with the
// squared norms on its diagonal.
func (p *pass) gramMatrix(name string, a *exact.Matrix, norm func(r int) *exact.Ball) {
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
		p.EqualSum(place(onDiagonal, r), a.At(r, r), norm(r), func() *exact.Ball { return rough.Sqr(&unit[r]) })
		for s := range r {
			p.EqualSum(place(mirrored, r, s), a.At(r, s), a.At(s, r), func() *exact.Ball { return rough.Mul(&unit[r], &unit[s]) })
		}
	}
	if largest.IsZero() {
		p.Undecided("cannot tell whether the diagonal of %s is 0", name)
		return
	}
	tolerance := new(exact.Ball).AbsLower(&p.Tolerance)
	switch d := must(rkbs.Semidefinite(p.Ctx, a, unit, tolerance, p.Prec)); {
	case d.Deficit != nil && d.Deficit.Less(tolerance):
		p.Less(place("a share of its diagonal that makes "+name+" semidefinite"), d.Deficit, tolerance)
	case d.Form != nil && d.Form.Sign() < 0:
		if !p.Failed() {
			p.reportList("witness", d.Witness)
		}
		p.LessEq(place("the quadratic form of "+name+" at the vector in the value witness"), new(exact.Ball), d.Form)
	default:
		p.Undecided("cannot tell whether %s is positive semidefinite", name)
	}
}

// largest returns an exact size to measure those entries of x against that cancel
// to 0: at most the largest entry. If all are exactly 0, or much more precision
// has shown none to be anything else, it is 1. Until then it is 0.
func (p *pass) largest(x []exact.Ball) *exact.Ball {
	most, allZero := new(exact.Ball), true
	var size exact.Ball
	for i := range x {
		if most.Less(size.AbsLower(&x[i])) {
			most.Set(&size)
		}
		allZero = allZero && x[i].IsZero()
	}
	if most.IsZero() && (allZero || p.Patient) {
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
