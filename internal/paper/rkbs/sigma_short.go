package rkbs

import (
	"cmp"
	"context"
	"sync"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/fn"
	"github.com/rkbsverify/rkbsverify/internal/network"
	"github.com/rkbsverify/rkbsverify/internal/real/tanhsum"
	"github.com/rkbsverify/rkbsverify/internal/run/parallel"
	"github.com/rkbsverify/rkbsverify/series"
)

// sigmaBits returns the bits to which σ is summed in fixed point. The guard bits of a pass are
// for the cancellation in a step, and the sums in Φ need fewer than half of them.
func (m *Model) sigmaBits() uint { return max(m.Prec-m.Spare, 96) - 32 }

// A shortRow is the neurons of layer j on row r of a trace, for the sums in fixed point.
type shortRow struct {
	*Model
	trace       *network.Trace
	j, r        int
	derivatives bool // of σ are wanted
}

// point returns neuron i with the argument zeta, and the bits of its sums, or 0 if it has none.
// σ's derivative in z vanishes with z, and fixed point would not give it its digits near there.
func (s shortRow) point(i int, zeta *exact.Ball) (p tanhsum.Point, bits uint) {
	const guard = 24
	p, bits = tanhsum.Point{Value: s.trace.X[s.j+1].At(s.r, i), Slope: s.trace.Slope[s.j].At(s.r, i), Zeta: zeta}, s.sigmaBits()
	if s.derivatives {
		bits += guard
	}
	if !p.Suits(bits) || s.derivatives && p.Value.Exponent() <= -guard {
		return p, 0
	}
	return p, bits
}

// batches shows visit the series of a few neurons at a time, with their arguments. It returns
// the neurons that have none.
func (s shortRow) batches(zeta []exact.Ball, visit func(short *tanhsum.Series, neurons []int, zeta []exact.Ball)) (left []int) {
	b := batchPool.Get().(*batch)
	defer batchPool.Put(b)
	tanh, n, bits := isTanh(s.Layers[s.j].Activation), 0, uint(0)
	for i := range zeta {
		if p, own := s.point(i, &zeta[i]); tanh && own > 0 {
			b.points[n], b.neurons[n], b.zeta[n] = p, i, zeta[i]
			n, bits = n+1, own
		} else {
			left = append(left, i)
		}
		if n == tanhsum.Lanes || n > 0 && i == len(zeta)-1 {
			b.series.Set(b.points[:n], bits, s.derivatives)
			visit(&b.series, b.neurons[:n], b.zeta[:n])
			n = 0
		}
	}
	return left
}

type batch struct {
	series  tanhsum.Series
	points  [tanhsum.Lanes]tanhsum.Point
	neurons [tanhsum.Lanes]int
	zeta    [tanhsum.Lanes]exact.Ball
}

var batchPool = sync.Pool{New: func() any { return new(batch) }}

// EachPlainSigma visits the neurons and rows of t whose σ is summed in fixed point, with that σ in
// balls. The norms and the kernel share the fixed-point sums, so neither can check the other's.
func (m *Model) EachPlainSigma(ctx context.Context, jobs int, t *network.Trace, phi *Phi, visit func(j, r, i int, sigma *exact.Ball)) error {
	rows := t.Output().Rows
	return parallel.Ordered(ctx, jobs, len(phi.Zeta)*rows, func(e int) ([]*exact.Ball, error) {
		j, r := e/rows, e%rows
		a, z, zeta := m.Layers[j].Activation, t.Z[j].Row(r), phi.Zeta[j].Row(r)
		if !isTanh(a) {
			return nil, nil
		}
		sums := make([]*exact.Ball, len(z))
		for i := range sums {
			if _, bits := (shortRow{Model: m, trace: t, j: j, r: r}).point(i, &zeta[i]); bits > 0 {
				sigma, err := a.Sigma(&z[i], &z[i], &zeta[i], bits)
				if err = cmp.Or(err, ctx.Err()); err != nil {
					return nil, err
				}
				sums[i] = &sigma
			}
		}
		return sums, nil
	}, func(e int, sums []*exact.Ball) {
		for i, sigma := range sums {
			if sigma != nil {
				visit(e/rows, e%rows, i, sigma)
			}
		}
	})
}

// isTanh reports whether a is declared to be tanh plus a constant, and to be 0 at 0.
func isTanh(a *series.Activation) bool {
	f := fn.Named(a.Name())
	return f != nil && f.Activation.TanhScale == 1 && f.KeepsZeroSign
}

// shortJet returns the series that a jet needs, with the coefficients in a lane of short.
func shortJet(short *tanhsum.Series, lane int, a *series.Activation, z, zeta *exact.Ball, prec uint) taylor {
	t := taylor{act: a, z: z, reach: reachFor(a, z, zeta), g: make([]exact.Ball, short.Order()+1)}
	for l := range t.g {
		short.Coefficient(&t.g[l], lane, l, prec)
	}
	tail := a.Tail(z, t.reach, short.Order()-1)
	t.tail = &tail
	return t
}
