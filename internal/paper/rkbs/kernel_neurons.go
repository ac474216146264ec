package rkbs

import (
	"slices"
	"sync"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
	"github.com/rkbsverify/rkbsverify/internal/real/tanhsum"
)

// A kernelNeuron holds one neuron's series on the first rows: in fixed point, a few rows to a
// Series, or else in balls.
type kernelNeuron struct {
	index int
	short []*tanhsum.Series
	long  []taylor
}

var shortSeries = sync.Pool{New: func() any { return new(tanhsum.Series) }}

// release gives up the memory of series that are no longer needed.
func (n kernelNeuron) release() {
	for _, s := range n.short {
		shortSeries.Put(s)
	}
}

// neurons returns the series of neurons from ≤ i < to on the first n rows. All have one form.
func (k *Kernel) neurons(from, to, n int) []kernelNeuron {
	var z, zeta []exact.Ball
	out := make([]kernelNeuron, to-from)
	for i := from; i < to; i++ {
		out[i-from].index = i
		for r := range n {
			z, zeta = append(z, *k.trace.Z[k.j].At(r, i)), append(zeta, *k.phi.Zeta[k.j].At(r, i))
		}
	}
	var long []taylor
	switch a := k.model.Layers[k.j].Activation; {
	case k.cut != nil:
		long = cutTaylors(a, z, k.cut[k.j], k.model.Prec)
	case isTanh(a) && k.setShort(out, n, calc.Prec(64).Largest(zeta)):
		return out
	default: // A series that gains under half a bit a term is left to Sigma, which is faster near the radius.
		long = newTaylors(a, z, zeta, 2*int(k.model.Prec), k.model.Prec)
	}
	for i := range out {
		out[i].long = long[i*n:][:n]
	}
	return out
}

// setShort gives the neurons their series in fixed point, if all have that form. By
// Cauchy–Schwarz, no pair of them has an argument above zeta, the largest of their own.
func (k *Kernel) setShort(neurons []kernelNeuron, rows int, zeta *exact.Ball) bool {
	points, bits := make([]tanhsum.Point, len(neurons)*rows), uint(0)
	for e := range points {
		if points[e], bits = (shortRow{Model: k.model, trace: k.trace, j: k.j, r: e % rows}).point(neurons[e/rows].index, zeta); bits == 0 {
			return false
		}
	}
	for i := range neurons {
		for few := range slices.Chunk(points[i*rows:][:rows], tanhsum.Lanes) {
			s := shortSeries.Get().(*tanhsum.Series)
			s.Set(few, bits, false)
			neurons[i].short = append(neurons[i].short, s)
		}
	}
	return true
}
