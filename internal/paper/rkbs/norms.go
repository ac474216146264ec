package rkbs

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/network"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
	"github.com/rkbsverify/rkbsverify/internal/real/tanhsum"
	"github.com/rkbsverify/rkbsverify/internal/run/parallel"
	"github.com/rkbsverify/rkbsverify/series"
)

// A Breach is a neuron at which Value is not proved to stay below Limit.
type Breach struct {
	Row, Layer, Neuron int // Row counts only where Value depends on it
	Value, Limit       exact.Ball
	Proved             bool // it is proved not to, and more precision will not help
}

// Or returns the better witness of b and other, either of which may be nil: one
// that is proved, and then the one that overshoots more.
func (b *Breach) Or(other *Breach) *Breach {
	const c = calc.Prec(64)
	switch {
	case b == nil || other == nil:
		return cmp.Or(b, other)
	case b.Proved != other.Proved && other.Proved:
		return other
	case b.Proved == other.Proved && c.Mul(&b.Value, &other.Limit).Less(c.Mul(&other.Value, &b.Limit)):
		return other
	}
	return b
}

// below returns nil if value < limit is proved, and the breach otherwise.
func below(layer, neuron int, value, limit *exact.Ball) *Breach {
	if value.Less(limit) {
		return nil
	}
	return &Breach{Layer: layer, Neuron: neuron, Value: *value, Limit: *limit, Proved: limit.LessEq(value)}
}

// atMost is below for value ≤ limit.
func atMost(layer, neuron int, value, limit *exact.Ball) *Breach {
	if value.LessEq(limit) {
		return nil
	}
	return &Breach{Layer: layer, Neuron: neuron, Value: *value, Limit: *limit, Proved: limit.Less(value)}
}

// inputShare returns c, the weight of a layer's inputs in Φ: ½ in the first layer
// and 1 after it. ΔW has the weight 1/c in Ψ.
func inputShare(j int) *exact.Ball {
	if j == 0 {
		return new(exact.Ball).SetFloat64(0.5)
	}
	return calc.Int(1)
}

// T2 returns t_i² = 2Δb_i² + ‖ΔW_:i‖²/c for each neuron of layer j.
func (m *Model) T2(j int) []exact.Ball {
	l, c := &m.Layers[j], calc.Prec(m.Prec)
	t2 := slices.Clone(m.stepSquares(j))
	var square exact.Ball
	for i := range t2 {
		t2[i].Add(c.Quo(&t2[i], inputShare(j)), square.Ldexp(c.Sqr(&l.DB[i]), 1), m.Prec)
	}
	return t2
}

// Psi holds T_i, u_i = T_i/μ_i² and ‖Ψ_i‖² = θ(u_i), by layer and neuron.
type Psi struct{ T, U, Norm [][]exact.Ball }

// Total returns ‖Ψ‖², the sum over the last layer.
func (p *Psi) Total(prec uint) *exact.Ball { return calc.Prec(prec).Sum(p.Norm[len(p.Norm)-1]) }

// Psi returns the norms of Ψ, or the worst neuron of the first layer in which
// some u is not proved to be below 1.
func (m *Model) Psi(s Scaling) (*Psi, *Breach) {
	p := new(Psi)
	for j := range m.Layers {
		if b := m.extendPsi(p, &s[j], m.T2(j)); b != nil {
			return nil, b
		}
	}
	return p, nil
}

// extendPsi adds the next layer to p. It keeps t2, which is that layer's t².
func (m *Model) extendPsi(p *Psi, s *LayerScaling, t2 []exact.Ball) (worst *Breach) {
	j := len(p.T)
	if j > 0 {
		var h exact.Ball
		for k := range s.Omega2 {
			passed := calc.Prec(m.Prec).Quo(&p.Norm[j-1][k], &s.Omega2[k])
			for i := range t2 {
				t2[i].Add(&t2[i], h.Mul(m.flow(&h, j, s, k, i), passed, m.Prec), m.Prec)
			}
		}
	}
	u, norm := make([]exact.Ball, len(t2)), make([]exact.Ball, len(t2))
	for i := range t2 {
		u[i].Quo(&t2[i], &s.Mu2[i], m.Prec)
		worst = worst.Or(below(j, i, &u[i], calc.Int(1)))
		norm[i] = series.Theta(&u[i], m.Prec)
	}
	p.T, p.U, p.Norm = append(p.T, t2), append(p.U, u), append(p.Norm, norm)
	return worst
}

// flow sets h to h_ki = ω̃_ki² + ΔW_ki² in layer j.
func (m *Model) flow(h *exact.Ball, j int, s *LayerScaling, k, i int) *exact.Ball {
	return h.Add(h.Sqr(m.Layers[j].DW.At(k, i), m.Prec), s.Shadow2.At(k, i), m.Prec)
}

// PsiGradient returns the gradient of ‖Ψ‖² in each layer's ΔW and Δb, with the
// scaling held fixed. These are the paper's eqs. 42 and 43, taken in one pass
// from the last layer to the first.
func (m *Model) PsiGradient(s Scaling, p *Psi) []*network.Affine {
	c := calc.Prec(m.Prec)
	out := make([]*network.Affine, len(m.Layers))
	var byNorm []exact.Ball // ∂‖Ψ‖²/∂‖Ψ_i‖², which is 1 in the last layer
	for j := len(m.Layers) - 1; j >= 0; j-- {
		l := &m.Layers[j]
		byT, bias := make([]exact.Ball, l.Width()), make([]exact.Ball, l.Width())
		for i := range byT {
			slope := series.ThetaPrime(&p.U[j][i], m.Prec)
			if byT[i].Quo(&slope, &s[j].Mu2[i], m.Prec); byNorm != nil {
				byT[i].Mul(&byT[i], &byNorm[i], m.Prec)
			}
			bias[i].Ldexp(c.Mul(&byT[i], &l.DB[i]), 2)
		}
		// ΔW_ki² has the weight 2 in T_i in the first layer, and 1 + ‖Ψ_k‖²/ω_k² after.
		doubled, flows := make([]exact.Ball, l.Inputs()), make([]exact.Ball, l.Width())
		byNorm = make([]exact.Ball, l.Inputs())
		for k := range l.Inputs() {
			weight := calc.Int(2)
			if j > 0 {
				weight = c.Add(calc.Int(1), c.Quo(&p.Norm[j-1][k], &s[j].Omega2[k]))
				for i := range flows {
					m.flow(&flows[i], j, &s[j], k, i)
				}
				byNorm[k].Quo(c.Dot(flows, byT), &s[j].Omega2[k], m.Prec)
			}
			doubled[k].Ldexp(weight, 1)
		}
		weights := l.DW.Changed(func(entry *exact.Ball, e int) {
			entry.Mul(entry.Mul(entry, &doubled[e/len(byT)], m.Prec), &byT[e%len(byT)], m.Prec)
		})
		out[j] = network.LazyAffine(weights, bias, m.Prec)
	}
	return out
}

// gains returns ω_k² (1 + W_ki²/ω̃_ki²)/H for a layer after the first: what
// ‖Φ_k‖² adds to the argument of neuron i's σ, before the factor μ_i².
func (m *Model) gains(j int, s *LayerScaling) *exact.Matrix {
	l := &m.Layers[j]
	out := exact.NewMatrix(l.Inputs(), l.Width())
	for k := range out.Rows {
		var scale exact.Ball
		scale.QuoInt(&s.Omega2[k], int64(l.Width()), m.Prec)
		for i := range out.Cols {
			g := out.At(k, i)
			g.Quo(g.Sqr(l.W.At(k, i), m.Prec), s.Shadow2.At(k, i), m.Prec)
			g.Mul(g.AddInt(g, 1, m.Prec), &scale, m.Prec)
		}
	}
	return out
}

// baseSpread returns α²/2 + c·square/H in layer j. With ‖x‖² as square, this is
// the part of σ's argument, over μ², that does not come from the layer before.
func (m *Model) baseSpread(j int, square *exact.Ball) *exact.Ball {
	l, c := &m.Layers[j], calc.Prec(m.Prec)
	return c.Add(c.Mul(c.Frac(1, 2), c.Sqr(l.Alpha)), c.Quo(c.Mul(inputShare(j), square), calc.Int(int64(l.Width()))))
}

// A PhiMap is Φ under one scaling. It is safe for concurrent use.
type PhiMap struct {
	model   *Model
	scaling Scaling
	gains   []*exact.Factor
}

// NewPhi returns Φ under the scaling s.
func (m *Model) NewPhi(s Scaling) *PhiMap {
	p := &PhiMap{model: m, scaling: s, gains: make([]*exact.Factor, len(m.Layers))}
	for j := 1; j < len(s); j++ {
		p.gains[j] = exact.NewFactor(m.gains(j, &s[j]), m.Prec)
	}
	return p
}

// Phi holds the argument ζ of σ and ‖Φ_i(x)‖² = σ_{z,z}(ζ), as a matrix of rows ×
// neurons for each layer.
type Phi struct{ Zeta, Norm []*exact.Matrix }

// Norms returns the norms of Φ on the rows of t, or the worst neuron of the first
// layer in which some ζ is not proved to be below ρ(z)². It uses up to jobs threads.
func (p *PhiMap) Norms(ctx context.Context, jobs int, t *network.Trace) (*Phi, *Breach, error) {
	m, c, out := p.model, calc.Prec(p.model.Prec), new(Phi)
	var scratch []exact.Ball
	for j, l := range m.Layers {
		z := t.Z[j]
		zeta, norm := exact.NewMatrix(z.Rows, z.Cols), exact.NewMatrix(z.Rows, z.Cols)
		if j > 0 {
			zeta = p.gains[j].Mul(out.Norm[j-1])
		}
		bases := make([]*exact.Ball, z.Rows)
		for r := range bases {
			x := t.X[j].ReadRow(&scratch, r)
			bases[r] = m.baseSpread(j, c.Dot(x, x))
		}
		var worst *Breach
		err := parallel.Ordered(ctx, jobs, z.Rows, func(r int) (worst *Breach, _ error) {
			for i := range z.Cols {
				arg := zeta.At(r, i)
				arg.Mul(arg.Add(arg, bases[r], m.Prec), &p.scaling[j].Mu2[i], m.Prec)
			}
			left := shortRow{Model: m, trace: t, j: j, r: r}.batches(zeta.Row(r), func(short *tanhsum.Series, neurons []int, zeta []exact.Ball) {
				var sums [tanhsum.Lanes]exact.Ball
				short.Sigma(sums[:], short, zeta, m.Prec)
				for lane, i := range neurons {
					*norm.At(r, i) = sums[lane]
				}
			})
			for _, i := range left {
				arg := zeta.At(r, i)
				value, err := l.Activation.Sigma(z.At(r, i), z.At(r, i), arg, m.Prec)
				if errors.Is(err, series.ErrRadius) {
					rho := l.Activation.SeriesRadius(z.At(r, i), m.Prec)
					limit := c.Sqr(&rho)
					worst = worst.Or(&Breach{Row: r, Layer: j, Neuron: i, Value: *arg, Limit: *limit, Proved: limit.Less(arg)})
				} else if err != nil {
					return nil, err
				}
				*norm.At(r, i) = value
			}
			return worst, nil
		}, func(_ int, b *Breach) { worst = worst.Or(b) })
		if err != nil {
			return nil, nil, err
		}
		if worst != nil {
			return nil, worst, nil
		}
		out.Zeta, out.Norm = append(out.Zeta, zeta), append(out.Norm, norm)
	}
	return out, nil, nil
}
