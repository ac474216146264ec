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
	terms        []big.Int // terms[k−1] ≤ 2^bits/k^n < terms[k−1] + slack
	slack        int64
}

// zetaGuard is how many bits past the units' place of B_n are kept.
const zetaGuard = 48

// zetaTerms is the number K of terms of ζ(n) taken. The factor is about
// 2√(2πn)·(n/17)^n, so the rest, at most K^(1−n)/(n−1), moves B_n by little.
func zetaTerms(n int) int { return n/16 + 3 }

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
	for k := 2; k <= len(w.terms); k++ {
		p := leastFactor(k)
		if p == 2 {
			w.terms[k-1].Rsh(&w.terms[k/2-1], uint(n))
			continue
		}
		if p == k {
			powers[p] = new(big.Int).Exp(big.NewInt(int64(p)), big.NewInt(int64(n)), nil)
		}
		w.terms[k-1].Quo(&w.terms[k/p-1], powers[p])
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
		t.Rsh(t.Mul(t, square.SetInt64(int64(i+1)*int64(i+1))), shift)
	}
	// Each error was multiplied by at most the last square and divided by
	// 2^shift. One unit rounds that up, and one covers the new truncation.
	w.slack = w.slack*square.Int64()>>shift + 2
}

// bernoulli returns B_n. By von Staudt and Clausen, B_n + Σ 1/p over the primes
// with p−1 | n is an integer, so an enclosure narrower than 1 determines it.
func (w *zetaWalk) bernoulli() *big.Rat {
	sum := new(big.Int)
	for i := range w.terms {
		sum.Add(sum, &w.terms[i])
	}
	count := int64(len(w.terms))
	zeta := new(exact.Ball).SetDyadic(sum, -int64(w.bits))
	zeta.AddError(zeta, ldexp(calc.Int(count*w.slack), -int64(w.bits)))
	zeta.AddError(zeta, rough.Quo(rough.Frac(1, int64(w.n-1)), rough.PowInt(calc.Int(count), int64(w.n-1))))
	c := calc.Prec(w.bits)
	whole := c.Mul(w.factor, zeta)
	if w.n%4 == 0 {
		whole.Neg(whole)
	}

	num, den := new(big.Int), big.NewInt(1) // Σ 1/p
	for d := 1; d <= w.n; d++ {
		if w.n%d == 0 && leastFactor(d+1) == d+1 {
			p := big.NewInt(int64(d + 1))
			num.Add(num.Mul(num, p), den)
			den.Mul(den, p)
		}
	}
	whole = c.Add(whole, rough.Quo(new(exact.Ball).SetInt(num), new(exact.Ball).SetInt(den)))
	integer := floor(c.Add(whole, rough.Frac(1, 2)))
	if !whole.Contains(new(exact.Ball).SetInt(integer)) || !radiusOf(whole).Less(rough.Frac(1, 4)) {
		panic("series: the enclosure of a Bernoulli number does not determine it")
	}
	return new(big.Rat).SetFrac(integer.Sub(integer.Mul(integer, den), num), den)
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
