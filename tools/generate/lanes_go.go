package main

// laneKernels writes the Go twin of limb.LaneDot for each number of digits.
//
// A floor and its first digit are taken as one signed digit, which keeps the same products. Column c sums
// the products of digits i and c − i in 128 bits. None is over 2^108, so 1,001 of them fit.
func laneKernels(w *source) {
	w.line("\nfunc laneDotGo(z, a, b *LaneFixed, x, y []LaneFixed, shift, k, lanes int) {\nfor lane := range lanes {\nswitch k {")
	for k := 1; k <= laneDigits; k++ {
		w.line("case %d:\nlaneDot%[1]d(z, a, b, x, y, shift, lane)", k)
	}
	w.line("}\n}\n}")
	for k := 1; k <= laneDigits; k++ {
		w.line("\nfunc laneDot%d(z, a, b *LaneFixed, x, y []LaneFixed, shift, lane int) {", k)
		w.line("lane, y = lane&(Lanes-1), y[:len(x)]")
		w.line("var hi, lo, c uint64")
		for c := 2; c <= k+1; c++ {
			w.line("var h%d, l%[1]d uint64", c)
		}
		w.line("for n := range x {\na, b := &x[n], &y[len(y)-1-n]")
		w.laneProduct(k)
		w.line("}\nif shift != 0 {")
		for c := 2; c <= k+1; c++ {
			w.line("h%d, l%[1]d = h%[1]d<<1|l%[1]d>>63, l%[1]d<<1", c)
		}
		w.line("}")
		w.laneProduct(k)
		for c := k + 1; c > 2; c-- {
			w.line("l%d, c = bits.Add64(l%[1]d, h%d<<%d|l%[2]d>>%[4]d, 0)", c-1, c, 64-ifmaBits, ifmaBits)
			w.line("h%d, _ = bits.Add64(h%[1]d, uint64(int64(h%d)>>%d), c)", c-1, c, ifmaBits)
			w.line("z[%d][lane] = int64(l%[1]d & LaneDigitMask)", c-1)
		}
		w.line("z[0][lane], z[1][lane] = int64(h2)>>%d, int64((h2<<%d|l2>>%d)&LaneDigitMask)\n}", 2*ifmaBits-64, 64-ifmaBits, ifmaBits)
	}
}

// laneProduct writes the addition of ab to the columns. The unsigned product with a negative
// first digit is too large by 2^64 times the other factor.
func (w *source) laneProduct(k int) {
	for _, x := range []string{"a", "b"} {
		w.line("%s1 := uint64(%[1]s[0][lane]<<LaneDigitBits + %[1]s[1][lane])", x)
		for i := 2; i <= k; i++ {
			w.line("%s%d := uint64(%[1]s[%[2]d][lane])", x, i)
		}
	}
	for i := 1; i <= k; i++ {
		for j := 1; i+j <= k+1; j++ {
			w.line("hi, lo = bits.Mul64(a%d, b%d)", i, j)
			if i == 1 {
				w.line("hi -= uint64(int64(a1)>>63) & b%d", j)
			}
			if j == 1 {
				w.line("hi -= uint64(int64(b1)>>63) & a%d", i)
			}
			w.line("l%d, c = bits.Add64(l%[1]d, lo, 0)\nh%[1]d, _ = bits.Add64(h%[1]d, hi, c)", i+j)
		}
	}
}
