package limb

import "math/bits"

//go:generate go run fixed_gen.go

const (
	fixedLimbs = 6

	// FixedBits is the number of fraction bits of a Fixed.
	FixedBits = 64 * fixedLimbs
)

// Fixed is a fixed-point number: six little-endian fraction limbs under one
// integer limb, in two's complement. Lower precisions use the top limbs only.
//
// The unrolled products take operands in [0, 1) and keep n fraction limbs. In
// units of 2^-64n they drop the low halves of n limb products (under n units),
// the products below those (under n units), and the operands' lower limbs
// (under 4 units). As n <= 6, each is off by less than 16 units.
type Fixed [fixedLimbs + 1]uint64

// limbsFor returns the number of fraction limbs that hold w bits.
func limbsFor(w int) int { return max(w+63, 64) >> 6 }

// Negative reports whether z < 0.
func (z *Fixed) Negative() bool { return int64(z[fixedLimbs]) < 0 }

// Neg sets z = -z.
func (z *Fixed) Neg() { z.sub(&Fixed{}, z) }

// AddPow2 sets z = z + 2^e, for -FixedBits <= e < 63.
func (z *Fixed) AddPow2(e int) {
	var p Fixed
	p[(e+FixedBits)>>6] = 1 << (e & 63)
	z.add(z, &p)
}

func (z *Fixed) add(x, y *Fixed) {
	s0, k := bits.Add64(x[0], y[0], 0)
	s1, k := bits.Add64(x[1], y[1], k)
	s2, k := bits.Add64(x[2], y[2], k)
	s3, k := bits.Add64(x[3], y[3], k)
	s4, k := bits.Add64(x[4], y[4], k)
	s5, k := bits.Add64(x[5], y[5], k)
	s6, _ := bits.Add64(x[6], y[6], k)
	z[0], z[1], z[2], z[3], z[4], z[5], z[6] = s0, s1, s2, s3, s4, s5, s6
}

func (z *Fixed) sub(x, y *Fixed) {
	s0, k := bits.Sub64(x[0], y[0], 0)
	s1, k := bits.Sub64(x[1], y[1], k)
	s2, k := bits.Sub64(x[2], y[2], k)
	s3, k := bits.Sub64(x[3], y[3], k)
	s4, k := bits.Sub64(x[4], y[4], k)
	s5, k := bits.Sub64(x[5], y[5], k)
	s6, _ := bits.Sub64(x[6], y[6], k)
	z[0], z[1], z[2], z[3], z[4], z[5], z[6] = s0, s1, s2, s3, s4, s5, s6
}

// addMul sets z = z + k·x exactly, for x >= 0.
func (z *Fixed) addMul(x *Fixed, k int64) {
	var p Fixed
	var carry uint64
	for i := range p {
		hi, lo := bits.Mul64(x[i], uint64(max(k, -k)))
		lo, c := bits.Add64(lo, carry, 0)
		p[i], carry = lo, hi+c
	}
	if k < 0 {
		z.sub(z, &p)
	} else {
		z.add(z, &p)
	}
}

// fixedSeries sets z = u + Σ_{2<=j<=n} c[j] u^j to within 32·2^-w, for
// 0 <= u < 2^-23, 0 <= c[j] <= 1/2 known to 2^-383, and w <= FixedBits.
//
// With δ = 2^-w, Horner's step j works in units of at most δ·2^22j. It is off
// by 16 units and by 2δ from its coefficient, and is then multiplied by
// u^j < 2^-23j: under 18δ·2^-j, or 9δ for all j >= 2 together. Of the last two
// products the first is damped by u, and the second adds 16δ.
func fixedSeries(z, u *Fixed, c []Fixed, n, w int) {
	p := c[n]
	for j := n - 1; j >= 2; j-- {
		fixedMulAdd(&p, &p, u, &c[j], limbsFor(w-22*j))
	}
	fixedMulAdd(&p, &p, u, &Fixed{}, limbsFor(w-22))
	fixedMulAdd(z, &p, u, u, limbsFor(w))
}
