package limb

// PlaneTerms is the most degrees that PlaneSum takes, and PlaneSlack the number
// of its last bits that may be wrong.
const (
	PlaneTerms = 64
	PlaneSlack = 15
)

// PlaneSum sets z = Σ c[k][j]·(-A)^j·(-B)^k over j+2k < n, to within
// 2^(PlaneSlack-w). A is twice the midpoint of a, and B four times that of b.
//
// It needs |A| <= 2^-s and 0 <= B <= 2^-2s for an s >= 1, n <= PlaneTerms and
// w <= FixedBits. The c[k][j] are at least 0 and known to 2^-FixedBits, and
// those of one degree j+2k sum to at most 5/8.
//
// The terms fall into four classes by the parities of j and k. Each is a
// polynomial in A² and B² without signs, so every partial sum lies in
// [0, (5/8)/(1-1/4)], as the products require. With δ = 2^-w, a step whose result
// is later multiplied by a monomial of degree m works in units of at most
// δ·2^sm. It is off by 16 units, and by 2 from its addend, so it moves z by less
// than 18δ. There are at most 33·32 + 64 + 4 steps. A² and B² are off by 18δ, and
// each class has slope below (5/8)/(1-1/4)² < 2 in both, which adds 16·18δ. A and
// B add less than 4δ. In all that is less than 2^15·δ.
func PlaneSum(z *Fixed, c [][]Fixed, a, b *Operand, n, s, w int) {
	var x, y, xx, yy, partial Fixed
	if a.M[0] != 0 {
		x.SetMantissa(&a.M, a.Exp+1)
	}
	if b.M[0] != 0 {
		y.SetMantissa(&b.M, b.Exp+2)
	}
	full := limbsFor(w)
	fixedMulAdd(&xx, &x, &x, &fixedZero, full)
	fixedMulAdd(&yy, &y, &y, &fixedZero, full)

	var class [2][2]Fixed // by the parities of k and j
	for k := (n - 1) / 2; k >= 0; k-- {
		for top := n - 1 - 2*k; top >= max(n-2-2*k, 0); top-- {
			sum, width := &class[k&1][top&1], w-s*(top&1+2*k)
			fixedHorner(&partial, &xx, c[k][top&1:], 2, top/2, width, 2*s)
			fixedMulAdd(sum, sum, &yy, &partial, limbsFor(width))
		}
	}

	var odd, t Fixed
	fixedMulAdd(&t, &class[1][0], &y, &fixedZero, full)
	z.sub(&class[0][0], &t)
	fixedMulAdd(&odd, &class[0][1], &x, &fixedZero, full)
	fixedMulAdd(&t, &class[1][1], &x, &fixedZero, full)
	fixedMulAdd(&t, &t, &y, &fixedZero, full)
	if odd.sub(&odd, &t); a.Neg {
		z.add(z, &odd)
	} else {
		z.sub(z, &odd)
	}
}
