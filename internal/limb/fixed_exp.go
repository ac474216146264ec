package limb

// Exp finds k and sets z, which lies in [1, 2] but for its error, so that
// |exp(x)/2^k - z| < 2^-acc. It needs |x| < 2^32 and 0 < acc <= 376 - log2(1+|x|).
// That holds even if x is off by 2^-FixedBits. The limbs of z below index low
// are zero. x is overwritten.
//
// With w = acc+8 and δ = 2^-w, the errors relative to exp(r) < 2 are:
//   - r = x - k·log 2 is off by |k|·2^-383 <= 4δ, and by δ from x;
//   - the series at u < 2^-24 by 32δ, and by δ for its tail, which is less than
//     twice the first term left out;
//   - each of three table products by 16δ, and by 2δ from its entry.
//
// That is 92δ, so z is off by less than 256δ.
func Exp(z, x *Fixed, acc int) (k int64, low int) {
	t := tables()
	const log2e = 1.4426950408889634
	k = int64(float64(int64(x[fixedLimbs]<<30|x[fixedLimbs-1]>>34)) * (log2e / (1 << 30)))
	if x.Negative() {
		k--
	}
	if k != 0 {
		x.addMul(&t.ln2, -k)
	}
	// k was a guess. These loops bring r into [0, log 2).
	for ; x.Negative(); k-- {
		x.add(x, &t.ln2)
	}
	for x[fixedLimbs] != 0 || x[fixedLimbs-1] >= t.ln2[fixedLimbs-1] {
		if z.sub(x, &t.ln2); z.Negative() {
			break
		}
		*x = *z
		k++
	}

	w := acc + 8
	n := limbsFor(w)
	head := x[fixedLimbs-1] >> 40
	x[fixedLimbs-1] &= 1<<40 - 1
	fixedSeries(z, x, t.invFactorial[:], int(t.expTerms[w]), w)
	fixedCompound(z, z, &t.expm1[2][uint8(head)], n)
	fixedCompound(z, z, &t.expm1[1][uint8(head>>8)], n)
	fixedCompound(z, z, &t.expm1[0][uint8(head>>16)], n)
	z[fixedLimbs]++
	return k, fixedLimbs - n
}
