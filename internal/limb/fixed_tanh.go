package limb

import (
	"math"
	"math/bits"
)

// Tanh sets z to tanh(x/2) with an error under 2^-acc, for 0 < x <= 256 and
// acc <= 366. It returns the slope 1 - tanh²(x/2) to within a factor 1 ± 2^-48.
// x may be off by 2^-FixedBits, and is overwritten.
//
// With q = exp(-x), any K and P = qK, the result is (K-P)/(K+P) = (K-P)·Σ u^j for
// u = 1-K-P. One limb of K, just under 1/(1+q), leaves 0 <= u < 6·2^-64, and the
// truncation of P raises that to no more than 2^-59. No partial sum reaches 1.
//
// With w >= acc+9 and δ = 2^-w, q is off by 128δ from the exponential, as k <= -1, and
// by 16δ from its scaling. P is off by 16δ, which is as if q were off by 33δ more.
// The slope in q is at most 2, which makes 354δ. Horner's rule adds 32δ, and the
// tail and the complement add 2δ each. That is under 512δ.
//
// For the slope 4q/(1+q)², w >= 64 gives q to within a factor 1 ± 2^-51, and there
// are three more roundings.
func Tanh(z, x *Fixed, acc int) (slope float64) {
	w := max(acc+9, 64)
	n := limbsFor(w)
	x.Neg()
	var q, scale, recip, u Fixed
	k := expFraction(&q, x, w)
	head := math.Float64frombits(uint64(1023+k)<<52 | q[fixedLimbs-1]>>12)
	scale[(k+FixedBits)>>6] = 1 << (k & 63)
	fixedMulAdd(&q, &q, &scale, &scale, n)

	recip[fixedLimbs-1], _ = bits.Div64(1<<62, 0, 1<<62+q[fixedLimbs-1]>>2+1)
	fixedMulAdd(&q, &recip, &q, &u, n)
	var c [1]Fixed
	c[0].sub(&recip, &q)
	u.add(&recip, &q)
	u.complement()
	fixedHorner(z, &u, c[:], 0, w/59, w, 58)
	return 4 * head / float64((1+head)*(1+head))
}
