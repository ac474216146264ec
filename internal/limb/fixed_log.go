package limb

// Log sets z to log(m·2^e) with an error under 2^-acc + |e|·2^-383, for m in
// [1/2, 1), |e| < 2^62 and 0 < acc <= 376. It reports whether its guess at the
// logarithm was confirmed; if not, z means nothing. m may be off by 2^-FixedBits.
//
// For a 24-bit y just under -log m, m·exp(y) = 1-u with 0 <= u < 2^-23, and
// log m = -y - Σ u^j/j. With w = acc+8 and δ = 2^-w, three table products put
// 1-u off by under 3·2·18δ, which the logarithm magnifies by under 1.01. The
// series adds 32δ, and its tail, below u^(n+1), adds δ. With 2δ from m,
// that is under 256δ.
func Log(z, m *Fixed, e int64, acc int) bool {
	t := tables()
	w := acc + 8
	n := limbsFor(w)
	y := guessLog(m[fixedLimbs-1])
	var u Fixed
	fixedCompound(&u, &t.expm1[2][uint8(y)], &t.expm1[1][uint8(y>>8)], n)
	fixedCompound(&u, &u, &t.expm1[0][uint8(y>>16)], n)
	if u[fixedLimbs] != 0 {
		return false
	}
	fixedMulAdd(&u, m, &u, m, n)
	u.sub(&Fixed{fixedLimbs: 1}, &u)
	if u[fixedLimbs] != 0 || u[fixedLimbs-1] >= 1<<41 {
		return false
	}
	fixedSeries(z, &u, t.inverse[:], max(w/23, 2), w)
	z.add(z, &Fixed{fixedLimbs - 1: y << 40})
	z.Neg()
	z.addMul(&t.ln2, e)
	return true
}

// guessLog returns y >= 0 with y/2^24 under -log(top/2^64) by less than
// 2^-24 + 2^-29, and by more than 2^-31 unless y = 0. It sums nine terms of
// 2·atanh(s), s <= 1/3, which fall short by under 2^-33.
func guessLog(top uint64) uint64 {
	m := float64(float64(top>>11) * 0x1p-53)
	s := (1 - m) / (1 + m)
	s2 := float64(s * s)
	sum := 0.0
	for _, c := range [...]float64{1. / 17, 1. / 15, 1. / 13, 1. / 11, 1. / 9, 1. / 7, 1. / 5, 1. / 3, 1} {
		sum = float64(sum*s2) + c
	}
	return uint64(max(int64(float64(float64(sum*s)*0x1p25)-0x1p-6), 0))
}
