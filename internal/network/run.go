package network

import (
	"context"
	"sync"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
	"github.com/rkbsverify/rkbsverify/internal/real/lazy"
	"github.com/rkbsverify/rkbsverify/internal/run/parallel"
)

// A Run is one problem at one precision. It computes what several claims need
// once, when first asked, and works through the rows in blocks so that memory
// does not grow with them.
type Run struct {
	*Problem
	Workers
	Prec   uint
	Before *Net

	// Gradient returns the gradient of the sum of all rows' losses.
	Gradient func() (*Gradient, error)
	// Moved returns the step and the network after it.
	Moved func() (*Move, error)

	blocks []Block
	traces Cache[*Trace]
}

// Workers says how a Run spends its time. It never changes a result.
type Workers struct {
	Context  context.Context
	Jobs     int
	Progress func(done, total int) // rows of the sweep in hand; may be nil
}

// A Move is a step and the network after it.
type Move struct {
	Step  []*Affine
	After *Net
}

// A Block is the rows From ≤ r < To.
type Block struct{ Index, From, To int }

// NewRun prepares the valid problem p at prec bits.
func NewRun(p *Problem, prec uint, w Workers) *Run {
	r := &Run{Problem: p, Prec: prec, Before: p.Net(prec), Workers: w}
	r.Gradient = sync.OnceValues(func() (*Gradient, error) { return r.GradientOf(r.Before, r.Trace) })
	r.Moved = sync.OnceValues(r.move)
	// Sums are rounded block by block, so the blocks depend on the rows alone.
	// Small data still gets many, to share among threads. But a block also costs
	// a pass over all weights, so it has enough rows to outweigh that.
	weights, neurons := 0, 0
	for _, l := range p.Layers {
		weights, neurons = weights+len(l.Weights.Data), neurons+l.Outputs()
	}
	const mostRows = 48 // as many as a product takes through the weights at a time
	size := min(max((p.X.Rows+15)/16, weights/neurons/2), mostRows)
	for from := 0; from < p.X.Rows; from += size {
		// The last blocks of a long table are smaller, so that threads end together.
		if size == mostRows && from >= 4*mostRows && p.X.Rows-from < 2*mostRows {
			size = mostRows / 2
		}
		r.blocks = append(r.blocks, Block{len(r.blocks), from, min(from+size, p.X.Rows)})
	}
	return r
}

// Sweep runs work on every block of rows, in parallel, and passes the results
// to fold in the order of the rows.
func Sweep[T any](r *Run, work func(Block) (T, error), fold func(Block, T)) error {
	return parallel.Ordered(r.Context, r.Jobs, len(r.blocks),
		func(i int) (T, error) { return work(r.blocks[i]) },
		func(i int, v T) {
			if fold(r.blocks[i], v); r.Progress != nil {
				r.Progress(r.blocks[i].To, r.X.Rows)
			}
		})
}

// Stack joins what block gives for each block of rows: an entry per row and output.
func (r *Run) Stack(block func(Block) *exact.Matrix) (*exact.Matrix, error) {
	all := &exact.Matrix{Rows: r.X.Rows, Cols: r.Outputs()}
	return all, Sweep(r, func(b Block) (*exact.Matrix, error) { return block(b), nil }, func(_ Block, m *exact.Matrix) { all.Data = append(all.Data, m.Data...) })
}

// Rows returns the inputs of a block.
func (r *Run) Rows(b Block) *lazy.Matrix { return r.X.Slice(b.From, b.To).Lazy(r.Prec) }

// Trace returns the forward pass on a block, before the step.
func (r *Run) Trace(b Block) *Trace {
	t, _ := r.traces.Get(r, b, func() (*Trace, error) { return r.Before.Forward(r.Rows(b)), nil })
	return t
}

// FirstRows returns the forward pass on up to n rows, before the step.
func (r *Run) FirstRows(n int) *Trace { return r.Before.Forward(r.Rows(Block{To: min(n, r.X.Rows)})) }

// A Cache keeps a result for each of a run's first blocks, as far as a fixed
// amount of memory goes. The zero Cache is ready to use.
type Cache[T any] struct{ kept sync.Map }

// cacheBytes is about the most that one Cache holds.
const cacheBytes = 96 << 20

// Get returns compute's result for b, which takes a few balls per neuron and row.
func (c *Cache[T]) Get(r *Run, b Block, compute func() (T, error)) (T, error) {
	if v, ok := c.kept.Load(b.Index); ok {
		return v.(T), nil
	}
	v, err := compute()
	balls := r.X.Cols
	for _, l := range r.Layers {
		balls += 3 * l.Outputs()
	}
	if err == nil && b.To*balls <= cacheBytes/BallBytes(r.Prec) {
		c.kept.Store(b.Index, v)
	}
	return v, err
}

// Has reports whether the result for b is kept.
func (c *Cache[T]) Has(b Block) bool {
	_, ok := c.kept.Load(b.Index)
	return ok
}

// BallBytes estimates the memory of one ball.
func BallBytes(prec uint) int {
	if prec <= 320 {
		return 72
	}
	return 160 + int(prec/4)
}

// Risk returns the objective that the step descends, from the sum of the losses.
func (r *Run) Risk(sum *exact.Ball) *exact.Ball {
	if r.MeanRisk() {
		return new(exact.Ball).QuoInt(sum, int64(r.X.Rows), r.Prec)
	}
	return sum
}

func (r *Run) move() (*Move, error) {
	step := make([]*Affine, len(r.Layers))
	for j := range step {
		if r.Step.Kind == GivenStep {
			step[j] = r.affine(j, r.Step.Layers[j], r.Prec)
			continue
		}
		g, err := r.Gradient()
		if err != nil {
			return nil, err
		}
		step[j] = g.Layers[j].Scaled(r.rates(j))
	}
	return &Move{Step: step, After: r.Before.Plus(step)}, nil
}

// rates returns what multiplies the summed gradient in layer j's A and in its C
// to give their changes.
func (r *Run) rates(j int) (a, c *exact.Ball) {
	p, l := calc.Prec(r.Prec), &r.Layers[j]
	rate := calc.Neg(p.Number(r.Step.Rate))
	if r.Step.Kind == PaperStep {
		// A = W/√H, so ΔA = −η∇_W/√H = −η∇_A/H. C = αb, so ΔC = −ηα∇_b = −ηα²∇_C.
		return p.Quo(rate, calc.Int(int64(l.Outputs()))), p.Mul(rate, p.Sqr(p.Number(l.Alpha)))
	}
	rate = p.Quo(rate, calc.Int(int64(r.X.Rows)))
	if l.Alpha.Sign() == 0 {
		return rate, new(exact.Ball)
	}
	return rate, rate
}

// PaperParams returns layer j's W and b, and the step's ΔW and Δb, as the A and
// C of two maps.
func (r *Run) PaperParams(j int, m *Move) (params, step *Affine) {
	params, step = r.paper(j, r.Before.Maps[j]), r.paper(j, m.Step[j])
	if r.Form == PaperForm { // the stored numbers need no rounding, and keep a b where α is 0
		params = r.Layers[j].stored(r.Prec)
		if r.Step.Kind == GivenStep {
			step = r.Step.Layers[j].stored(r.Prec)
		}
	}
	return params, step
}
