package claims

import (
	"fmt"
	"slices"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/network"
	"github.com/rkbsverify/rkbsverify/internal/paper/check"
	"github.com/rkbsverify/rkbsverify/internal/paper/rkbs"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
)

var (
	movingHypothesis = Hypothesis{"nonzero-step", "the step changes something"}
	boxHypothesis    = Hypothesis{"step-size", "on the box, the bound on each argument of σ is below its layer's level, or below ρ² in the last layer that has a radius"}
)

var canonicalClaim = &Claim{
	ID:         "scaling.canonical",
	Statement:  "a balanced step has a canonical scaling: ∇‖Ψ‖² = ν·step in every entry, and ‖Φ‖ is finite on the box",
	Source:     "paper A, Definition 2 and Theorem 1, corrected",
	Hypotheses: []Hypothesis{balanceHypothesis, movingHypothesis, boxHypothesis, leastRadiusHypothesis},
	Values:     []string{"surplus", "nu"},
	check: func(p *pass) {
		m := p.model()
		balance := m.Balance()
		p.reportRows("surplus", balance.Surplus)
		p.plotSurplus(balance.Surplus)
		w := p.balancedWitness(m, balance)
		p.reportNumber("nu", w.nu)
		p.keepWitness(w.scaling)
		p.Describe("a witness with ν = %s meets ∇‖Ψ‖² = ν·step in every entry, and ‖Φ‖ is finite on the box%s", w.nu.Text(6), w.givenError(p))
		w.checkCanonical(p)
	},
}

// A witness is a scaling that was built to meet the gradient condition.
type witness struct {
	model    *rkbs.Model
	nu       *exact.Ball
	scaling  rkbs.Scaling
	psi      *rkbs.Psi
	gradient []*network.Affine // ∇‖Ψ‖², from the scaling alone
}

// balancedWitness returns the witness whose largest output u is ½.
func (p *pass) balancedWitness(m *rkbs.Model, b *rkbs.Balance) *witness {
	p.needBalance(m, b)
	return p.witnessAt(m, b.Flow(), p.calc().Frac(1, 2))
}

// needMove stops the pass unless size, a measure of the step, is proved positive.
func (p *pass) needMove(size *exact.Ball) {
	if size.IsZero() {
		p.stopNotApplicable(movingHypothesis, "the step is zero in a whole layer, so it fixes no ν; use a learning rate, data or step that moves it")
	} else if size.Sign() <= 0 {
		p.stopUndecided("cannot tell whether the step is zero")
	}
}

// witnessAt is witness for the ν at which the largest output u is the one given.
func (p *pass) witnessAt(m *rkbs.Model, f *rkbs.Flow, u *exact.Ball) *witness {
	p.needMove(f.Top())
	return p.witness(m, f, f.Nu(u))
}

// witness returns a flow's scaling for ν. It claims that ‖Ψ‖ is finite under it.
func (p *pass) witness(m *rkbs.Model, f *rkbs.Flow, nu *exact.Ball) *witness {
	w := &witness{model: m, nu: nu}
	var b *rkbs.Breach
	if w.scaling, b = f.Scaling(nu); b == nil {
		w.psi, b = m.Psi(w.scaling)
	}
	if b != nil {
		p.stopAtBreach(place("T/μ² of layer %d, neuron %d", b.Layer, b.Neuron), b)
	}
	w.gradient = m.PsiGradient(w.scaling, w.psi)
	return w
}

// eachEntry visits the entries of two lists of a step's shape.
func eachEntry(what string, left, right []*network.Affine, visit func(at check.Place, left, right *exact.Ball)) {
	weight, bias := what+" in layer %d, at the weight from %d to %d", what+" in layer %d, at bias %d"
	var scratch [2][]exact.Ball
	for j, l := range left {
		for i := range l.C {
			visit(place(bias, j, i), &l.C[i], &right[j].C[i])
		}
		for k := range l.A.Rows {
			x, y := l.A.ReadRow(&scratch[0], k), right[j].A.ReadRow(&scratch[1], k)
			for i := range x {
				visit(place(weight, j, k, i), &x[i], &y[i])
			}
		}
	}
}

// largestGap returns the largest difference between two lists of a step's shape.
func (p *pass) largestGap(left, right []*network.Affine) *exact.Ball {
	most := new(exact.Ball)
	eachEntry("", left, right, func(_ check.Place, l, r *exact.Ball) { most.Max(most, calc.Abs(p.calc().Sub(l, r)), p.Prec) })
	return most
}

// target returns ν·step, and its size.
func (w *witness) target() (target []*network.Affine, size *exact.Ball) {
	c := calc.Prec(w.model.Prec)
	for _, l := range w.model.Layers {
		target = append(target, network.LazyAffine(l.DW, l.DB, w.model.Prec).Scaled(w.nu, w.nu))
	}
	return target, c.Mul(w.nu, c.Sqrt(w.model.StepSize()))
}

// keepWitness records the canonical witness as the scaling in use, and asks for the digits of its entries.
func (p *pass) keepWitness(s rkbs.Scaling) {
	p.Scaling = rkbs.Choice{Scaling: s, Witness: true}
	for j, l := range s {
		entries := l.Mu2
		if j > 0 {
			entries = slices.Concat(l.Mu2, l.Omega2, l.Shadow2.Data)
		}
		for i := range entries {
			p.NeedDigits("the witness", &entries[i])
		}
	}
}

// checkGradient claims ∇‖Ψ‖² = ν·step, entry by entry, and that this is the norm of Ψ itself.
func (w *witness) checkGradient(p *pass) {
	compareLengths(p, w.model, w.scaling, w.psi)
	target, size := w.target()
	eachEntry("∇‖Ψ‖² and ν·step", w.gradient, target, func(at check.Place, l, r *exact.Ball) {
		p.EqualSum(at, l, r, func() *exact.Ball { return size })
	})
}

// givenError says how nearly the problem's own scaling, if it has one, meets the
// witness's gradient condition. That is no part of the verdict, because a saved
// witness is rounded.
func (w *witness) givenError(p *pass) string {
	if p.Run.Scaling == nil {
		return ""
	}
	given := rkbs.GivenScaling(p.Run.Scaling, p.Prec)
	psi, breach := w.model.Psi(given)
	if breach != nil {
		return "; under the problem's own scaling ‖Ψ‖ is not proved finite"
	}
	target, size := w.target()
	gap := p.calc().Quo(p.largestGap(w.model.PsiGradient(given, psi), target), size)
	return fmt.Sprintf("; under the problem's own scaling no entry is off by more than %s of the size of ν·step", gap.Enclosure(2).Hi)
}

// boxBreach claims the bounds that make ‖Φ‖ finite on the box, if they are all
// proved. It returns the place where one is proved to be too large.
func (w *witness) boxBreach(p *pass, box rkbs.Box) *rkbs.Breach {
	b := w.model.BoxBounds(box, w.scaling, func(j, i int, bound, limit *exact.Ball) {
		if !limit.LessEq(bound) {
			p.Less(place("the bound on σ's argument over the box, in layer %d, neuron %d", j, i), bound, limit)
		}
	})
	if b == nil || !b.Proved {
		return nil
	}
	return b
}

// checkCanonical claims the gradient condition, and that ‖Φ‖ is finite on the box.
func (w *witness) checkCanonical(p *pass) {
	box := p.box()
	w.checkGradient(p)
	b := w.boxBreach(p, box)
	if b == nil {
		return
	}
	rough := w.model.Rough()
	times := must(rkbs.LargestMultiple(calc.Int(1), func(times *exact.Ball) (bool, error) {
		s := w.scaling.ForMultiple(times, rough.Prec)
		return rough.BoxBounds(box, s, func(int, int, *exact.Ball, *exact.Ball) {}) == nil, p.Ctx.Err()
	}))
	p.stopNotApplicable(boxHypothesis, "‖Φ‖ is not proved finite on the box: in layer %d, neuron %d the bound on σ's argument is %s and the limit is %s; "+
		"the largest multiple of the step that passes is %s, so %s", b.Layer, b.Neuron, b.Value.Text(6), b.Limit.Text(6), times.Enclosure(2).Lo, p.smallerStep(times))
}
