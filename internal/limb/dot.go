package limb

import (
	"math"
	"math/bits"
)

// AccumulatorWords is the greatest length of an accumulator's sum in words.
const AccumulatorWords = 15

// An Accumulator holds a dot product in fixed point. The kernels in assembly
// rely on the offsets of its fields.
//
// Call 2^(x.Exp+y.Exp-Top) the scale of a term x·y. Working with n limbs, a
// term errs by less than (n+2)·2^-64n of its scale, and not at all if the
// product of the two fractions is a multiple of 2^-64n. For the products
// x.M[i]·y.M[j] with i+j >= n are left out: less than 2^-64n for each i < n, and
// for all i >= n together. Then n+1 words are kept after a shift of at most 64
// bits, which drops less than 2^-64n.
type Accumulator struct {
	Top     int64   // the greatest x.Exp+y.Exp among the terms whose midpoint is not 0
	Spread  float64 // Σ scale·(x.Rad·(Leading(y)+y.Rad) + y.Rad·Leading(x)), rounded to nearest
	Weight  float64 // Σ scale, rounded to nearest
	Skipped int64   // how many terms were left out of all sums; see Skips
	gaps    uint64  // the union of the bits of Top-x.Exp-y.Exp

	// Both the signed carry[i] and word[i] have weight 2^(Top+1-64i). Counting
	// the carries apart gives every addition the same length and no branch.
	carry [8]uint64
	word  [AccumulatorWords]uint64
}

// Add sums x[i]·y[i], or x[i]·y[len-1-i] if reversed, into an a that is still
// zero. It works with n limbs, from 2 to 6. It reports false, and sums nothing,
// if the Form of an operand is not 0.
func (a *Accumulator) Add(x, y []Operand, reversed bool, n int) bool {
	a.Top = math.MinInt64 / 2
	first, step := 0, 1
	if reversed {
		first, step = len(x)-1, -1
	}
	return len(x) == 0 || a.addProducts(x, y[:len(x)], first, step, n)
}

// Skips reports whether Add leaves a term out, because its midpoint is 0 or
// its scale is at most 2^-64(n+1). No float in the other terms can underflow.
func (a *Accumulator) Skips(x, y *Operand, n int) bool {
	return x.M[0]&y.M[0] == 0 || a.Top-x.Exp-y.Exp >= 64*int64(n+1)
}

func (a *Accumulator) addProductsGo(xs, ys []Operand, first, step, n int) bool {
	top := a.Top
	for i := range xs {
		x, y := &xs[i], &ys[first+i*step]
		if x.Form|y.Form != 0 {
			return false
		}
		if x.M[0]&y.M[0] != 0 {
			top = max(top, x.Exp+y.Exp)
		}
	}
	a.Top = top

	for i := range xs {
		x, y := &xs[i], &ys[first+i*step]
		if a.Skips(x, y, n) {
			a.Skipped++
			continue
		}
		gap := uint64(top - x.Exp - y.Exp)
		a.gaps |= gap
		scale := Pow2(-int64(gap))
		a.Spread += float64(scale * (float64(x.Rad*(Leading(y.M[0])+y.Rad)) + float64(y.Rad*Leading(x.M[0]))))
		a.Weight += scale

		var sign uint64
		if x.Neg != y.Neg {
			sign = 1
		}
		switch n {
		case 2:
			a.add2(&x.M, &y.M, gap, sign)
		case 3:
			a.add3(&x.M, &y.M, gap, sign)
		case 4:
			a.add4(&x.M, &y.M, gap, sign)
		case 5:
			a.add5(&x.M, &y.M, gap, sign)
		default:
			a.add6(&x.M, &y.M, gap, sign)
		}
	}
	return true
}

// Sum returns the sum made with n limbs as ±w·2^exp. The little-endian w is
// part of space.
func (a *Accumulator) Sum(space *[AccumulatorWords]uint64, n int) (neg bool, w []uint64, exp int64) {
	last := n + 1 + int(a.gaps/64)
	w = space[:last+1]
	var up int64 // signed carry into word i
	for j := range w {
		i := last - j
		if i < len(a.carry) {
			up += int64(a.carry[i])
		}
		sum, c := bits.Add64(a.word[i], uint64(up), 0)
		w[j], up = sum, up>>63+int64(c)
	}
	return Magnitude(w), w, a.Top + 1 - 64*int64(last)
}

// Magnitude replaces the little-endian two's complement integer w by its
// absolute value, and reports whether it was negative.
func Magnitude(w []uint64) (neg bool) {
	sign := w[len(w)-1] >> 63
	c := sign
	for i := range w {
		w[i], c = bits.Add64(w[i]^-sign, 0, c)
	}
	return sign != 0
}
