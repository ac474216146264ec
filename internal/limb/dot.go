package limb

import "math/bits"

// AccumulatorWords is the greatest length of an accumulator's sum in words.
const AccumulatorWords = 15

// An Accumulator sums products of fractions in fixed point. The zero value is 0.
//
// AddN(x, y, shift, sign), for N from 2 to 6, adds (-1)^sign·x·y·2^-shift,
// where x and y are fractions in [0, 1) with the most significant limb first,
// sign is 0 or 1, and shift < 64(N+1).
//
// It errs by less than (N+2)·2^(-64N-shift), and not at all if x·y is a
// multiple of 2^-64N. For it leaves out the products x[i]·y[j] with i+j >= N:
// less than 2^-64N for each i < N, and for all i >= N together. It then keeps
// N+1 words after a shift of at most 63 bits, which drops less than 2^-64N.
type Accumulator struct {
	// Both word[i] and the signed carry[i] have weight 2^-64i. Counting the
	// carries apart gives every addition the same length and no branch.
	word  [AccumulatorWords]uint64
	carry [8]uint64
}

// Sum writes the magnitude of the sum to w as a little-endian multiple of
// 2^(-64(len(w)-1)), and reports whether it is negative. w needs
// N + 2 + shift/64 words for the greatest shift that was used.
func (a *Accumulator) Sum(w []uint64) (neg bool) {
	var up int64 // signed carry into word i
	for j := range w {
		i := len(w) - 1 - j
		if i < len(a.carry) {
			up += int64(a.carry[i])
		}
		sum, c := bits.Add64(a.word[i], uint64(up), 0)
		w[j], up = sum, up>>63+int64(c)
	}
	return Magnitude(w)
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
