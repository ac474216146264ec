package limb

// Exp finds k and sets z in [1, 2) so that |exp(x)/2^k - z| < (3/4)·2^-acc. It needs
// |x| < 2^32 and 0 < acc <= 376 - log2(1+|x|). That holds even if x is off by
// 2^-FixedBits. x is overwritten.
func Exp(z, x *Fixed, acc int) (k int64) {
	k = expFraction(z, x, acc+8)
	z[fixedLimbs] = 1
	return k
}

// expFraction is Exp for acc = w-8, but sets z to 1 less. With δ = 2^-w, the errors
// relative to exp(r) < 2 are:
//   - r = x - k·log 2 is off by |k|·2^-383 <= 4δ, and by δ from x;
//   - the series at u < 2^-24 by 34δ, and by δ for its tail, which is less than
//     twice the first term left out;
//   - each of three table products by 16δ, and by 2δ from its entry.
//
// That is 94δ, so z is off by less than 192δ. Every step after the reduction
// rounds down, so z and the partial products stay below 1.
func expFraction(z, x *Fixed, w int) (k int64) {
	t := expTables()
	const log2e = 1.4426950408889634
	k = x.reduce(&t.ln2, log2e)

	n := limbsFor(w)
	head := x[fixedLimbs-1] >> 40
	x[fixedLimbs-1] &= 1<<40 - 1
	var coarse Fixed
	fixedCompound(&coarse, &t.expm1[2][uint8(head)], &t.expm1[1][uint8(head>>8)], n)
	fixedCompound(&coarse, &coarse, &t.expm1[0][uint8(head>>16)], n)
	fixedSeries(z, x, t.invFactorial[:], int(t.terms[w]), w)
	fixedCompound(z, z, &coarse, n)
	return k
}
