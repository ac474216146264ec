package rkbs

import (
	"cmp"
	"context"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/network"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
	"github.com/rkbsverify/rkbsverify/internal/real/lazy"
	"github.com/rkbsverify/rkbsverify/internal/real/tanhsum"
	"github.com/rkbsverify/rkbsverify/internal/run/parallel"
	"github.com/rkbsverify/rkbsverify/series"
)

// PhiGradient returns ∇ₓ‖Φ(x)‖² on the rows of t, as rows × inputs, in one pass
// from the last layer to the first. This is the paper's eq. 41, corrected. With
// printed it is that equation as it stands, which holds fixed every z and every
// layer's input but the first, although they depend on x.
func (m *Model) PhiGradient(ctx context.Context, jobs int, s Scaling, net *network.Net, t *network.Trace, phi *Phi, printed bool) (*exact.Matrix, error) {
	c := calc.Prec(m.Prec)
	var byNorm *exact.Matrix // the derivatives of ‖Φ‖² in a layer's ‖Φ_i‖², which are 1 in the last
	byX := exact.NewMatrix(t.Output().Rows, t.Output().Cols)
	for j := len(m.Layers) - 1; j >= 0; j-- {
		l, z := &m.Layers[j], t.Z[j]
		byZ, bySpread := exact.NewMatrix(z.Rows, z.Cols), exact.NewMatrix(z.Rows, z.Cols) // spread is ζ/μ²
		err := parallel.Each(ctx, jobs, z.Rows, func(r int) (err error) {
			dz, dzeta, zeta := byZ.Row(r), bySpread.Row(r), phi.Zeta[j].Row(r)
			left := shortRow{m, t, j, r, true}.batches(zeta, func(short *tanhsum.Series, neurons []int, zeta []exact.Ball) {
				var inZ, inZeta [tanhsum.Lanes]exact.Ball
				short.Partials(inZ[:], inZeta[:], zeta, m.Prec)
				for lane, i := range neurons {
					dz[i], dzeta[i] = inZ[lane], inZeta[lane]
				}
			})
			for _, i := range left {
				if dz[i], dzeta[i], err = l.Activation.SigmaPartials(z.At(r, i), &zeta[i], m.Prec); cmp.Or(err, ctx.Err()) != nil {
					return cmp.Or(err, ctx.Err())
				}
			}
			if byNorm != nil {
				c.MulInto(dz, byNorm.Row(r))
				c.MulInto(dzeta, byNorm.Row(r))
			}
			if c.MulInto(dzeta, s[j].Mu2); printed {
				clear(dz)
			}
			c.MulInto(byX.Row(r), t.Slope[j].Row(r))
			c.AddTo(dz, byX.Row(r))
			return nil
		})
		if err != nil {
			return nil, err
		}
		byX = net.Maps[j].Back(byZ)
		bySquare := c.Mul(inputShare(j), c.Frac(2, int64(l.Width())))
		for r := 0; r < z.Rows && (j == 0 || !printed); r++ {
			c.AddTo(byX.Row(r), c.Scaled(t.X[j].Row(r), c.Mul(bySquare, c.Sum(bySpread.Row(r)))))
		}
		if j > 0 {
			byNorm = exact.MatMul(bySpread, m.gains(j, &s[j]).Transpose(), m.Prec)
		}
	}
	return byX, nil
}

// A PhiProbe takes derivatives of ‖Φ(x)‖² in forward mode, as a check on
// PhiGradient. It shares the network's forward pass with it, and tanh's coefficients in fixed point, but no sum of them.
type PhiProbe struct {
	model   *Model
	scaling Scaling
	// These hold, by layer, the neurons' weights on the inputs' x_k and, after the first, on their ‖Φ_k‖².
	weights, couplings []*exact.Factor
}

// NewPhiProbe prepares Φ under the scaling s.
func (m *Model) NewPhiProbe(s Scaling) *PhiProbe {
	p := &PhiProbe{model: m, scaling: s}
	for j, l := range m.Layers {
		p.weights = append(p.weights, exact.FactorOf(lazy.Columns(0, l.Width(), l.W), m.Prec))
		p.couplings = append(p.couplings, m.couplingFactor(&s[j], j, l.Width(), withItself))
	}
	return p
}

// Along returns the derivative of ‖Φ‖² at one row of t along each row of directions.
func (p *PhiProbe) Along(ctx context.Context, t *network.Trace, row int, directions *exact.Matrix) ([]exact.Ball, error) {
	m, c, n := p.model, calc.Prec(p.model.Prec), directions.Rows
	dx, norms := directions, exact.NewMatrix(n+1, 0) // the derivatives along each direction, and then the norms
	for j, l := range m.Layers {
		x, width := t.X[j].Row(row), calc.Int(int64(l.Width()))
		dz, zetas := p.weights[j].Mul(dx), p.couplings[j].Mul(norms)
		for v := range n + 1 {
			var base *exact.Ball
			if v < n {
				base = c.Quo(c.Mul(calc.Int(2), inputShare(j), c.Dot(x, dx.Row(v))), width)
			} else {
				base = m.baseSpread(j, c.Dot(x, x))
			}
			for i := range zetas.Cols {
				zeta := zetas.At(v, i)
				zeta.Mul(zeta.Add(zeta, base, m.Prec), &p.scaling[j].Mu2[i], m.Prec)
			}
		}
		z, zeta, at := t.Z[j].Row(row), zetas.Row(n), make([]taylor, l.Width())
		left := shortRow{m, t, j, row, true}.batches(zeta, func(short *tanhsum.Series, neurons []int, _ []exact.Ball) {
			for lane, i := range neurons {
				at[i] = shortJet(short, lane, l.Activation, &z[i], &zeta[i], m.Prec)
			}
		})
		for _, i := range left {
			at[i] = taylor{act: l.Activation, z: &z[i]}
		}
		dx, norms = exact.NewMatrix(n, l.Width()), exact.NewMatrix(n+1, l.Width())
		root := c.Sqrt(width)
		for i := range at {
			value, byZ, byZeta, err := at[i].jet(&zeta[i], m.Prec)
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
			*norms.At(n, i) = *value
			_, slope := l.Activation.ValueSlope(&z[i], m.Prec)
			for v := range n {
				move := c.Quo(dz.At(v, i), root)
				dx.At(v, i).Mul(&slope, move, m.Prec)
				norms.At(v, i).Add(c.Mul(byZ, move), c.Mul(byZeta, zetas.At(v, i)), m.Prec)
			}
		}
	}
	out := make([]exact.Ball, n)
	for v := range out {
		out[v] = *c.Sum(norms.Row(v))
	}
	return out, nil
}

// PsiAlong returns the derivative of ‖Ψ‖² as the step moves along direction, which
// lists each layer's ΔW by rows and then its Δb. It evaluates the definition of
// the norm on power series of order 1, as a check on PsiGradient. The norm must
// be finite.
func (m *Model) PsiAlong(s Scaling, direction []exact.Ball) *exact.Ball {
	prec, c := m.Prec, calc.Prec(m.Prec)
	constant := func(x *exact.Ball) series.Series { return series.Series{*x, {}} }
	one, two := constant(calc.Int(1)), constant(calc.Int(2))
	var norms []series.Series
	for j, l := range m.Layers {
		weights := l.Inputs() * l.Width()
		moves, biasMoves := lazy.Of(&exact.Matrix{Rows: l.Inputs(), Cols: l.Width(), Data: direction[:weights]}), direction[weights:]
		direction = biasMoves[len(l.DB):]
		// Each series of a list is split into its value and its derivative, for dot products.
		list := func(n int) []exact.Ball { return make([]exact.Ball, n) }
		passed, dPassed, flow, dFlow := list(len(norms)), list(len(norms)), list(len(norms)), list(len(norms))
		for k, norm := range norms {
			share := norm.Quo(constant(&s[j].Omega2[k]), prec)
			passed[k], dPassed[k] = share[0], share[1]
		}
		var x, dx []exact.Ball
		norms = make([]series.Series, l.Width())
		for i := range norms {
			along := c.Dot(l.DW.ReadColumn(&x, i), moves.ReadColumn(&dx, i))
			squares := series.Series{*c.Dot(x, x), *along.Ldexp(along, 1)}
			extra := squares // the first layer counts each square twice
			if j > 0 {
				for k := range flow {
					flow[k].Add(flow[k].Sqr(&x[k], prec), s[j].Shadow2.At(k, i), prec)
					dFlow[k].Ldexp(dFlow[k].Mul(&x[k], &dx[k], prec), 1)
				}
				extra = series.Series{*c.Dot(flow, passed), *c.Add(c.Dot(dFlow, passed), c.Dot(flow, dPassed))}
			}
			bias := series.Series{l.DB[i], biasMoves[i]}
			u := squares.Add(extra, prec).Add(bias.Mul(bias, prec).Mul(two, prec), prec).Quo(constant(&s[j].Mu2[i]), prec)
			norms[i] = u.Quo(one.Sub(u, prec), prec)
		}
	}
	sum := new(exact.Ball)
	for _, norm := range norms {
		sum.Add(sum, &norm[1], prec)
	}
	return sum
}
