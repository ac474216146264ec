package claims

import (
	"fmt"
	"sync"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/network"
	"github.com/rkbsverify/rkbsverify/internal/paper/rkbs"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
)

var (
	psiHypothesis         = Hypothesis{"psi-finite", "the series of ‖Ψ‖² converge: every T < μ²"}
	phiHypothesis         = Hypothesis{"phi-finite", "the series of ‖Φ(x)‖² converge on the rows: every argument of σ is below ρ(z)²"}
	lemma1Hypothesis      = Hypothesis{"scale-factors", "every μ² is at most ζ/(s² + Σ ω²(1 + W²/ω̃²) σ̄/H)"}
	leastRadiusHypothesis = Hypothesis{"least-radius", "every activation has a least radius ρ > 0, or is linear between its kinks"}
	lemma2Hypothesis      = Hypothesis{"step-size", "every T is at most (1−ε) μ², with ε = ½"}
)

// scaled is a problem with the scaling that the claims about Φ and Ψ use.
type scaled struct {
	model *rkbs.Model
	box   rkbs.Box
	// scaling is the problem's if it is given. Otherwise it is the window's, for
	// the step or, if that is too large, for the largest multiple that fits.
	scaling rkbs.Scaling
	given   bool
	// multiple returns the largest multiple of the step that is proved to meet
	// Lemma 2's hypothesis, under the given scaling or under its own window.
	multiple func() *exact.Ball

	run                 *network.Run
	phiMap, roughPhiMap func() *rkbs.PhiMap
	sample              func() *sample // of kernelRows rows
	phis                network.Cache[phiBlock]
}

// needLeastRadius stops the pass unless every activation has a σ̄.
func (p *pass) needLeastRadius() {
	for j, l := range p.Run.Layers {
		if !rkbs.HasSigmaMax(l.Activation) {
			p.stopNotApplicable(leastRadiusHypothesis, "layer %d has %s, which is curved and has a break, so its least radius is 0; use a smooth or a piecewise linear activation",
				j, l.Activation.Name())
		}
	}
}

// box returns the bounds on the whole input box, if every activation has them.
func (p *pass) box() rkbs.Box {
	p.needLeastRadius()
	return p.anyBox()
}

// scaled returns the problem with its scaling, once the step is known well enough to choose one.
func (p *pass) scaled() *scaled {
	m := p.model()
	// A scaling is chosen from the step's first 20 bits. They must be well
	// settled, or the choice would depend on the precision.
	if size := m.StepSize(); size.Accuracy() < 48 && !(p.Patient && size.IsFinite() && size.Sign() == 0) {
		p.stopUndecided("the size of the step, %s, is not known well enough to choose a scaling", size.Text(6))
	}
	s := p.chosen()
	p.Scaling = rkbs.Choice{Scaling: s.scaling}
	return s
}

func (w *workspace) newScaled() *scaled {
	model, box := w.model(), w.anyBox()
	s := &scaled{model: model, box: box, given: w.run.Scaling != nil, run: w.run}
	s.phiMap = sync.OnceValue(func() *rkbs.PhiMap { return model.NewPhi(s.scaling) })
	s.roughPhiMap = sync.OnceValue(func() *rkbs.PhiMap { return model.Rough().NewPhi(s.scaling) })
	s.sample = sync.OnceValue(func() *sample { return s.newSample(kernelRows) })
	s.multiple = sync.OnceValue(func() *exact.Ball {
		condensed := model.Condensed()
		return must(rkbs.LargestMultiple(calc.Int(1), func(times *exact.Ball) (bool, error) {
			m, err := condensed.Times(times), w.run.Context.Err()
			if s.given {
				_, breach := m.Lemma2Breach(s.scaling)
				return breach == nil, err
			}
			return m.Window(box) != nil, err
		}))
	})
	if s.given {
		s.scaling = rkbs.GivenScaling(w.run.Scaling, w.run.Prec)
	} else if s.scaling = model.Window(box); s.scaling == nil {
		if s.scaling = model.Condensed().Times(s.multiple()).Window(box); s.scaling == nil {
			stopOn(rkbs.ErrNoWindow)
		}
	}
	return s
}

// source says which scaling is in use.
func (s *scaled) source() string {
	if s.given {
		return "the problem's scaling"
	}
	return "the window's scaling"
}

// smallerStep advises a step that is times as large.
func (p *pass) smallerStep(times *exact.Ball) string {
	step := p.Run.Step
	switch {
	case times.Sign() <= 0:
		return "no smaller step was found to fit"
	case step.Kind == network.GivenStep:
		return times.Enclosure(2).Lo + " times this step would fit"
	}
	return fmt.Sprintf("a learning rate of %s would fit (--lr %[1]s)", p.calc().Mul(times, p.calc().Number(step.Rate)).Enclosure(2).Lo)
}

// needSmallStep stops the pass if there is a neuron b whose u = T/μ² is not proved to meet h.
func (s *scaled) needSmallStep(p *pass, h Hypothesis, b *rkbs.Breach) {
	if b == nil {
		return
	}
	where := fmt.Sprintf("under %s, layer %d, neuron %d has T/μ² = %s and the limit is %s", s.source(), b.Layer, b.Neuron, b.Value.Text(6), b.Limit.Text(6))
	if !b.Proved {
		p.stopUndecided("cannot tell whether the step is small enough: %s", where)
	}
	advice := p.smallerStep(s.multiple())
	if s.given {
		advice += ", or raise that mu2"
	}
	p.stopNotApplicable(h, "%s; %s", where, advice)
}

// psi returns the norms of Ψ, if they are proved finite.
func (s *scaled) psi(p *pass) *rkbs.Psi {
	psi, breach := s.model.Psi(s.scaling)
	s.needSmallStep(p, psiHypothesis, breach)
	return psi
}

// lemma2 is psi under Lemma 2's hypothesis.
func (s *scaled) lemma2(p *pass) *rkbs.Psi {
	psi, breach := s.model.Lemma2Breach(s.scaling)
	s.needSmallStep(p, lemma2Hypothesis, breach)
	return psi
}

// needLemma1 stops the pass unless Lemma 1's hypothesis is proved.
func (s *scaled) needLemma1(p *pass) {
	b := s.model.Lemma1Breach(p.box(), s.scaling)
	if b == nil {
		return
	}
	where := fmt.Sprintf("under %s, layer %d, neuron %d has μ² = %s and the limit is %s", s.source(), b.Layer, b.Neuron, b.Value.Text(6), b.Limit.Text(6))
	switch {
	case b.Proved:
		p.stopNotApplicable(lemma1Hypothesis, "%s; lower that mu2, or leave the scaling out to have one chosen", where)
	case b.Layer > 0 && s.box[b.Layer-1].SigmaMax.Accuracy() < int64(p.Prec)/2:
		p.stopForGood("σ̄ is known only to 1%%, which is too little: %s; lower that mu2 by 1%%", where)
	default:
		p.stopUndecided("cannot tell whether μ² is small enough: %s", where)
	}
}
