package exact

import (
	"math/bits"

	"github.com/rkbsverify/rkbsverify/internal/limb"
)

// wholeLimb is the index of the integer limb of a limb.Fixed.
const wholeLimb = limb.FixedBits / 64

// toFixed sets an f that is still 0 to |midpoint|·2^e, rounded down. That must
// be less than 2^63.
func (x *Ball) toFixed(f *limb.Fixed, e int64) {
	if x.form == heap {
		x.fixedWords(f[:], -e-limb.FixedBits)
	} else {
		f.SetMantissa(&x.m, x.exp+e)
	}
}

// floatRadius returns an upper bound on a radius of at most 2^100. It is 0 or so
// large that its product with 2^−400 is a normal float.
func (x *Ball) floatRadius() float64 {
	r := x.radius()
	return float64(r.man * pow2(max(r.exp, -600)))
}

// setFixed sets z to (±y ± rad) × 2^exp, for y ≥ 0 and prec ≤ inlineBits. The
// positive rad may have lost up to 8 roundings.
func (z *Ball) setFixed(neg bool, y *limb.Fixed, exp int64, rad float64, prec uint) *Ball {
	w, top, lost := (*[wholeLimb]uint64)(y[1:]), int64(64), y[0]
	if y[wholeLimb] == 0 {
		w, top, lost = (*[wholeLimb]uint64)(y[:]), 0, 0
	}
	if w[5] == 0 {
		return z.setWords(neg, y[:], exp-limb.FixedBits, newMag(rad*inflate, exp), prec)
	}
	s := uint(bits.LeadingZeros64(w[5])) & 63
	top -= int64(s)
	z.m[0] = w[5]<<s | w[4]>>1>>(63-s)
	z.m[1] = w[4]<<s | w[3]>>1>>(63-s)
	z.m[2] = w[3]<<s | w[2]>>1>>(63-s)
	z.m[3] = w[2]<<s | w[1]>>1>>(63-s)
	z.m[4] = w[1]<<s | w[0]>>1>>(63-s)

	prec = max(prec, 1)
	last := (prec - 1) / 64
	low := z.m[last] & (1<<(-prec&63) - 1)
	z.m[last] -= low
	lost |= low | w[0]<<s
	for i := last + 1; i < inlineLimbs; i++ {
		lost |= z.m[i]
		z.m[i] = 0
	}
	rad = float64(rad * pow2(-top))
	if lost != 0 {
		rad += pow2(-int64(prec))
	}
	z.exp, z.r, z.neg, z.n, z.form, z.big = exp+top, rad*inflate, neg, uint8(last+1), inline, nil
	return z.settle()
}
