package claims

import (
	"cmp"
	"slices"
	"sync"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/network"
	"github.com/rkbsverify/rkbsverify/internal/paper/measure"
	"github.com/rkbsverify/rkbsverify/internal/phrase"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
	"github.com/rkbsverify/rkbsverify/internal/real/lazy"
	"github.com/rkbsverify/rkbsverify/internal/run"
)

const (
	lipschitzRows = 16 // whose pairs are checked
	widthRows     = 2  // on which the network is reduced
)

var (
	activationHypothesis = Hypothesis{"activation", "every hidden activation has τ(0) = 0"}
	lassoHypothesis      = Hypothesis{"linear-mse", "the last layer is linear, and the loss is mse"}
)

var evaluationClaim = &Claim{
	ID:         "deep.evaluation",
	Statement:  "Each layer's output is at most its total variation times its largest feature: ‖z‖₂ ≤ ‖μ‖ max|ρ_k|",
	Source:     "paper B, the norm in Corollary 6.4",
	Hypotheses: []Hypothesis{activationHypothesis},
	Values:     []string{"variation"},
	check: func(p *pass) {
		r, c, chain := p.Run, p.calc(), p.measures()
		variations := measure.Variations(chain, p.Prec)
		p.reportList("variation", variations)
		p.Describe("every layer on %s; the total variation is %s", phrase.Count(r.X.Rows, "row"), c.Sum(variations).Text(6))
		var scratch []exact.Ball
		sweep(p, func(b network.Block) (*network.Trace, error) { return r.Trace(b), nil }, func(b network.Block, t *network.Trace) {
			for j, z := range t.Z {
				for row := range z.Rows {
					largest := chain[j].LargestFeature(t.X[j].ReadRow(&scratch, row), p.Prec)
					terms := func() *exact.Ball { return c.Norm(r.Before.Magnitudes(t).Z[j].Row(row)) }
					p.LessEqSum(place("‖z‖ and its bound on row %d, layer %d", b.From+row, j), c.Norm(z.Row(row)), c.Mul(&variations[j], largest), terms)
				}
			}
		})
	},
}

var lipschitzClaim = &Claim{
	ID:         "deep.lipschitz",
	Statement:  "Each layer is Lipschitz with the constant C_τ Σ β_k‖w_k‖₂, and the network with their product",
	Source:     "paper B, eq. 11",
	Hypotheses: []Hypothesis{activationHypothesis},
	Values:     []string{"lipschitz", "layer_lipschitz"},
	check: func(p *pass) {
		r, c, chain := p.Run, p.calc(), p.measures()
		// Layer j maps the z of the layer before, or the input, to its own z.
		constants, whole := make([]exact.Ball, len(chain)), calc.Int(1)
		slope := *calc.Int(1)
		for j := range chain {
			whole = c.Mul(whole, constants[j].Mul(&slope, chain[j].Lipschitz(p.Prec), p.Prec))
			slope = r.Layers[j].Activation.Lipschitz(p.Prec)
		}
		whole = c.Mul(whole, &slope)

		// A single row is paired with the origin.
		x := r.X.Slice(0, min(r.X.Rows, lipschitzRows)).Balls(p.Prec)
		if x.Rows == 1 {
			x.Rows, x.Data = 2, append(x.Data, make([]exact.Ball, x.Cols)...)
		}
		t := r.Before.Forward(lazy.Of(x))
		sizes := sync.OnceValue(func() *network.Trace { return r.Before.Magnitudes(t) })
		gap := make([]exact.Ball, max(x.Cols, r.Outputs(), slices.Max(append(measure.Widths(r.Problem), 0))))
		for a := range x.Rows {
			for b := range a {
				distance := func(m *exact.Matrix) *exact.Ball {
					for i := range m.Cols {
						gap[i].Sub(m.At(a, i), m.At(b, i), p.Prec)
					}
					return c.Norm(gap[:m.Cols])
				}
				terms := func(m *exact.Matrix) *exact.Ball { return c.Add(c.Norm(m.Row(a)), c.Norm(m.Row(b))) }
				apart := distance(x)
				p.LessEqSum(place("the outputs' distance and its bound on rows %d and %d", b, a), distance(t.Output()), c.Mul(whole, apart),
					func() *exact.Ball { return terms(sizes().Output()) })
				for j, z := range t.Z {
					now := distance(z)
					p.LessEqSum(place("the distance in z and its bound on rows %d and %d, layer %d", b, a, j), now, c.Mul(&constants[j], apart),
						func() *exact.Ball { return terms(sizes().Z[j]) })
					apart = now
				}
			}
		}
		p.reportNumber("lipschitz", whole)
		p.reportList("layer_lipschitz", constants)
		p.Describe("every layer and the whole network, on %s of rows", phrase.Count(x.Rows*(x.Rows-1)/2, "pair"))
	},
}

var widthClaim = &Claim{
	ID:         "deep.width",
	Statement:  "On N rows, a hidden layer needs at most N times the next width, for the same outputs and no larger variation",
	Source:     "paper B, Theorem 5.3 and Corollaries 5.5 and 6.4",
	Hypotheses: []Hypothesis{activationHypothesis},
	Values:     []string{"widths"},
	check: func(p *pass) {
		c, chain, few := p.calc(), p.measures(), *p.Run.Problem
		rows := min(few.X.Rows, widthRows)
		few.X, few.Y = few.X.Slice(0, rows), few.Y.Slice(0, rows)
		// The spare digits leave the comparisons below a margin.
		reduced := must(measure.Reduce(&few, p.Digits+2, p.Prec+run.SpareBits, network.Workers{Context: p.Ctx, Jobs: p.Jobs}))
		q := reduced.Problem
		var widths []exact.Ball
		for j, width := range measure.Widths(q) {
			widths = append(widths, *calc.Int(int64(width)))
			p.LessEq(place("the width of layer %d and its bound", j), &widths[j], calc.Int(int64(rows*q.Layers[j+1].Outputs())))
		}
		net, t := q.Net(p.Prec), p.Run.FirstRows(rows)
		_, delta := net.Change(t)
		for e, size := range measure.Sizes(p.Run.Before, t) {
			at, moved := place("the change and 10^−digits of the output on row %d, output %d", e/delta.Cols, e%delta.Cols), calc.Abs(&delta.Data[e])
			p.LessEq(at, moved, size.AbsLower(c.Mul(&size, &p.Tolerance)))
		}
		before, now := c.Sum(measure.Variations(chain, p.Prec)), c.Sum(measure.Variations(measure.Chain(q, net), p.Prec))
		// Where nothing is gained, rounded weights may exceed the variation far past the digits.
		p.LessEq(place("the variation after and before, to the digits"), now, c.Add(before, c.Mul(before, &p.Tolerance, c.Frac(1, 10))))
		p.reportList("widths", widths)
		p.Describe("on %s the hidden widths go from %v to %v, and the variation from %s to %s", phrase.Count(rows, "row"), measure.Widths(&few), measure.Widths(q), before.Text(6), now.Text(6))
	},
}

var optimalityClaim = &Claim{
	ID:         "deep.optimality",
	Statement:  "The last layer's group lasso, Σ mse + γ‖μ‖, is at least its dual; the gap bounds how far that layer is from optimal",
	Source:     "paper B, Corollary 6.4, for the last layer alone",
	Hypotheses: []Hypothesis{activationHypothesis, lassoHypothesis},
	Values:     []string{"gap"},
	// This compares P = Σ_n ‖f_n − y_n‖²/m + γ Σ_k ‖w_k‖ with the dual value
	// D = −⟨U,y⟩ − (m/4)‖U‖², which is below every P if each ‖Σ_n ρ_nk U_n‖ ≤ γ. It takes
	// U = s·(2/m)(f − y), for which that sum is s times the loss's gradient G_k in w_k, and the
	// largest s ≤ 1 that is allowed.
	check: func(p *pass) {
		r, c, chain, last := p.Run, p.calc(), p.measures(), len(p.Run.Layers)-1
		if r.Loss != network.MSE || !network.IsIdentity(r.Layers[last].Activation) {
			p.stopNotApplicable(lassoHypothesis, "the loss is %s and the last activation is %s; use --loss mse, with one target per output, and a linear last layer",
				r.Loss, r.Layers[last].Activation.Name())
		}
		g := must(r.Gradient())
		var along exact.Ball // ⟨f − y, y⟩
		sweep(p, func(b network.Block) (*exact.Ball, error) {
			y := r.Y.Slice(b.From, b.To).Balls(p.Prec).Data
			miss := c.Scaled(y, calc.Int(-1))
			c.AddTo(miss, r.Trace(b).Output().Data)
			return c.Dot(miss, y), nil
		}, func(_ network.Block, part *exact.Ball) { along.Add(&along, part, p.Prec) })
		m, gamma := &chain[last], c.Number(*cmp.Or(r.Gamma, &network.DefaultGamma))
		steepest, pull := gamma, new(exact.Ball) // pull is Σ ⟨G_k, w_k⟩
		for k := range m.Beta {
			gradient := g.Layers[last].C
			if k < len(m.Beta)-1 {
				gradient = g.Layers[last].A.Row(k)
			}
			gradient = c.Scaled(gradient, &m.Beta[k])
			steepest, pull = c.Max(steepest, c.Norm(gradient)), c.Add(pull, c.Dot(gradient, m.Atom(new([]exact.Ball), k, p.Prec)))
		}
		s, penalty := c.Quo(gamma, steepest), c.Mul(gamma, m.Variation(p.Prec))
		primal := c.Add(&g.Loss, penalty)
		dual := calc.Neg(c.Add(c.Mul(s, c.Frac(2, int64(r.Outputs())), &along), c.Mul(c.Sqr(s), &g.Loss)))
		gap := c.Sub(primal, dual)
		p.LessEq(place("the dual value and the primal"), dual, primal)
		// The gap is also the sum of the two Fenchel–Young gaps, of the loss and of the penalty.
		parts := c.Add(c.Mul(c.Sqr(c.Sub(calc.Int(1), s)), &g.Loss), penalty, c.Mul(s, pull))
		p.EqualSum(place("the gap and the sum of its parts"), gap, parts, func() *exact.Ball { return primal })
		p.reportNumber("gap", gap)
		p.Describe("with γ = %s the objective is %s, and no last layer gets it below %s", gamma.Text(6), primal.Text(6), dual.Text(6))
	},
}

// measures returns the network as a chain of measures, if it meets paper B's hypothesis.
func (p *pass) measures() []measure.Measure {
	if j := measure.NonzeroAtOrigin(p.Run.Problem); j >= 0 {
		p.stopNotApplicable(activationHypothesis, "layer %d has %s, whose τ(0) is not 0, which is outside the paper's hypotheses; use tanh, relu, gelu or another with τ(0) = 0",
			j, p.Run.Layers[j].Activation.Name())
	}
	return p.chain()
}
