package rkbs

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
	"github.com/rkbsverify/rkbsverify/internal/real/lazy"
	"github.com/rkbsverify/rkbsverify/internal/run/parallel"
	"github.com/rkbsverify/rkbsverify/series"
)

// Flipped returns the model with the signs of the step's entries drawn from
// seed. The norms of Ψ do not change.
func (m *Model) Flipped(seed uint64) *Model {
	return m.withStep(func(part int, x *lazy.Matrix) *lazy.Matrix {
		rng, signs := rand.NewPCG(seed, uint64(part)), make([]uint64, x.Rows*x.Cols/64+1)
		for i := range signs {
			signs[i] = rng.Uint64()
		}
		return x.Changed(func(entry *exact.Ball, i int) {
			if signs[i/64]>>(i%64)&1 == 1 {
				entry.Neg(entry)
			}
		})
	})
}

// StepKernel returns L_ii′(Δ,Δ′) = ⟨Ψ_i(Δ), Ψ_i′(Δ′)⟩ on the first outputs, for n
// steps of one network. The entry for steps a and b is at (i·n + a, i′·n + b). It
// is undefined if its series is not proved to converge. With a cut, it is the kernel of the
// cut vectors.
func StepKernel(ctx context.Context, jobs int, steps []*Model, s Scaling, outputs int, cut Cut) (*exact.Matrix, error) {
	n, last, prec := len(steps), len(s)-1, steps[0].Prec
	scratch := sync.Pool{New: func() any { return new([2][]stepNeuron) }}
	// neuron returns neuron i of layer j under each step, in the storage of into.
	neuron := func(into *[]stepNeuron, j, i int) []stepNeuron {
		*into = slices.Grow((*into)[:0], n)[:n]
		for a, m := range steps {
			l, to := &m.Layers[j], &(*into)[a]
			*to = stepNeuron{i, l.DW.ReadColumn(&to.dw, i), &l.DB[i]}
		}
		return *into
	}
	passed := exact.NewMatrix(n*n, 0) // L_kk/ω_k² of the layer before, for each pair of steps
	for j := range last {
		own := exact.NewMatrix(n*n, len(s[j].Mu2))
		err := parallel.Each(ctx, jobs, own.Cols, func(k int) error {
			room := scratch.Get().(*[2][]stepNeuron)
			defer scratch.Put(room)
			shadows, each := s[j].shadowProducts(k, k, prec), neuron(&room[0], j, k)
			for pair := range own.Rows {
				own.At(pair, k).Quo(stepEntry(each[pair/n], each[pair%n], &s[j], shadows, passed.Row(pair), cut, j, prec), &s[j+1].Omega2[k], prec)
			}
			return nil
		})
		if passed = own; err != nil {
			return nil, err
		}
	}
	out := exact.NewMatrix(outputs*n, outputs*n)
	return out, parallel.Each(ctx, jobs, outputs, func(i int) error {
		room := scratch.Get().(*[2][]stepNeuron)
		defer scratch.Put(room)
		left := neuron(&room[0], last, i)
		for i2 := range outputs {
			shadows, right := s[last].shadowProducts(i, i2, prec), neuron(&room[1], last, i2)
			for pair := range n * n {
				a, b := pair/n, pair%n
				*out.At(i*n+a, i2*n+b) = *stepEntry(left[a], right[b], &s[last], shadows, passed.Row(pair), cut, last, prec)
			}
		}
		return nil
	})
}

// A stepNeuron is one neuron's part of a step.
type stepNeuron struct {
	index int
	dw    []exact.Ball
	db    *exact.Ball
}

// shadowProducts returns ω̃_ki ω̃_ki′ for each input k, and nothing in the first layer.
func (s *LayerScaling) shadowProducts(i, i2 int, prec uint) []exact.Ball {
	out := make([]exact.Ball, len(s.Omega2))
	for k := range out {
		out[k] = *geometricMean(calc.Prec(prec), s.Shadow2.At(k, i), s.Shadow2.At(k, i2))
	}
	return out
}

// stepEntry returns L_ii′ in layer j.
func stepEntry(left, right stepNeuron, s *LayerScaling, shadows, passed []exact.Ball, cut Cut, j int, prec uint) *exact.Ball {
	c, i, i2 := calc.Prec(prec), left.index, right.index
	var inherited, term exact.Ball
	for k := range passed {
		term.Add(term.Mul(&left.dw[k], &right.dw[k], prec), &shadows[k], prec)
		inherited.Add(&inherited, term.Mul(&term, &passed[k], prec), prec)
	}
	sum := c.Add(c.Mul(calc.Int(2), left.db, right.db), c.Quo(c.Dot(left.dw, right.dw), inputShare(j)), &inherited)
	u := c.Quo(sum, geometricMean(c, &s.Mu2[i], &s.Mu2[i2]))
	if !calc.Abs(u).Less(calc.Int(1)) {
		return u.SetUndefined()
	}
	theta := series.Theta(u, prec)
	if cut != nil { // the terms past order n are uⁿθ(u)
		return c.Mul(&theta, c.Sub(calc.Int(1), c.PowInt(u, int64(cut[j]))))
	}
	return &theta
}
