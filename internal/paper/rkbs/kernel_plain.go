package rkbs

import (
	"context"
	"slices"
	"sync"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/network"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
	"github.com/rkbsverify/rkbsverify/internal/run/parallel"
)

// PlainKernel returns K_ii′(x,y) for two rows of t and every pair of the first outputs,
// straight from the recursion, as a check on a Kernel at any size of network. It takes the
// couplings from the base vector of Φ, and each σ from the activation itself.
func (m *Model) PlainKernel(ctx context.Context, jobs int, s Scaling, t *network.Trace, x, y, outputs int) (*exact.Matrix, error) {
	c, last := calc.Prec(m.Prec), len(m.Layers)-1
	var left, right [][]exact.Ball // K_kk(x,y) and 1, which have the product that Φ_k(x) and Φ_k(y) have
	entry := func(j, i, i2 int, u, v []exact.Ball) (exact.Ball, error) {
		if err := ctx.Err(); err != nil {
			return exact.Ball{}, err
		}
		return m.Layers[j].Activation.Sigma(t.Z[j].At(x, i), t.Z[j].At(y, i2), c.Dot(u, v), m.Prec-m.Spare)
	}
	bases := sync.Pool{New: func() any { return new([2][]exact.Ball) }} // on rows x and y
	for j, l := range m.Layers[:last] {
		own := make([][]exact.Ball, l.Width())
		err := parallel.Each(ctx, jobs, len(own), func(k int) error {
			b := bases.Get().(*[2][]exact.Ball)
			defer bases.Put(b)
			b[0], b[1] = l.phiBase(b[0][:0], c, &s[j], k, t.X[j].Row(x), left), l.phiBase(b[1][:0], c, &s[j], k, t.X[j].Row(y), right)
			value, err := entry(j, k, k, b[0], b[1])
			own[k] = []exact.Ball{value}
			return err
		})
		if err != nil {
			return nil, err
		}
		left, right = own, slices.Repeat([][]exact.Ball{{*calc.Int(1)}}, len(own))
	}
	out, l := exact.NewMatrix(outputs, outputs), &m.Layers[last]
	us := make([][]exact.Ball, outputs)
	for i := range us {
		us[i] = l.phiBase(nil, c, &s[last], i, t.X[last].Row(x), left)
	}
	for i2 := range outputs {
		v := l.phiBase(nil, c, &s[last], i2, t.X[last].Row(y), right)
		for i, u := range us {
			var err error
			if *out.At(i, i2), err = entry(last, i, i2, u, v); err != nil {
				return nil, err
			}
		}
	}
	return out, nil
}
