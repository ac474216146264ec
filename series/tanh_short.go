package series

import (
	"math/big"
	"sync"

	"github.com/rkbsverify/rkbsverify/exact"
)

// tanhShort takes at most shortOrder terms, at no more than shortBits.
const (
	shortOrder = 64
	shortBits  = 320
)

// tanhTable gives tanh's coefficients as polynomials in t = tanh z:
//
//	g_l(z) = g_1(z)·Σ table[k][j]·(−t)^j    over j + 2k = l − 1.
//
// With T = tanh d, tanh(z+d) − t = g_1·T/(1 + tT) = g_1·Σ (−t)^j T^(j+1), so
// table[k][j] is the coefficient of d^l in T^(j+1). The derivatives at 0 of the
// powers of T are integers, and follow from (T^p)' = p·(T^(p−1) − T^(p+1)).
var tanhTable = sync.OnceValue(func() [][]exact.Ball {
	table := make([][]exact.Ball, shortOrder/2)
	derivatives := make([]big.Int, shortOrder+2) // the l-th of each power
	derivatives[0].SetInt64(1)
	factorial := big.NewInt(1)
	for l := 1; l <= shortOrder; l++ {
		factorial.Mul(factorial, big.NewInt(int64(l)))
		next := make([]big.Int, len(derivatives))
		for p, k := l, 0; p >= 1; p, k = p-2, k+1 {
			next[p].Mul(next[p].Sub(&derivatives[p-1], &derivatives[p+1]), big.NewInt(int64(p)))
			var entry, divisor exact.Ball
			table[k] = append(table[k], *entry.Quo(entry.SetInt(&next[p]), divisor.SetInt(factorial), shortBits))
		}
		derivatives = next
	}
	return table
})

// tanhShort is Increment for |d| < 1/4 and few terms, where radii do not grow
// and a fixed disc bounds the tail. It does not allocate.
//
// |cosh(x+iy)| ≥ cosh x·|cos y| and cosh(z+x) ≥ cosh z·e^−|x|, so on the disc
// of radius 1 around z, |sech²| ≤ g_1·e²/cos² 1 < 26·g_1. Cauchy's estimate
// gives l·|g_l| ≤ 26·g_1. The terms past n ≥ 1 therefore sum to at most
// 26·g_1·|d|^(n+1)/(2·(1−1/4)) < 2^5·g_1·|d|·|d|^n.
func tanhShort(z, d exact.Ball, prec uint) (exact.Ball, bool) {
	if d.IsZero() {
		return d, true
	}
	target := int64(prec) + 5
	decay := min(-d.Exponent(), target) // |d| < 2^−decay
	if prec > shortBits || decay < 2 || target > shortOrder*decay {
		return d, false
	}
	n := int((target + decay - 1) / decay)
	// A part with the factor d^m needs fewer bits. The table grows by less than a bit a degree.
	bitsFor := func(m int) uint { return uint(max(int64(prec)-int64(m)*(decay-1), 32)) }

	var t, square, row, sum, tail exact.Ball
	slope := tanhSlope(z, *t.Tanh(&z, prec), prec)
	var powers [shortOrder]exact.Ball // of −t·d
	powers[0].SetInt64(1)
	powers[1].Neg(t.Mul(&t, &d, prec))
	for j := 2; j < n; j++ {
		powers[j].Mul(&powers[j/2], &powers[j-j/2], bitsFor(j))
	}
	// Σ_{l≤n} g_l d^l = g_1·d·Σ_k d^2k Σ_{j<n−2k} table[k][j]·(−t·d)^j.
	table := tanhTable()
	square.Sqr(&d, prec)
	for k := (n - 1) / 2; k >= 0; k-- {
		bits := bitsFor(2 * k)
		sum.Add(sum.Mul(&sum, &square, bits), row.Dot(table[k][:n-2*k], powers[:n-2*k], bits), bits)
	}
	sum.AddError(&sum, tail.Ldexp(&powers[0], 5-int64(n)*decay))
	return *sum.Mul(sum.Mul(&sum, &slope, prec), &d, prec), true
}
