package series

import (
	"math/big"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/calc"
)

// MaxBernoulli is the largest index of a Bernoulli number that the package
// computes.
const MaxBernoulli = 20_000

// Bernoulli returns B_n, for 0 ≤ n ≤ [MaxBernoulli]. B_1 is −1/2.
func Bernoulli(n int) *big.Rat {
	checkIndex(n, MaxBernoulli)
	switch {
	case n == 0:
		return big.NewRat(1, 1)
	case n == 1:
		return big.NewRat(-1, 2)
	case n%2 == 1:
		return new(big.Rat)
	}
	return newZetaWalk(n).bernoulli()
}

// BernoulliNumbers returns B_0, …, B_n, for 0 ≤ n ≤ [MaxBernoulli]. They come
// from the zeta function, and share no step with [TangentNumbers].
func BernoulliNumbers(n int) []*big.Rat {
	checkIndex(n, MaxBernoulli)
	b := make([]*big.Rat, n+1)
	if n >= 2 {
		for w := newZetaWalk(n &^ 1); ; w.descend() {
			if b[w.n] = w.bernoulli(); w.n == 2 {
				break
			}
		}
	}
	for i := range b {
		if b[i] == nil {
			b[i] = Bernoulli(i)
		}
	}
	return b
}

// TangentNumbers returns T_1, …, T_n = 1, 2, 16, …, for 0 ≤ n ≤
// [MaxBernoulli]/2, where tan x = Σ T_m x^(2m−1)/(2m−1)!. It uses an integer
// recurrence, whose time grows with n³.
func TangentNumbers(n int) []*big.Int {
	checkIndex(n, MaxBernoulli/2)
	t := make([]*big.Int, n)
	for j := range t {
		t[j] = big.NewInt(1)
		if j > 0 {
			t[j].Mul(t[j-1], big.NewInt(int64(j)))
		}
	}
	// Brent and Harvey's triangle: pass k leaves t[k] final.
	var left, right, weight big.Int
	for k := 1; k < n; k++ {
		for j := k; j < n; j++ {
			left.Mul(t[j-1], weight.SetInt64(int64(j-k)))
			right.Mul(t[j], weight.SetInt64(int64(j-k+2)))
			t[j].Add(&left, &right)
		}
	}
	return t
}

// TanhCoefficient returns tanh's g_l(0), for 0 ≤ l < [MaxBernoulli]: 0 for
// even l, and 4^m (4^m − 1) B_2m/(2m)! for l = 2m − 1.
func TanhCoefficient(l int) *big.Rat {
	checkIndex(l, MaxBernoulli-1)
	if l%2 == 0 {
		return new(big.Rat)
	}
	b := Bernoulli(l + 1)
	one := big.NewInt(1)
	num := new(big.Int).Lsh(one, uint(l+1))
	num.Mul(num.Sub(num, one), b.Num()).Lsh(num, uint(l+1))
	den := new(big.Int).MulRange(1, int64(l+1))
	return b.SetFrac(num, den.Mul(den, b.Denom()))
}

func checkIndex(n, limit int) {
	if n < 0 || n > limit {
		panic("series: index is negative or past MaxBernoulli")
	}
}

// A zetaWalk holds the two factors of |B_n| = (2·n!/(2π)^n)·ζ(n) for an even
// n ≥ 2, and can step down to n − 2 far faster than it can start afresh.
type zetaWalk struct {
	n            int
	factor, turn *exact.Ball // 2·n!/(2π)^n and (2π)²
	bits         uint
	terms        []big.Int // terms[i] ≤ 2^bits/k^n < terms[i] + slack, for the odd k = 2i + 1
	slack        int64
}

// zetaGuard is how many bits past the units' place of B_n are kept.
const zetaGuard = 48

// zetaTerms is how many odd k ≤ K have their terms of ζ(n) taken. The factor is
// about 2√(2πn)·(n/17)^n, so the rest, at most K^(1−n)/(n−1), moves B_n by little.
func zetaTerms(n int) int { return n/32 + 3 }

func newZetaWalk(n int) *zetaWalk {
	w := &zetaWalk{n: n, slack: 1, terms: make([]big.Int, zetaTerms(n))}
	factorial := new(exact.Ball).SetInt(new(big.Int).MulRange(1, int64(n)))
	setFactor := func(prec uint) {
		c := calc.Prec(prec)
		w.turn = c.Sqr(ldexp(new(exact.Ball).Pi(prec), 1))
		w.factor = c.Quo(ldexp(factorial, 1), c.PowInt(w.turn, int64(n/2)))
	}
	setFactor(roughBits)
	w.bits = w.neededBits()
	setFactor(w.bits)

	// With p the least prime factor of k, ⌊2^bits/k^n⌋ = ⌊⌊2^bits/(k/p)^n⌋/p^n⌋.
	w.terms[0].Lsh(big.NewInt(1), w.bits)
	powers := map[int]*big.Int{}
	for k := 3; k < 2*len(w.terms); k += 2 {
		p := leastFactor(k)
		if p == k {
			powers[p] = new(big.Int).Exp(big.NewInt(int64(p)), big.NewInt(int64(n)), nil)
		}
		w.terms[k/2].Quo(&w.terms[k/p/2], powers[p])
	}
	return w
}

func (w *zetaWalk) neededBits() uint { return uint(max(w.factor.Exponent(), 0)) + zetaGuard }

func (w *zetaWalk) descend() {
	w.factor.Mul(w.factor, w.turn.Round(w.turn, w.bits), w.bits)
	w.factor.QuoInt(w.factor, int64(w.n)*int64(w.n-1), w.bits)
	w.n -= 2
	if w.n <= 64 { // too few bits drop out here to keep the slack small
		*w = *newZetaWalk(w.n)
		return
	}
	shift := w.bits - w.neededBits()
	w.bits -= shift
	w.terms = w.terms[:zetaTerms(w.n)]
	var square big.Int
	for i := range w.terms {
		t := &w.terms[i]
		t.Rsh(t.Mul(t, square.SetInt64(int64(2*i+1)*int64(2*i+1))), shift)
	}
	// Each error was multiplied by at most the last square and divided by
	// 2^shift. One unit rounds that up, and one covers the new truncation.
	w.slack = w.slack*square.Int64()>>shift + 2
}

// bernoulli returns B_n. By von Staudt and Clausen, B_n + Σ 1/p over the primes
// with p−1 | n is an integer, so an enclosure narrower than 1 determines it.
func (w *zetaWalk) bernoulli() *big.Rat {
	// The small terms come first, so that most additions are short.
	var sum, part big.Int
	for i := len(w.terms) - 1; i >= 1; i-- {
		sum.Add(&sum, &w.terms[i])
	}
	// ζ − 1 = (odd + 2^−n)/(1 − 2^−n), where odd is the sum over odd k ≥ 3. Each of
	// these steps adds as many powers of 2^−n as there are already, and loses under a
	// unit. That and the division leave the errors less than twice as large.
	n := uint(w.n)
	sum.Add(&sum, part.Rsh(&w.terms[0], n))
	count := int64(len(w.terms))
	units := count*w.slack + 3 // with 2^−n's truncation, and the powers left out
	for shift := n; shift < w.bits; shift *= 2 {
		sum.Add(&sum, part.Rsh(&sum, shift))
		units++
	}
	var excess, bound, whole, nearest exact.Ball
	bound.PowInt(bound.SetInt64(2*count-1), 1-int64(n), roughBits)
	bound.QuoInt(&bound, int64(n)-1, roughBits)
	bound.Add(&bound, whole.Ldexp(whole.SetInt64(units), -int64(w.bits)), roughBits)
	excess.AddError(excess.SetDyadic(&sum, -int64(w.bits)), bound.Ldexp(&bound, 1))
	short := max(w.bits, n+roughBits) - n // ζ − 1 is about 2^−n
	whole.Add(w.factor, whole.Mul(whole.Round(w.factor, short), &excess, short), w.bits)
	if n%4 == 0 {
		whole.Neg(&whole)
	}

	num, den := new(big.Int), big.NewInt(1) // Σ 1/p
	include := func(d int) {
		if leastFactor(d+1) == d+1 {
			part.SetInt64(int64(d + 1))
			num.Add(num.Mul(num, &part), den)
			den.Mul(den, &part)
		}
	}
	for d := 1; d*d <= w.n; d++ {
		if w.n%d == 0 {
			if include(d); d*d < w.n {
				include(w.n / d)
			}
		}
	}
	// With a half added, the floor is the nearest integer.
	shift := rough.Quo(new(exact.Ball).SetInt(num), new(exact.Ball).SetInt(den))
	whole.Add(&whole, shift.Add(shift, bound.SetFloat64(0.5), roughBits), w.bits)
	integer := floor(&whole)
	whole.Sub(&whole, nearest.SetInt(integer), roughBits)
	if !whole.Contains(&bound) || !radiusOf(&whole).Less(nearest.SetFloat64(0.25)) {
		panic("series: the enclosure of a Bernoulli number does not determine it")
	}
	// No p divides num, so this is in lowest terms, and SetFrac's gcd is not needed.
	b := big.NewRat(1, 1)
	b.Num().Sub(b.Num().Mul(integer, den), num)
	b.Denom().Set(den)
	return b
}

func leastFactor(n int) int {
	for p := 2; p*p <= n; p++ {
		if n%p == 0 {
			return p
		}
	}
	return n
}

// floor returns the largest integer that is at most the midpoint of x.
func floor(x *exact.Ball) *big.Int {
	man, exp := x.Dyadic()
	if exp >= 0 {
		return new(big.Int).Lsh(man, uint(exp))
	}
	return new(big.Int).Rsh(man, uint(-exp))
}
