package claims

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/network"
	"github.com/rkbsverify/rkbsverify/internal/paper/check"
	"github.com/rkbsverify/rkbsverify/internal/run/parallel"
)

var normGradientClaim = &Claim{
	ID:         "norm.gradient",
	Statement:  "The recursions for ∇‖Ψ‖² and ∇ₓ‖Φ‖² equal the derivatives taken in forward mode",
	Source:     "paper A, eqs. 41 (corrected), 42 and 43",
	Hypotheses: []Hypothesis{phiHypothesis, psiHypothesis},
	check: func(p *pass) {
		s := p.scaled()
		_, _, phiHow := comparePhiGradient(p, s, false)
		psiHow := comparePsiGradient(p, s, s.model.PsiGradient(s.scaling, s.psi(p)))
		p.Describe("%s, and %s, under %s", psiHow, phiHow, s.source())
	},
}

var normGradientPrintedClaim = &Claim{
	ID:         "norm.gradient.printed",
	Statement:  "The printed recursion for ∇ₓ‖Φ‖² equals the derivative taken in forward mode",
	Source:     "paper A, eq. 41",
	Hypotheses: []Hypothesis{phiHypothesis},
	Values:     []string{"printed", "correct"},
	Erratum: &Erratum{
		Printed:        "eq. 41 differentiates σ_{z,z}(ζ) only in ζ",
		Correction:     "z depends on x too, and so do the later layers' inputs",
		Harmless:       true,
		Counterexample: scaledNeuronProblem,
	},
	check: func(p *pass) {
		s := p.scaled()
		printed, correct, how := comparePhiGradient(p, s, true)
		p.reportRows("printed", matrixRows(printed))
		p.reportRows("correct", matrixRows(correct))
		p.Describe("%s, under %s", how, s.source())
	},
}

const (
	gradientRows = 8
	// A gradient is checked entry by entry, at one pass over the weights for each,
	// if that takes at most this many visits to a weight.
	psiGradientBudget = 40_000
	phiGradientBudget = 200_000
)

// comparePsiGradient claims that layers is the gradient of ‖Ψ‖², and says how it
// was checked.
func comparePsiGradient(p *pass, s *scaled, layers []*network.Affine) string {
	gradient := flatten(layers)
	entrywise := len(gradient) <= psiGradientBudget/len(gradient)
	size := sync.OnceValue(func() *exact.Ball { return p.largest(gradient) })
	for v, direction := range eachDirection(gradient, entrywise) {
		stopOn(p.Ctx.Err())
		p.EqualSum(directionPlace("∇‖Ψ‖²", layers, v, entrywise), p.calc().Dot(gradient, direction), s.model.PsiAlong(s.scaling, direction), size)
	}
	return "∇‖Ψ‖² " + coverage(len(gradient), entrywise)
}

// flatten lists each layer's weights, by rows, and then its biases.
func flatten(layers []*network.Affine) []exact.Ball {
	size := 0
	for _, l := range layers {
		size += (l.A.Rows + 1) * l.A.Cols
	}
	list := make([]exact.Ball, 0, size)
	var scratch []exact.Ball
	for _, l := range layers {
		for k := range l.A.Rows {
			list = append(list, l.A.ReadRow(&scratch, k)...)
		}
		list = append(list, l.C...)
	}
	return list
}

// shapedLike undoes flatten.
func shapedLike(layers []*network.Affine, list []exact.Ball, prec uint) (out []*network.Affine) {
	for _, l := range layers {
		weights := l.A.Rows * l.A.Cols
		out = append(out, network.NewAffine(&exact.Matrix{Rows: l.A.Rows, Cols: l.A.Cols, Data: list[:weights]}, list[weights:][:len(l.C)], prec))
		list = list[weights+len(l.C):]
	}
	return out
}

// directionPlace names direction e of gradientDirections, for the flattened layers.
func directionPlace(what string, layers []*network.Affine, e int, entrywise bool) check.Place {
	if !entrywise {
		return place(what+" along direction %d", e)
	}
	j := 0
	for ; e >= len(layers[j].A.Stored().Data)+len(layers[j].C); j++ {
		e -= len(layers[j].A.Stored().Data) + len(layers[j].C)
	}
	a := layers[j].A.Stored()
	if e < len(a.Data) {
		return place(what+" in layer %d, weight from input %d to neuron %d", j, e/a.Cols, e%a.Cols)
	}
	return place(what+" in layer %d, bias of neuron %d", j, e-len(a.Data))
}

// comparePhiGradient claims that eq. 41, corrected or as printed, gives ∇ₓ‖Φ‖² on
// the first rows. It returns what the equation gives, the corrected result, and
// how they were checked.
func comparePhiGradient(p *pass, s *scaled, printed bool) (stated, correct *exact.Matrix, how string) {
	s = s.withAllBits(gradientRows)
	t, phi := s.firstRows(p, gradientRows)
	correct = must(s.model.PhiGradient(p.Ctx, p.Jobs, s.scaling, p.Run.Before, t, phi, false))
	if stated = correct; printed {
		stated = must(s.model.PhiGradient(p.Ctx, p.Jobs, s.scaling, p.Run.Before, t, phi, true))
	}
	weights := 0
	for _, l := range s.model.Layers {
		weights += l.Inputs() * l.Width()
	}
	entrywise, format := stated.Cols <= max(2, phiGradientBudget/(weights*stated.Rows)), "∇ₓ‖Φ‖² on row %d, along direction %d"
	if entrywise {
		format = "∇ₓ‖Φ‖² on row %d, input %d"
	}
	probe := s.model.NewPhiProbe(s.scaling)
	stopOn(parallel.Ordered(p.Ctx, p.Jobs, stated.Rows, func(r int) ([]exact.Ball, error) {
		return probe.Along(p.Ctx, t, r, gradientDirections(stated.Row(r), entrywise))
	}, func(r int, forward []exact.Ball) {
		directions, size := gradientDirections(stated.Row(r), entrywise), p.largest(slices.Concat(stated.Row(r), correct.Row(r)))
		for v := range forward {
			p.EqualSum(place(format, r, v), p.calc().Dot(stated.Row(r), directions.Row(v)), &forward[v], func() *exact.Ball { return size })
		}
	}))
	return stated, correct, fmt.Sprintf("∇ₓ‖Φ‖² %s on %d of %d rows", coverage(stated.Cols, entrywise), stated.Rows, p.Run.X.Rows)
}

// eachDirection yields each entry alone or, in one slice that it reuses, two seeded mixtures of all. A mixture divides by
// the entries' signs and powers of 2, so that nothing cancels and a small entry counts about as much as a large one.
func eachDirection(gradient []exact.Ball, entrywise bool) iter.Seq2[int, []exact.Ball] {
	if entrywise {
		return slices.All(matrixRows(unitDirections(len(gradient))))
	}
	return func(yield func(int, []exact.Ball) bool) {
		d, rng := exact.NewMatrix(1, len(gradient)).Data, rand.NewPCG(41, 41)
		for v := range 2 {
			for e := range d {
				weight, shift := int64(1<<15+rng.Uint64()>>49), int64(-15)
				if g := &gradient[e]; g.Sign() != 0 {
					weight, shift = weight*int64(g.Sign()), shift-g.Exponent()
				}
				d[e].Ldexp(d[e].SetInt64(weight), shift)
			}
			if !yield(v, d) {
				return
			}
		}
	}
}

// gradientDirections returns those of eachDirection as rows.
func gradientDirections(gradient []exact.Ball, entrywise bool) *exact.Matrix {
	m := &exact.Matrix{Cols: len(gradient)}
	for _, d := range eachDirection(gradient, entrywise) {
		m.Rows, m.Data = m.Rows+1, append(m.Data, d...)
	}
	return m
}

// unitDirections returns the identity matrix.
func unitDirections(n int) *exact.Matrix {
	d := exact.NewMatrix(n, n)
	for e := range n {
		d.At(e, e).SetInt64(1)
	}
	return d
}

func coverage(entries int, entrywise bool) string {
	if entrywise {
		return fmt.Sprintf("in each of %d entries", entries)
	}
	return fmt.Sprintf("along 2 mixtures of its %d entries", entries)
}
