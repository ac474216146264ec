package tanhsum

import (
	"unsafe"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/limb"
)

const (
	digitBits = limb.LaneDigitBits
	maxDigits = limb.LaneDigits
)

// A fixed is a number below 3 in size in each lane. Its error is kept apart.
type fixed = limb.LaneFixed

// unit returns the weight of digit k.
func unit(k int) float64 { return limb.Pow2(-digitBits * k) }

// productError bounds what a product loses when it is taken to k digits. Cutting its factors costs
// under 3 units each. Of the pairs of digits that are left out, the k − 1 ≤ 6 with i + j = k + 2 are below 1 unit
// each, and all others are so together. The last rounding is another.
func productError(k int) float64 { return float64(16 * unit(k)) }

// digitsFor returns the fewest digits, up to k, for which productError·weight ≤ goal.
func digitsFor(k int, weight, goal float64) int {
	for k > 1 && float64(productError(k-1)*weight) <= goal {
		k--
	}
	return k
}

// size bounds a lane of x.
func size(x *fixed, lane int) float64 {
	head := x[0][lane]<<digitBits + x[1][lane]
	return float64(float64(max(head+1, -head)) * unit(1))
}

// fits reports whether x is inline and clearly below 2.
func fits(x *exact.Ball) bool {
	return operand(x).Form == 0 && x.Exponent() <= 1 && operand(x).Exp <= 1
}

// reach bounds all of an x that fits, and what set makes of it.
func reach(x *exact.Ball) float64 {
	o := operand(x)
	return float64(float64(o.M[0]>>11+1)*limb.Pow2(max(o.Exp, -500)-53)) + o.RadiusAbove() + unit(1)
}

// set sets a lane of z to k digits of an x that fits, and returns a bound on its distance
// from any point of x. The complement of the digits is a unit below their negative.
func set(z *fixed, lane int, x *exact.Ball, k int) float64 {
	o := operand(x)
	word := func(i int64) uint64 {
		if uint64(i) < uint64(len(o.M)) {
			return o.M[i]
		}
		return 0
	}
	flip, mask := uint64(0), ^uint64(0)
	if o.Neg {
		flip = mask
	}
	for i := range k + 1 {
		end := o.Exp + int64(digitBits*i) // that many bits of M end with this digit
		digit := word(end>>6-1)<<(end&63) | word(end>>6)>>1>>(63-end&63)
		z[i][lane], mask = int64((digit^flip)&mask), limb.LaneDigitMask
	}
	return o.RadiusAbove() + unit(k)
}

// slack makes up for the roundings of an error bound, which has been through fewer than 2^20
// operations on positive floats. Each bound is at least one unit, so underflow loses less still.
const slack = 1 + 0x1p-30

// toBall sets z to k digits of a lane of x, ± err.
func toBall(z *exact.Ball, x *fixed, lane, k int, err float64, prec uint) *exact.Ball {
	// quarter is |x|/4 or, for a negative x, a unit less.
	const top = limb.FixedBits/64 - 1
	var quarter limb.Fixed
	flip := x[0][lane] >> 63
	quarter[top] = uint64(x[0][lane]^flip) << 62
	for i := 1; i <= k; i++ {
		digit, at := uint64((x[i][lane]^flip)&limb.LaneDigitMask), uint(limb.FixedBits-2-digitBits*i)
		quarter[at/64] |= digit << (at % 64)
		quarter[at/64+1] |= digit >> 1 >> (63 - at%64)
	}
	radius, shift := float64((err+unit(k))*slack), int64(0)
	for ; quarter[top] == 0 && radius < 0x1p-64; radius, shift = radius*0x1p64, shift+64 {
		copy(quarter[1:top+1], quarter[:top])
		quarter[0] = 0
	}
	if *z = (exact.Ball{}); quarter[top] == 0 || radius > 2 { // little but the radius is known
		var bound exact.Ball
		size := float64((float64(quarter[top]) + 1) * 0x1p-62)
		return z.Ldexp(z.AddError(z, bound.SetFloat64(float64((size+radius)*slack))), -shift)
	}
	operand(z).SetFixed(&quarter, 2, radius, min(prec, maxBits))
	if flip != 0 {
		z.Neg(z)
	}
	return z.Ldexp(z, -shift)
}

// operand shows the limbs of x. Package exact asserts the layout.
func operand(x *exact.Ball) *limb.Operand { return (*limb.Operand)(unsafe.Pointer(x)) }
