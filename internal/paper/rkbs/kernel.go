package rkbs

import (
	"cmp"
	"context"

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

// couplingFactor returns the matrix whose column e has the couplings of the e-th of count pairs of neurons.
func (m *Model) couplingFactor(s *LayerScaling, j, count int, neurons func(e int) (i, i2 int)) *exact.Factor {
	columns := exact.NewMatrix(count, len(s.Omega2))
	for e := range count {
		i, i2 := neurons(e)
		copy(columns.Row(e), m.couplings(s, j, i, i2))
	}
	return exact.FactorOf(columns.ByRows(), m.Prec)
}

// withItself pairs neuron i with itself.
func withItself(i int) (int, int) { return i, i }

// geometricMean returns √(xy), for positive x and y.
func geometricMean(c calc.Prec, x, y *exact.Ball) *exact.Ball {
	if x == y {
		return x
	}
	return c.Sqrt(c.Mul(x, y))
}

// inherited returns what the layer before adds to σ's argument, over μ_i μ_i′, on the first rows. It has a row
// for each pair (x,y), and a column for each of count pairs of neurons.
func (k *Kernel) inherited(rows, count int, neurons func(e int) (i, i2 int)) *exact.Matrix {
	n, out := k.trace.X[0].Rows, exact.NewMatrix(rows*rows, count)
	k.model.couplingFactor(&k.scaling[k.j], k.j, count, neurons).AddProduct(out, exact.Lines{Count: out.Rows, Len: k.before.Cols,
		Line: func(pair int, _ []exact.Ball) []exact.Ball { return k.before.Row(pair/rows*n + pair%rows) }})
	return out
}

// block sets at(x, y) to K_ii′(x,y) on the first rows, for the two neurons. Their part of inherited is in that column.
func (k *Kernel) block(ctx context.Context, left, right kernelNeuron, rows int, inherited *exact.Matrix, column int, at func(x, y int) *exact.Ball) (err error) {
	s, prec, i, i2 := &k.scaling[k.j], k.model.Prec, left.index, right.index
	mu := geometricMean(calc.Prec(prec), &s.Mu2[i], &s.Mu2[i2])
	argument := func(zeta *exact.Ball, x, y int) *exact.Ball {
		zeta.Mul(mu, zeta.Add(&k.base[x*k.trace.X[0].Rows+y], inherited.At(x*rows+y, column), prec), prec)
		return zeta
	}
	var zetas, sums [tanhsum.Lanes]exact.Ball
	spread := shortSeries.Get().(*tanhsum.Series)
	defer shortSeries.Put(spread)
	for x := range rows {
		if left.short != nil {
			spread.Spread(left.short[x/tanhsum.Lanes], x%tanhsum.Lanes)
		}
		for first := 0; first < rows; first += tanhsum.Lanes {
			zeta := zetas[:min(rows-first, tanhsum.Lanes)]
			for lane := range zeta {
				argument(&zeta[lane], x, first+lane)
			}
			summed := left.short != nil && spread.Sigma(sums[:], right.short[first/tanhsum.Lanes], zeta, prec)
			for lane := range zeta {
				switch y := first + lane; {
				case summed:
					*at(x, y) = sums[lane]
				case left.long != nil:
					*at(x, y), err = left.long[x].sigma(&right.long[y], &zeta[lane], prec)
				default:
					*at(x, y), err = k.model.Layers[k.j].Activation.Sigma(k.trace.Z[k.j].At(x, i), k.trace.Z[k.j].At(y, i2), &zeta[lane], prec)
				}
				if err = cmp.Or(err, ctx.Err()); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// diagonals returns K_ii(x,y) in the layer in hand, as pairs × neurons.
func (k *Kernel) diagonals(ctx context.Context) (*exact.Matrix, error) {
	n := k.trace.X[0].Rows
	// Each entry takes the place of what it inherits.
	out := k.inherited(n, k.model.Layers[k.j].Width(), withItself)
	return out, parallel.Each(ctx, k.jobs, out.Cols, func(i int) error {
		own := k.neurons(i, i+1, n)[0]
		defer own.release()
		return k.block(ctx, own, own, n, out, i, func(x, y int) *exact.Ball { return out.At(x*n+y, i) })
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
	out, all := exact.NewMatrix(outputs*rows, outputs*rows), k.neurons(0, outputs, rows)
	return out, parallel.Each(ctx, k.jobs, outputs, func(i int) error {
		inherited := k.inherited(rows, outputs, func(i2 int) (int, int) { return i, i2 })
		for i2 := range outputs {
			at := func(x, y int) *exact.Ball { return out.At(i*rows+x, i2*rows+y) }
			if err := k.block(ctx, all[i], all[i2], rows, inherited, i2, at); err != nil {
				return err
			}
		}
		return nil
	})
}
