package claims

import (
	"fmt"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/network"
	"github.com/rkbsverify/rkbsverify/internal/paper/check"
	"github.com/rkbsverify/rkbsverify/internal/paper/rkbs"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
	"github.com/rkbsverify/rkbsverify/internal/real/lazy"
)

var nonTrivialHypothesis = Hypothesis{"non-trivial", "the step is not 0, and no layer's weights are all 0, before or after it"}

var densityPrintedClaim = &Claim{
	ID:         "identity.density.printed",
	Statement:  "A step that is not 0 gives an f_Δ that is not constant",
	Source:     "paper A, Lemmas 3 and 4",
	Hypotheses: []Hypothesis{nonTrivialHypothesis},
	Values:     []string{"variation", "f_delta", "psi2"},
	Erratum: &Erratum{
		Printed: "f_Δ varies with x unless a whole layer's weights are 0, so only Ψ = 0 is orthogonal to every Φ(x)",
		Correction: "false on an open set of networks: a step that exchanges two close hidden neurons has f_Δ = 0 and Ψ ≠ 0. " +
			"Lemma 3 fails for a gradient step too, as on a linear network whose step moves only the bias",
		Counterexample: &Counterexample{file: "swap.json"},
	},
	// Two inputs can prove that f_Δ varies. That it does not takes a proof for all x.
	check: func(p *pass) {
		model := p.model()
		needNonTrivial(p, model)
		atZero, variation := variationOfChange(p)
		why := ""
		permutation, permutes := p.Run.Permutation()
		if permutes {
			why, atZero = exchanged(permutation), make([]exact.Ball, len(atZero))
		}
		if permutes || model.ConstantChange() {
			s := p.scaled()
			variation = calc.Int(0)
			p.reportList("f_delta", atZero)
			if psi, diverges := model.Psi(s.scaling); diverges == nil {
				p.reportNumber("psi2", psi.Total(p.Prec))
			}
			p.Less(place("the largest |f_Δ(x) − f_Δ(0)| over all x is positive"+why), calc.Int(0), variation)
		} else if variation.Sign() > 0 {
			p.Less(place("the largest |f_Δ(x) − f_Δ(0)| on the inputs tried is positive"), calc.Int(0), variation)
		} else {
			p.stopAtZero("no input was found at which f_Δ differs from f_Δ(0), and no proof that there is none; add other rows")
		}
		p.reportNumber("variation", variation)
		p.Describe("f_Δ(x) differs from f_Δ(0) on a row or at ±(1, …, 1)")
	},
}

// exchanged names the first neuron that a permutation moves.
func exchanged(permutation [][]int) string {
	for j, layer := range permutation {
		for i, from := range layer {
			if from >= 0 && from != i {
				return fmt.Sprintf(", though the step only reorders neurons (%d of layer %d becomes %d)", from, j, i)
			}
		}
	}
	return ""
}

// variationOfChange returns f_Δ(0), and the largest entry of |f_Δ(x) − f_Δ(0)| on
// the rows and at ±(1, …, 1), which lie in every box.
func variationOfChange(p *pass) (atZero []exact.Ball, variation *exact.Ball) {
	r, c, m := p.Run, p.calc(), p.move()
	x := exact.NewMatrix(3, r.X.Cols)
	for k := range x.Cols {
		x.At(1, k).SetInt64(1)
		x.At(2, k).SetInt64(-1)
	}
	probes := m.After.Output(x)
	probes.Data = network.Difference(probes.Data, r.Before.Output(x).Data, p.Prec)
	// The nested series keeps exact zeros, which a difference blurs.
	series, err := rkbs.Expand(p.Ctx, r.Before.Forward(lazy.Of(exact.NewMatrix(1, x.Cols))), m, p.Prec)
	if atZero, variation = probes.Row(0), calc.Int(0); err == nil && series.Stops[0] == nil {
		atZero = series.Inner().Row(0)
	}
	widen := func(delta *exact.Matrix) {
		for n := range delta.Data {
			variation = c.Max(variation, calc.Abs(c.Sub(&delta.Data[n], &atZero[n%delta.Cols])))
		}
	}
	widen(probes)
	sweep(p, func(b network.Block) (*change, error) { return p.change(m, b) }, func(_ network.Block, rows *change) { widen(rows.delta) })
	return atZero, variation
}

// needNonTrivial stops the pass unless that hypothesis is proved.
func needNonTrivial(p *pass, m *rkbs.Model) {
	c := p.calc()
	positive := func(size *exact.Ball, what check.Place, advice string) {
		if size.IsZero() {
			p.stopNotApplicable(nonTrivialHypothesis, "%s is 0; %s", what, advice)
		} else if size.Sign() <= 0 {
			p.stopAtZero("cannot tell whether %s is 0", what)
		}
	}
	for j, l := range m.Layers {
		var before, after exact.Ball
		for n := range l.W.Stored().Data {
			before.Max(&before, calc.Abs(&l.W.Stored().Data[n]), p.Prec)
			after.Max(&after, calc.Abs(c.Add(&l.W.Stored().Data[n], &l.DW.Stored().Data[n])), p.Prec)
		}
		positive(&before, place("every weight of layer %d", j), "change one")
		positive(&after, place("every weight of layer %d after the step", j), "take another step")
	}
	positive(m.StepSize(), place("the step"), "use a learning rate, rows or a second checkpoint that move the network")
}
