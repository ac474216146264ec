package fn

import (
	"math/big"
	"math/bits"
	"sync"

	"github.com/rkbsverify/rkbsverify/internal/limb"
	"github.com/rkbsverify/rkbsverify/internal/real/analytic"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
)

// At high precision, tanh's coefficients come from two linear recurrences on
// integers, whose errors are bounded in advance: the early ones from the powers of
// sech², and the late ones from its poles.

// Logarithms are held as integer multiples of 2^−logShift.
const logShift = 16

// exponentBelow returns an e with 2^e ≤ |x|, for a ball without 0.
func exponentBelow(x *ball) int64 {
	var least ball
	return least.AbsLower(x).Exponent() - 2
}

// logBelow returns a lower bound on log2 √square, for a narrow ball above 0.
func logBelow(square *ball) int64 {
	power := *square
	for range logShift - 1 {
		power.Sqr(&power, analytic.RoughBits)
	}
	return exponentBelow(&power)
}

// A grid gives coefficient l the unit u_l = 2^(start − l·fall), where 2^fall ≤ ρ(z).
// start is in bits, and fall is a logarithm.
type grid struct{ start, fall int64 }

// below returns the e with 2^e ≤ u_l < 2^(e+1).
func (u grid) below(l int) int64 { return u.start + (-int64(l)*u.fall)>>logShift }

// above returns the e with 2^(e−1) ≤ u_l < 2^e.
func (u grid) above(l int) int64 { return u.below(l) + 1 }

// tanhLongSuits reports whether tanhLong is the faster way at the exact z. The
// bits that it needs grow with |z| and with −log |z|.
func tanhLongSuits(z *ball, order int, prec uint) bool {
	long := order >= 96 || order >= 16 && prec+uint(order) > shortBits
	return long && z.IsFinite() && (z.IsZero() || -64 < z.Exponent() && z.Exponent() <= 6)
}

// tanhLong fills g[1:] for an exact z. Each g_l has prec bits, or a radius of about
// g_1·ρ^−l·2^(taper·(l−2) − prec), for a taper from 0 to prec.
func tanhLong(g []ball, z *ball, prec uint, taper float64) {
	order, size := len(g)-1, calc.Abs(z)
	if !z.IsZero() { // the even coefficients are proportional to a small z
		prec += uint(max(-z.Exponent(), 0))
	}
	relative := grid{-int64(prec) - 2*int64(taper+1), poleDistance(size, 0) - int64(taper*(1<<logShift))}
	u := grid{relative.start + tanhSlopeExponent(size), relative.fall}
	if prec+32 > shortBits || !tanhInline(g, size, prec, u) {
		guard := 3 * int64(bits.Len(uint(order)))
		relative.start, u.start = relative.start-guard, u.start-guard
		// More poles are taken until they cost as much as the coefficients that they save.
		const termsPerPole = 48
		poles, first := planPoles(size, len(g), u, func(first, k int) bool { return first <= termsPerPole*k })
		tanhFromPowers(g[:first], size, relative)
		tanhFromNearPoles(g, first, size, poles, u)
	}
	for l := 2; l <= order && z.Sign() <= 0; l += 2 { // tanh is odd
		if g[l].Neg(&g[l]); z.IsZero() {
			g[l].SetInt64(0)
		}
	}
}

// tanhSlopeExponent estimates log2 g_1(z) from below, for 0 ≤ z < 64.
func tanhSlopeExponent(z *ball) int64 { return -int64(3*z.Float64()) - 1 }

// rowUnit returns the exponent of an error ε_j for row j of the odd ones up to n in tanhFromPowers, given
// that 2^logFactorial ≤ j!. If each row brings in errors of at most ε_j, and the first of 2ε_1,
// then row l has its two first entries to within l!·v_l, where v_l = min(u_l, u_(l+1)).
//
// With a plus sign the recurrence is that of the powers of csch², which are all 1 at x = asinh 1.
// So row j moves them by at most ε_j times derivative m = l − j of csch² there. By its poles that
// is at most (m+1)!·x^−m·Σ |x − iπk|^−2 < 1.63·(m+1)!·2^(3m/16). With
//
//	ε_j ≤ j!·v_j·2^(−(last−j)·max(fall + 3/16, 0))/8,
//
// a row j < l therefore adds at most 1.63·(m+1)/(8·C(l,j)) of what is allowed. The ratio (m+1)/C(l,j) is 1
// for the first row, which counts twice, and at most 2/l for each of the fewer than l/2 others. Row l
// adds 1/8, or twice that if it is the only one. The sum is below 3/4.
func (u grid) rowUnit(j, n int, logFactorial int64) int64 {
	last, growth := (n-1)|1, max(u.fall+3<<(logShift-4), 0)
	return logFactorial + min(u.below(j), u.below(j+1)) + (-int64(last-j)*growth)>>logShift - 3
}

var ladders = sync.Pool{New: func() any { return new(limb.Ladder) }}

// tanhFromPowers fills g[1:], to within about g_1·u_l.
//
// With t = tanh z and s = g_1 = sech² z, the second derivative of s^p is 4p²·s^p − 2p(2p+1)·s^(p+1),
// which needs no long product. So does that of the first derivative, −2t·p·s^p. Row l = 1, 3, …
// holds, for p = 1, 2, …, derivative l − 1 of s^p over s, and derivative l over −2ts. Its first two entries
// are l!·g_l/s and −(l+1)!·g_(l+1)/(2ts).
func tanhFromPowers(g []ball, z *ball, u grid) {
	n := len(g) - 1
	rows := (n + 1) / 2
	words := int(max(-u.rowUnit(1, n, 0), 0)+63) / 64
	unit, work := -64*int64(words), 64*uint(words+1)+analytic.FixedGuard
	var t, term ball
	slope := tanhSlope(*z, *t.Tanh(z, work), work)
	row := ladders.Get().(*limb.Ladder)
	defer ladders.Put(row)
	firstRow(row, rows, &slope, words)

	factors := [2]ball{slope, t} // s/l! and −2ts/(l+1)!
	factors[1].Neg(factors[1].Mul(&t, &slope, work))
	factorial := *calc.Int(1)
	var entry big.Int
	for l := 1; ; l += 2 {
		for i := range min(2, n+1-l) {
			c, prec := &g[l+i], uint(max(-u.below(l+i), analytic.RoughBits))+16
			c.Mul(c.SetDyadic(row.Get(&entry, i), unit), &factors[i], prec)
			c.AddError(c, term.Ldexp(&slope, u.above(l+i))) // as 2t·l!/(l+1)! ≤ 1
		}
		if l+2 > n {
			return
		}
		for i := range factors {
			factors[i].QuoInt(&factors[i], int64(l+i+1)*int64(l+i+2), min(work, uint(max(-u.below(l), -u.below(n), analytic.RoughBits))+analytic.FixedGuard))
		}
		// Row l is read, so it can now bring in its own error.
		drop := max(u.rowUnit(l, n, exponentBelow(&factorial))-unit, 0) / limb.LaneDigitBits
		row.Step(int(drop))
		unit += drop * limb.LaneDigitBits
		factorial.MulInt(&factorial, int64(l+1)*int64(l+2), analytic.RoughBits)
	}
}

// firstRow sets the row to s^(p−1) and p·s^(p−1) for p up to count, with fractions of that many words
// and errors under 2. s must lie in [0, 1], and have a radius under 2^(−64·(words+1)).
//
// The powers have a word more, in which s is off by under 2. Each product then adds under 4, and
// 4p² of those units are less than one of the row's.
func firstRow(row *limb.Ladder, count int, s *ball, words int) {
	row.Reset(2*count, 64*words+bits.Len(uint(count))+1)
	var base, power, multiple, small, view big.Int
	var product limb.ShortProduct
	analytic.ToFixed(&base, s, -64*int64(words+1))
	power.SetBit(&power, 64*(words+1), 1)
	for p := uint64(1); p <= uint64(count); p++ {
		for i, x := range [2]*big.Int{&power, multiple.Mul(&power, small.SetUint64(p))} {
			row.Set(2*int(p-1)+i, limb.DropWords(&view, x, 1).Bits(), 4*p*p, 2*p*(2*p+1))
		}
		product.High(&power, &power, &base, words+1)
	}
}

// A poleRun is a pole at a distance of at least 2^log, which counts for l < end.
type poleRun struct {
	log int64
	end int
}

// poleDistance returns a lower bound on log2 ρ_k, the distance from z to pole k.
func poleDistance(z *ball, k int) int64 {
	var x, y ball
	y.Ldexp(y.MulInt(y.Pi(analytic.RoughBits), int64(2*k+1), analytic.RoughBits), -1)
	return logBelow(x.Add(x.Sqr(z, analytic.RoughBits), y.Sqr(&y, analytic.RoughBits), analytic.RoughBits))
}

// planPoles takes the nearest k poles, until enough accepts the first l from which
// they give g_l to within u_l. No l is below 2 or above limit.
//
// By tanhBeyond, the poles from the k-th on add at most ρ_k^(1−l) to g_l. That is
// at most u_l once l·(log ρ_k − fall) ≥ log ρ_k − start.
func planPoles(z *ball, limit int, u grid, enough func(first, k int) bool) (poles []poleRun, first int) {
	first = limit
	for k := 0; ; k++ {
		log := poleDistance(z, k)
		if gain := log - u.fall; gain > 0 {
			first = int(max(min(int64(first), (log-u.start<<logShift)/gain+1), 2))
		}
		if enough(first, k) {
			return poles, first
		}
		poles = append(poles, poleRun{log: log, end: first})
	}
}

// A poleStep takes a_(l−1) and a_l to a_(l+1) = b·a_l − c·a_(l−1), in any unit.
type poleStep struct {
	b, c        big.Int // not negative, and within 2 of their last place
	words       int     // of their fractions
	left, right big.Int // scratch
	product     limb.ShortProduct
}

// advance replaces before by the next value, with an error under 2. Both values must
// be at least 3 bits shorter than the fractions of b and c.
//
// b and c are cut to within 3 of their last place, and 2^(64·keep) is over 8 times
// either value. So each product errs by under 3/8, and by 2^−64 for its low words.
// The shift adds 1.
func (s *poleStep) advance(before, now *big.Int) {
	var view big.Int
	keep := (max(now.BitLen(), before.BitLen()) + 3 + 63) / 64
	s.product.High(&s.left, now, limb.DropWords(&view, &s.b, s.words-keep), keep-1)
	s.product.High(&s.right, before, limb.DropWords(&view, &s.c, s.words-keep), keep-1)
	before.Rsh(s.left.Sub(&s.left, &s.right), 64)
}

// tanhFromNearPoles fills g[first:] for 0 ≤ z < 64, given that the poles left out at
// l add at most u_l.
//
// g_l = 2·(−1)^l·Σ a_l over the poles, where a_l = Re v^(l+1) and v = 1/(z + iπ(k+½)).
// With b = 2·Re v < 1.28 and c = |v|² < 0.41, a_(l+1) = b·a_l − c·a_(l−1). An error ε in
// a_j moves a_(j+m) by at most (m+1)·|v|^m·ε, and |v|·u_l ≤ u_(l+1).
//
// A step errs by under 4·u_l: b + c from changing the unit, and 2 of its own. The two
// first values err by 2 units each, which is like steps that err by 2·u_l and (2 + 4)·u_l.
// So the m-th value errs by 3m(m+1)·u_l at most.
func tanhFromNearPoles(g []ball, first int, z *ball, poles []poleRun, u grid) {
	if first >= len(g) {
		return
	}
	unit := func(l int) int64 { return u.below(l) &^ 15 } // it moves one way only, and seldom
	// length is at least 3 more than the bits of any two values that a step takes. The
	// older one is at most |v|^l, with an error under 3m(m+1)·u_(l−1). u_(l+1) holds under 2^16
	// units, and u falls by under 2^7 in a step.
	slack := 40 + 2*int64(bits.Len(uint(len(g))))
	length := func(p poleRun) int { return int(max(-int64(first)*p.log>>logShift-u.below(first), 0) + slack) }
	sums := integers(len(g)-first, length(poles[0])/64+2)
	counts := make([]int64, len(sums))
	var step poleStep
	for k, p := range poles {
		if p.end <= first {
			break
		}
		step.words = length(p)/64 + 1
		fraction := 64 * int64(step.words)
		work := uint(fraction) + analytic.FixedGuard
		c, v := calc.Prec(work), analytic.Complex{Re: z, Im: tanhPole(k, work)}.Inverse(work)
		analytic.ToFixed(&step.b, v.Re, -fraction-1)
		analytic.ToFixed(&step.c, c.Add(c.Sqr(v.Re), c.Sqr(v.Im)), -fraction)
		power, before, now := v.Pow(first+1, work), new(big.Int), new(big.Int)
		analytic.ToFixed(now, power.Re, unit(first))
		for l := first; ; l++ {
			sums[l-first].Add(&sums[l-first], now)
			counts[l-first]++
			if l+1 == p.end {
				break
			}
			if shift := unit(l) - unit(l+1); shift != 0 {
				limb.Scale(before, before, shift)
				limb.Scale(now, now, shift)
			}
			if l == first {
				power.MulBy(v, work)
				analytic.ToFixed(before, power.Re, unit(l+1))
			} else {
				step.advance(before, now)
			}
			before, now = now, before
		}
	}
	var bound ball
	for i := range sums {
		l, m := first+i, int64(i+1)
		if l%2 == 1 {
			sums[i].Neg(&sums[i])
		}
		bound.MulInt(bound.SetInt64(6*counts[i]+1), m*(m+1), analytic.RoughBits)
		g[l].AddError(g[l].SetDyadic(&sums[i], unit(l)+1), bound.Ldexp(&bound, u.above(l)))
	}
}

// integers returns n zeros, each with room for the given number of words.
func integers(n, words int) []big.Int {
	words = max(words, 1)
	all, space := make([]big.Int, n), make([]big.Word, n*words)
	for i := range all {
		all[i].SetBits(space[i*words : i*words : (i+1)*words])
	}
	return all
}
