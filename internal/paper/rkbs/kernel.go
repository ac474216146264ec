package rkbs

import (
	"context"
	"slices"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/network"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
	"github.com/rkbsverify/rkbsverify/internal/real/tanhsum"
	"github.com/rkbsverify/rkbsverify/internal/run/parallel"
)

// A Kernel is K_ii′(x,y) = ⟨Φ_i(x), Φ_i′(y)⟩ on a few rows. The entry for (x,y)
// and the one for (y,x) are computed separately, in every layer.
type Kernel struct {
	model   *Model
	scaling Scaling
	trace   *network.Trace
	phi     *Phi
	jobs    int
	cut     Cut // nil for the whole series

	// These describe layer j, with a row for each pair (x,y).
	j      int
	base   []exact.Ball  // α²/2 + c⟨x,y⟩/H
	before *exact.Matrix // K_kk(x,y) of the layer before, which the first layer lacks
}

// NewKernel returns the kernel on the rows of t. phi holds their norms, which
// show that every series converges, and serve only to choose its length. The
// kernel uses up to jobs threads. With a cut, it is the kernel of the cut vectors.
func (m *Model) NewKernel(ctx context.Context, jobs int, s Scaling, t *network.Trace, phi *Phi, cut Cut) (*Kernel, error) {
	n, c := t.X[0].Rows, calc.Prec(m.Prec)
	k := &Kernel{model: m, scaling: s, trace: t, phi: phi, jobs: jobs, cut: cut, base: make([]exact.Ball, n*n), before: exact.NewMatrix(n*n, 0)}
	for ; ; k.j++ {
		for pair := range k.base {
			k.base[pair] = *m.baseSpread(k.j, c.Dot(t.X[k.j].Row(pair/n), t.X[k.j].Row(pair%n)))
		}
		if k.j == len(m.Layers)-1 {
			return k, nil
		}
		own, err := k.diagonals(ctx)
		if err != nil {
			return nil, err
		}
		k.before = own
	}
}

// couplings returns (1 + W_ki W_ki′/(ω̃_ki ω̃_ki′)) ω_k²/H for each input k of layer
// j, and nothing in the first layer.
func (m *Model) couplings(s *LayerScaling, j, i, i2 int) []exact.Ball {
	l, c := &m.Layers[j], calc.Prec(m.Prec)
	out := make([]exact.Ball, len(s.Omega2))
	for k := range out {
		ratio := c.Quo(c.Mul(l.W.At(k, i), l.W.At(k, i2)), geometricMean(c, s.Shadow2.At(k, i), s.Shadow2.At(k, i2)))
		out[k].QuoInt(c.Mul(ratio.AddInt(ratio, 1, m.Prec), &s.Omega2[k]), int64(l.Width()), m.Prec)
	}
	return out
}

// geometricMean returns √(xy), for positive x and y.
func geometricMean(c calc.Prec, x, y *exact.Ball) *exact.Ball {
	if x == y {
		return x
	}
	return c.Sqrt(c.Mul(x, y))
}

// taylors returns the series of neurons from ≤ i < to on the first n rows, by
// neuron and then by row.
func (k *Kernel) taylors(from, to, n int) []taylor {
	var z, zeta []exact.Ball
	for i := from; i < to; i++ {
		for r := range n {
			z, zeta = append(z, *k.trace.Z[k.j].At(r, i)), append(zeta, *k.phi.Zeta[k.j].At(r, i))
		}
	}
	if k.cut != nil {
		return cutTaylors(k.model.Layers[k.j].Activation, z, k.cut[k.j], k.model.Prec)
	}
	if short := k.shortTaylors(from, to, n); short != nil {
		return short
	}
	// A series that gains under half a bit a term is left to Sigma, which is
	// faster near the radius.
	return newTaylors(k.model.Layers[k.j].Activation, z, zeta, 2*int(k.model.Prec), k.model.Prec)
}

// shortTaylors is taylors in fixed point, or nil unless all the series have that form. By
// Cauchy–Schwarz, no pair of them has an argument above the largest of their own.
func (k *Kernel) shortTaylors(from, to, n int) []taylor {
	a, out, zeta := k.model.Layers[k.j].Activation, make([]taylor, (to-from)*n), new(exact.Ball)
	for e := range out {
		zeta.Max(zeta, k.phi.Zeta[k.j].At(e%n, from+e/n), 64)
	}
	for e := range out {
		r, i := e%n, from+e/n
		out[e] = taylor{act: a, z: k.trace.Z[k.j].At(r, i), short: shortSeries.Get().(*tanhsum.Series)}
		if !k.model.setShort(out[e].short, k.trace, k.j, r, i, zeta) {
			return nil
		}
	}
	return out
}

// release gives up series that are no longer needed, so that their memory serves again.
func release(all []taylor) {
	for _, t := range all {
		if t.short != nil {
			shortSeries.Put(t.short)
		}
	}
}

// block sets at(x, y) to K_ii′(x,y). left and right are the two neurons' series.
func (k *Kernel) block(ctx context.Context, i, i2 int, left, right []taylor, at func(x, y int) *exact.Ball) (err error) {
	s, c := &k.scaling[k.j], calc.Prec(k.model.Prec)
	mu, couplings := geometricMean(c, &s.Mu2[i], &s.Mu2[i2]), k.model.couplings(s, k.j, i, i2)
	zeta, prec := new(exact.Ball), k.model.Prec
	for x := range left {
		for y := range right {
			if err := ctx.Err(); err != nil {
				return err
			}
			pair := x*k.trace.X[0].Rows + y
			zeta.Mul(mu, zeta.Add(&k.base[pair], zeta.Dot(couplings, k.before.Row(pair), prec), prec), prec)
			if *at(x, y), err = left[x].sigma(&right[y], zeta, k.model.Prec); err != nil {
				return err
			}
		}
	}
	return nil
}

// diagonals returns K_ii(x,y) in the layer in hand, as pairs × neurons.
func (k *Kernel) diagonals(ctx context.Context) (*exact.Matrix, error) {
	n := k.trace.X[0].Rows
	out := exact.NewMatrix(n*n, k.model.Layers[k.j].Width())
	return out, parallel.Each(ctx, k.jobs, out.Cols, func(i int) error {
		own := k.taylors(i, i+1, n)
		defer release(own)
		return k.block(ctx, i, i, own, own, func(x, y int) *exact.Ball { return out.At(x*n+y, i) })
	})
}

// Gram returns Σ_i K_ii(x,y) over the outputs.
func (k *Kernel) Gram(ctx context.Context) (*exact.Matrix, error) {
	own, err := k.diagonals(ctx)
	if err != nil {
		return nil, err
	}
	n := k.trace.X[0].Rows
	gram := exact.NewMatrix(n, n)
	for pair := range gram.Data {
		gram.Data[pair] = *calc.Prec(k.model.Prec).Sum(own.Row(pair))
	}
	return gram, nil
}

// Full returns the kernel on the first outputs and rows. K_ii′(x,y) is at
// (i·rows + x, i′·rows + y).
func (k *Kernel) Full(ctx context.Context, outputs, rows int) (*exact.Matrix, error) {
	out, all := exact.NewMatrix(outputs*rows, outputs*rows), k.taylors(0, outputs, rows)
	return out, parallel.Each(ctx, k.jobs, outputs*outputs, func(pair int) error {
		i, i2 := pair/outputs, pair%outputs
		at := func(x, y int) *exact.Ball { return out.At(i*rows+x, i2*rows+y) }
		return k.block(ctx, i, i2, all[i*rows:][:rows], all[i2*rows:][:rows], at)
	})
}

// PlainKernel returns K_ii′(x,y) for two rows of t and every pair of the first outputs,
// straight from the recursion, as a check on a Kernel at any size of network. It takes the
// couplings from the base vector of Φ, and each σ from the activation itself.
func (m *Model) PlainKernel(ctx context.Context, s Scaling, t *network.Trace, x, y, outputs int) (*exact.Matrix, error) {
	c, last := calc.Prec(m.Prec), len(m.Layers)-1
	var left, right [][]exact.Ball // K_kk(x,y) and 1, which have the product that Φ_k(x) and Φ_k(y) have
	entry := func(j, i, i2 int, u, v []exact.Ball) (exact.Ball, error) {
		if err := ctx.Err(); err != nil {
			return exact.Ball{}, err
		}
		return m.Layers[j].Activation.Sigma(t.Z[j].At(x, i), t.Z[j].At(y, i2), c.Dot(u, v), m.Prec-m.Spare)
	}
	var u, v []exact.Ball // base vectors on rows x and y
	for j, l := range m.Layers[:last] {
		own := make([][]exact.Ball, l.Width())
		for k := range own {
			u, v = l.phiBase(u[:0], c, &s[j], k, t.X[j].Row(x), left), l.phiBase(v[:0], c, &s[j], k, t.X[j].Row(y), right)
			value, err := entry(j, k, k, u, v)
			if err != nil {
				return nil, err
			}
			own[k] = []exact.Ball{value}
		}
		left, right = own, slices.Repeat([][]exact.Ball{{*calc.Int(1)}}, len(own))
	}
	out, l := exact.NewMatrix(outputs, outputs), &m.Layers[last]
	us := make([][]exact.Ball, outputs)
	for i := range us {
		us[i] = l.phiBase(nil, c, &s[last], i, t.X[last].Row(x), left)
	}
	for i2 := range outputs {
		v = l.phiBase(v[:0], c, &s[last], i2, t.X[last].Row(y), right)
		for i, u := range us {
			var err error
			if *out.At(i, i2), err = entry(last, i, i2, u, v); err != nil {
				return nil, err
			}
		}
	}
	return out, nil
}
