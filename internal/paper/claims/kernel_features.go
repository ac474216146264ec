package claims

import (
	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/paper/rkbs"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
	"github.com/rkbsverify/rkbsverify/internal/run/parallel"
)

var kernelFeaturesClaim = &Claim{
	ID:         "kernel.features",
	Statement:  "Each entry of K and L, off the diagonal too, is a dot product of feature vectors",
	Source:     "paper A, appendix C.1",
	Hypotheses: []Hypothesis{sizeHypothesis, phiHypothesis},
	// This takes the entries that the claim kernel does, or as many of them as the
	// budget allows, but at least those of two rows, two steps and two outputs.
	check: func(p *pass) {
		problem, budget := p.Run.Problem, p.featureBudget()
		rows, outputs := kernelShape(problem)
		length := func(cut rkbs.Cut) float64 { return cut.Lengths(problem)[len(cut)-1] }
		small := func(cut rkbs.Cut) bool {
			vectors := float64(rows * outputs)
			return max(vectors*length(cut), float64(rows)*cut.Entries(problem)/8) <= budget && vectors*vectors*length(cut)/2 <= featureProducts*budget
		}
		cut := p.featureCut(small)
		s := p.scaled()
		sample := s.sampleOf(p, kernelRows)
		steps := s.kernelSteps(p)
		for !small(cut) && max(rows, outputs) > 2 {
			if rows > outputs {
				rows--
			} else {
				outputs--
			}
		}
		compareKernelFeatures(p, s, sample, cut, rows, outputs)
		n := min(max(rows, 2), len(steps.models))
		sides := kernelSides{items: n, outputs: outputs, norm: func(a, i int) *exact.Ball { return &steps.norms[a][i] }}
		sides.whole = must(rkbs.StepKernel(p.Ctx, p.Jobs, steps.models[:n], s.scaling, outputs, nil))
		sides.cut = must(rkbs.StepKernel(p.Ctx, p.Jobs, steps.models[:n], s.scaling, outputs, cut))
		sides.compare(p, "L for outputs %d and %d on steps %d and %d", func(a int) (rkbs.Vectors, error) {
			return steps.models[a].PsiVectors(p.Ctx, s.scaling, cut)
		})
		p.Describe("K on %d of %d rows and L on %d steps%s, for %d of %d outputs, with vectors of %.0f entries cut at orders %v, under %s",
			rows, problem.X.Rows, n, steps.size, outputs, problem.Outputs(), length(cut), cut, s.source())
	},
}

// featureProducts is the number of multiplications in dot products, per entry of the budget,
// up to which more rows and outputs are taken.
const featureProducts = 16

// compareKernelFeatures checks K and, if all outputs are taken, the Gram matrix Σ K_ii.
func compareKernelFeatures(p *pass, s *scaled, sample *sample, cut rkbs.Cut, rows, outputs int) {
	c, norms := p.calc(), sample.phi.Norm[len(sample.phi.Norm)-1]
	short := must(s.model.NewKernel(p.Ctx, p.Jobs, s.scaling, sample.trace, sample.phi, cut))
	sides := kernelSides{items: rows, outputs: outputs, norm: norms.At}
	sides.whole = must(sample.kernel().Full(p.Ctx, outputs, rows))
	sides.cut = must(short.Full(p.Ctx, outputs, rows))
	dots := sides.compare(p, "K for outputs %d and %d on rows %d and %d", func(x int) (rkbs.Vectors, error) {
		return s.model.PhiVectors(p.Ctx, s.scaling, cut, sample.trace, x)
	})
	if outputs < norms.Cols {
		return
	}
	// Σ K_ii is the kernel of all outputs' vectors, end to end.
	sums := kernelSides{items: rows, outputs: 1, norm: func(x, _ int) *exact.Ball { return c.Sum(norms.Row(x)) }}
	sums.whole = sample.gram()
	sums.cut = must(short.Gram(p.Ctx))
	joined := exact.NewMatrix(rows, rows)
	for i := range outputs {
		for x := range rows {
			c.AddTo(joined.Row(x), dots.Row(i*rows + x)[i*rows:])
		}
	}
	sums.judge(p, "Σ K_ii on rows %[3]d and %[4]d", joined)
}

// kernelSides holds a kernel on some outputs and items, which are rows or steps. The entry
// for output i on item a is at i·items + a.
type kernelSides struct {
	items, outputs int
	whole, cut     *exact.Matrix
	norm           func(item, output int) *exact.Ball // the squared norm of the whole vector
}

// compare builds each item's vectors, judges the kernel by their dot products, and returns these.
func (k *kernelSides) compare(p *pass, format string, build func(item int) (rkbs.Vectors, error)) *exact.Matrix {
	n := k.items * k.outputs
	vectors, dots := make([][]exact.Ball, n), exact.NewMatrix(n, n)
	stopOn(parallel.Each(p.Ctx, p.Jobs, k.items, func(a int) error {
		of, err := build(a)
		for i := 0; i < k.outputs && err == nil; i++ {
			vectors[i*k.items+a], err = of(i), p.Ctx.Err()
		}
		return err
	}))
	stopOn(parallel.Each(p.Ctx, p.Jobs, n, func(r int) error {
		for s := range r + 1 {
			dots.At(s, r).Set(dots.At(r, s).Dot(vectors[r], vectors[s], p.Prec))
		}
		return nil
	}))
	k.judge(p, format, dots)
	return dots
}

// judge claims that the cut kernel equals the dot products of the cut vectors, and that the whole
// one is as near to them as Cauchy–Schwarz says. All vectors lose the same coordinates to the
// cut, so an entry loses the product of two vectors whose squared lengths the norms have lost.
// That bound is tight on the diagonal and 0 where nothing is cut, so it is claimed to the digits.
func (k *kernelSides) judge(p *pass, format string, dots *exact.Matrix) {
	c := p.calc()
	lost, length := make([]exact.Ball, dots.Rows), make([]exact.Ball, dots.Rows)
	for r := range lost {
		norm := k.norm(r%k.items, r/k.items)
		lost[r], length[r] = *c.Root(c.Sub(norm, dots.At(r, r))), *c.Root(norm)
	}
	largest := p.largest(length)
	for r := range length {
		if length[r].AbsLower(&length[r]).IsZero() {
			length[r] = *largest
		}
	}
	cutPlace, wholePlace := format+", cut, against the dot product", "what the cut takes from "+format+", and its bound"
	for r := range dots.Rows {
		for s := range dots.Rows {
			at, size := []int{r / k.items, s / k.items, r % k.items, s % k.items}, calc.Prec(64).Mul(&length[r], &length[s])
			p.EqualSum(place(cutPlace, at...), k.cut.At(r, s), dots.At(r, s), func() *exact.Ball { return size })
			bound := c.Add(c.Mul(&lost[r], &lost[s]), c.Mul(size, &p.Tolerance, c.Frac(1, 10)))
			p.LessEq(place(wholePlace, at...), calc.Abs(c.Sub(k.whole.At(r, s), dots.At(r, s))), bound)
		}
	}
}
