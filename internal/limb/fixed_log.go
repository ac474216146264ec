package limb

// Log sets z to log(m·2^e) with an error under 2^-acc + |e|·2^-383, for m in
// [1/2, 1), |e| < 2^62 and 0 < acc <= 376. m may be off by 2^-FixedBits.
//
// Three short factors, whose logarithms are in tables, take m to 1-u, and
// log(1-u) = -Σ u^j/j. With w = acc+8 and δ = 2^-w, u is off by 16δ from the
// product, by δ from the complement and by 2δ from m, which the logarithm
// magnifies by under 1.01. The series adds 34δ, its tail, below u^(n+1), adds δ,
// and the tables add 6δ. That is under 256δ.
func Log(z, m *Fixed, e int64, acc int) {
	t := logTables()
	w := acc + 8
	a, b, c, f := logFactors(m[fixedLimbs-1])
	var u, rest Fixed
	u[fixedLimbs-1] = f
	fixedMulAdd(&u, &u, m, m, limbsFor(w))
	u.complement()
	rest.mulInt(&t.ln2, e)
	rest.sub(&rest, &t.first[a])
	rest.sub(&rest, &t.second[b])
	rest.sub(&rest, &t.third[c])
	fixedSeries(z, &u, t.inverse[:], max(w/23, 2), w)
	z.sub(&rest, z)
}

// logFactors returns F = (1 + a/2^8)(1 + b/2^16)(1 + c/2^24) = 1 + f/2^64 such
// that 0 < 1 - m·F < 2^-24 + 2^-29 for every m in [1/2, 1) with this top limb.
//
// It works on a v that exceeds m by at most 2^-32. The first factor takes v to
// 1-d with 0 <= d < 2^-8. A factor 1+g, where g is d rounded down to s bits, takes
// 1-d to 1-d' with 0 <= d' = d-g+dg < 2^-s + d². So d falls below 2^-15, and then
// below 2^-24 + 2^-30. As F <= 1/v < 2, m falls short by under 2^-31 more.
func logFactors(top uint64) (a, b, c, f uint64) {
	v := top>>32 + 1
	first := 1 << 40 / v
	b = (1<<40 - v*first) >> 24
	two := first * (1<<16 + b)
	c = (1<<56 - v*two) >> 32
	return first - 1<<8, b, c, two * (1<<24 + c) << 16
}
