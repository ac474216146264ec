package series

import "math/big"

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
