package limb

import "math/bits"

// alternating sets z = u²·Σ (-1)^j·c[2j]·u^2j over j <= 2n+1, to within 25·2^-w. The
// coefficients fall from at most 1/2 and are known to 2^-383, and u < 2^-7.9.
//
// With δ = 2^-w, square is u² to within 16δ, and fourth is u⁴ < 2^-(gain+1/2) to within 17δ.
// The terms of each sign are a polynomial in u⁴, on which Horner's rule loses under 80δ.
// So the sum is off by under 200δ, which u² makes less than δ. The last product adds 16δ,
// and the error of its factor u² adds 8δ.
func alternating(z, square, fourth *Fixed, c []Fixed, n, w, gain int) {
	var minus Fixed
	fixedHorner(z, fourth, c, 4, n, w, gain)
	fixedHorner(&minus, fourth, c[2:], 4, n, w, gain)
	fixedMulAdd(&minus, &minus, square, &fixedZero, limbsFor(w))
	z.sub(z, &minus)
	fixedMulAdd(z, z, square, &fixedZero, limbsFor(w))
}

// An Angle is a reduced argument: its sine is ±sin r or ±cos r, with 0 <= r <= π/4.
type Angle struct {
	r           Fixed
	Neg, Cosine bool
}

// Reduce sets a to x + quarters·π/2, for 0 <= x < 2^16 and quarters >= 0. x may be off by
// 2^-FixedBits. Under 2^17 multiples of π/4 are taken away, so r is off by less than 2^-366.
// It returns an e with r >= 2^-(e+1), or 64.
func (a *Angle) Reduce(x *Fixed, quarters int64) (e int) {
	const fourOverPi = 1.2732395447351628
	eighth := &sinTables().quarterPi
	a.r = *x
	octant := a.r.reduce(eighth, fourOverPi) + 2*quarters
	if octant&1 == 1 {
		a.r.sub(eighth, &a.r)
	}
	a.Neg, a.Cosine = octant&4 != 0, (octant+1)&2 != 0
	return bits.LeadingZeros64(a.r[fixedLimbs-1])
}

// Sin sets z to the size of the angle's sine, with an error under 2^-acc, for r >= 2^-acc
// and acc <= 359. It returns a bound on the size of the slope there.
//
// With r = j/256 + u, let S and C be the sine and cosine of j/256, s = sin u and v = 1 - cos u.
// Then sin r = S - S·v + C·s and cos r = C - C·v - S·s. With w = acc+7 and δ = 2^-w, v is off by
// 25δ and s by 17δ, and each by δ for its tail. The two products add 32δ, the tables 3δ and r
// adds δ. That is under 128δ.
//
// The slopes are cos r <= C and sin r <= S + u. Taking 53 bits of those loses less than 2^-53,
// and a second 2^-53 covers the errors of the tables and of r.
func (a *Angle) Sin(z *Fixed, acc int) (slope float64) {
	t, w := sinTables(), acc+7
	n, terms := limbsFor(w), int(t.terms[w])
	u := a.r
	j := u[fixedLimbs-1] >> 56
	u[fixedLimbs-1] &= 1<<56 - 1

	var square, fourth, s, v Fixed
	c := &expTables().invFactorial
	fixedMulAdd(&square, &u, &u, &fixedZero, n)
	fixedMulAdd(&fourth, &square, &square, &fixedZero, n)
	alternating(&v, &square, &fourth, c[2:], terms, w, 31)
	alternating(&s, &square, &fourth, c[3:], terms, w, 31)
	fixedMulAdd(&s, &s, &u, &fixedZero, n)
	s.sub(&u, &s)

	same, other := &t.sin[j], &t.cos[j]
	if a.Cosine {
		same, other = other, same
	}
	fixedMulAdd(&v, &v, same, &fixedZero, n)
	fixedMulAdd(&s, &s, other, &fixedZero, n)
	z.sub(same, &v)
	steepest := other[fixedLimbs-1]
	if a.Cosine {
		z.sub(z, &s)
		steepest += u[fixedLimbs-1]
	} else {
		z.add(z, &s)
	}
	return float64(float64(int64(steepest>>11+2)) * 0x1p-53)
}

// Atan sets z to atan(y/x), or to π/2 less that if complement is set, with an error under
// 2^-acc, for 0 <= y <= x, 1/8 <= x <= 1/4 and acc <= 374. Both may be off by 2^-FixedBits, and
// are overwritten.
//
// Multiplying x + iy by 1 - it lowers its angle by atan t, which is in a table. Twice t is the
// leading 8 bits of y/x, rounded down, so y stays at least 0, x stays in [1/8, 0.51), and
// u = y/x ends below 2^-16 + 2^-54. One limb K of 1/(8x), rounded down, gives u = 8Ky·Σ ε^j for
// ε = 1 - 8Kx, which is below 2^-56 even with the product rounded down.
//
// With w = acc+10 and δ = 2^-w, the arguments' errors turn the angle by 16δ. Each step moves x
// and y by 16δ, and so the angle by under 130δ. 8Ky is off by 128δ, and so is ε, which u makes
// less than δ. Horner's rule adds 32δ, and its tail δ. atan u adds 17δ and δ for its tail, and
// the tables 8δ. That is under 1024δ.
func Atan(z, y, x *Fixed, complement bool, acc int) {
	t, w := atanTables(), acc+10
	n := limbsFor(w)
	var known, factor, part Fixed
	for level := range t.steps {
		shift := uint(8 * (level + 1))
		j, _ := bits.Div64(y[fixedLimbs-1]>>(64-shift), y[fixedLimbs-1]<<shift, x[fixedLimbs-1]+1)
		known.add(&known, &t.steps[level][j])
		factor[fixedLimbs-1] = j << (64 - shift)
		fixedMulAdd(&part, &factor, x, &fixedZero, n)
		fixedMulAdd(x, &factor, y, x, n)
		y.sub(y, &part)
	}

	var first [1]Fixed
	var u, square, fourth Fixed
	factor[fixedLimbs-1], _ = bits.Div64(1<<61, 0, x[fixedLimbs-1]+1)
	fixedMulAdd(y, &factor, y, &fixedZero, n)
	fixedMulAdd(x, &factor, x, &fixedZero, n)
	first[0].mulInt(y, 8)
	x.mulInt(x, 8)
	x.complement()
	fixedHorner(&u, x, first[:], 0, w/56, w, 55)

	// The first term left out has degree 4·terms + 7.
	terms := max(w-48, 0) / 63
	fixedMulAdd(&square, &u, &u, &fixedZero, n)
	fixedMulAdd(&fourth, &square, &square, &fixedZero, n)
	alternating(&part, &square, &fourth, t.inverse[3:], terms, w, 62)
	fixedMulAdd(&part, &part, &u, &fixedZero, n)
	z.sub(&u, &part)
	if z.add(z, &known); complement {
		z.sub(&t.halfPi, z)
	}
}
