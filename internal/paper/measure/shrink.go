package measure

import (
	"context"
	"errors"
	"hash/maphash"
	"math/big"
	"slices"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
)

// errMisled means that floats or residues gave a wrong guide. Another attempt has more
// bits and another prime.
var errMisled = errors.New("the elimination was misled by rounding")

// An attempt reduces a network once, at one precision and with one prime.
type attempt struct {
	ctx   context.Context
	jobs  int
	field field
	prec  uint
	exact bool // the features are the true ones, and the new weights must be exact too
}

// shrink removes neurons from hidden, whose outputs on the rows are x, and changes
// next's weights so that its z on those rows stays. It reports whether anything changed.
func (a *attempt) shrink(hidden, next *ratLayer, x ratMatrix) (changed bool, err error) {
	merged := mergeTwins(hidden, next)
	t, err := a.multipliers(x, next.weights[:len(next.weights)-1], hidden.Beta)
	if err != nil || t == nil {
		return merged, err
	}
	var keep []int
	for k := range t {
		if t[k].Sign() != 0 {
			keep = append(keep, k)
		}
	}
	if len(t) == 1 && len(keep) == 0 {
		return merged, nil
	} else if len(keep) == 0 {
		keep = []int{0} // a layer needs a neuron; this one has no effect
	}
	var weights ratMatrix
	for _, k := range keep {
		row := make([]*big.Rat, len(next.weights[k]))
		for i, w := range next.weights[k] {
			row[i] = new(big.Rat).Mul(w, t[k])
		}
		weights = append(weights, row)
	}
	next.weights = append(weights, next.weights[len(t)])
	for r, row := range hidden.weights {
		hidden.weights[r] = pick(row, keep)
	}
	if hidden.Beta != nil {
		hidden.Beta = pick(hidden.Beta, keep)
	}
	return true, nil
}

func pick[T *big.Rat | *big.Int | exact.Number](from []T, keep []int) (out []T) {
	for _, k := range keep {
		out = append(out, from[k])
	}
	return out
}

// mergeTwins moves the outgoing weights of neurons that have the same incoming ones to
// the twin with the largest β, and leaves the others with none. By the triangle
// inequality that does not raise the variation.
func mergeTwins(hidden, next *ratLayer) (merged bool) {
	kept := map[uint64][]int{} // one neuron of each kind, by the hash of its weights
	for k, key := range columnHashes(hidden.weights) {
		at := slices.IndexFunc(kept[key], func(other int) bool {
			return !slices.ContainsFunc(hidden.weights, func(row []*big.Rat) bool { return row[k].Cmp(row[other]) != 0 })
		})
		if at < 0 {
			kept[key] = append(kept[key], k)
			continue
		}
		to := kept[key][at]
		from := k
		if hidden.Beta != nil && hidden.Beta[to].Cmp(hidden.Beta[k]) < 0 {
			from, to, kept[key][at] = to, k, k
		}
		for i, w := range next.weights[from] {
			next.weights[to][i], next.weights[from][i] = new(big.Rat).Add(next.weights[to][i], w), new(big.Rat)
		}
		merged = true
	}
	return merged
}

// columnHashes returns a hash of each column. It reads row by row, as the fractions lie in memory.
func columnHashes(m ratMatrix) []uint64 {
	seed, hashes := maphash.MakeSeed(), make([]uint64, len(m[0]))
	for _, row := range m {
		for k, q := range row {
			hashes[k] += uint64(q.Sign())
			for _, n := range [...]*big.Int{q.Num(), q.Denom()} {
				for _, word := range n.Bits() {
					hashes[k] = maphash.Comparable(seed, [2]uint64{hashes[k], uint64(word)})
				}
			}
		}
	}
	return hashes
}

// multipliers returns t ≥ 0 with Σ t_k v_k = Σ v_k and no larger Σ t_k‖w_k‖/β_k, for which
// the v_k with t_k > 0 are independent. v_k has the entry x[n][k]·w[k][i] for each row n and
// output i. It returns nil if the v_k are independent as they are.
func (a *attempt) multipliers(x, w ratMatrix, beta []exact.Number) ([]*big.Rat, error) {
	// Scaling an equation changes nothing, so make them all whole.
	width, outputs := len(w), len(w[0])
	features, weights := make([][]*big.Int, len(x)), make([][]*big.Int, outputs)
	for i := range weights {
		weights[i], _ = clearDenominators(w.column(i))
	}
	equation := func(e int) []*big.Int {
		n, row := e/outputs, make([]*big.Int, width)
		if features[n] == nil {
			features[n], _ = clearDenominators(x[n])
		}
		for k := range row {
			row[k] = new(big.Int).Mul(features[n][k], weights[e%outputs][k])
		}
		return row
	}
	chosen, err := a.field.independent(a.ctx, len(x)*outputs, width, func(e int) (residues []uint64) {
		for _, v := range equation(e) {
			residues = append(residues, a.field.of(v))
		}
		return residues
	})
	if err != nil || len(chosen) == width {
		return nil, err
	}
	var rows [][]*big.Int
	for _, e := range chosen {
		rows = append(rows, equation(e))
	}
	b, err := newTableau(a.ctx, rows, width, a.field, a.prec)
	if err == nil {
		err = b.eliminate(costs(w, beta, a.prec))
	}
	switch {
	case err != nil:
		return nil, err
	case slices.ContainsFunc(b.t, func(t exact.Ball) bool { return !t.NonNegative() }):
		return nil, errMisled
	case !a.exact:
		return midpoints(b.t, a.prec)
	}
	for i, row := range rows {
		total := new(big.Int)
		for _, v := range row {
			total.Add(total, v)
		}
		rows[i] = append(pick(row, b.basis), total)
	}
	num, den, ok, err := solve(a.ctx, rows, a.jobs)
	if !ok {
		return nil, errors.Join(err, errMisled)
	}
	t := make([]*big.Rat, width)
	for k := range t {
		t[k] = new(big.Rat)
	}
	for i, k := range b.basis {
		t[k].SetFrac(num[i], den)
	}
	return t, nil
}

// costs returns ‖w_k‖₂/β_k.
func costs(w ratMatrix, beta []exact.Number, prec uint) []exact.Ball {
	c, out := calc.Prec(prec), make([]exact.Ball, len(w))
	for k, row := range w {
		balls := make([]exact.Ball, len(row))
		for i, q := range row {
			balls[i].SetRat(q, prec)
		}
		if out[k] = *c.Norm(balls); beta != nil {
			out[k].Quo(&out[k], c.Number(beta[k]), prec)
		}
	}
	return out
}
