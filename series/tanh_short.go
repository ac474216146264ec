package series

import (
	"math/big"
	"sync"
	"unsafe"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/limb"
)

// shortBits is the most precision that tanhShort gives.
const shortBits = 320

// tanhTable gives tanh's coefficients as polynomials in t = tanh z:
//
//	g_l(z) = g_1(z)·2^(l+1)·Σ table[k][j]·(−t)^j·(−1)^k    over j + 2k = l − 1.
//
// With T = tanh d, tanh(z+d) − t = g_1·T/(1 + tT) = g_1·Σ (−t)^j T^(j+1). So
// table[k][j]·2^(l+1) is the coefficient of d^l in tan^(j+1) d. The derivatives
// of tan^p at 0 are integers, and follow from (tan^p)' = p·(tan^(p−1) + tan^(p+1)).
//
// The whole table sums to (1/2)·Σ tan^p(1/2) < 5/8.
var tanhTable = sync.OnceValue(func() [][]limb.Fixed {
	table := make([][]limb.Fixed, limb.PlaneTerms/2)
	derivatives := make([]big.Int, limb.PlaneTerms+2) // the l-th of each power
	derivatives[0].SetInt64(1)
	factorial := big.NewInt(1)
	for l := 1; l <= limb.PlaneTerms; l++ {
		factorial.Mul(factorial, big.NewInt(int64(l)))
		next := make([]big.Int, len(derivatives))
		for p, k := l, 0; p >= 1; p, k = p-2, k+1 {
			next[p].Mul(next[p].Add(&derivatives[p-1], &derivatives[p+1]), big.NewInt(int64(p)))
			scaled := new(big.Int).Lsh(&next[p], uint(limb.FixedBits-l-1))
			var entry limb.Fixed
			for i, word := range scaled.Quo(scaled, factorial).Bits() {
				entry[i] = uint64(word)
			}
			table[k] = append(table[k], entry)
		}
		derivatives = next
	}
	return table
})

// tanhShort is Increment for |d| < 1/4 and few terms. It sums them in fixed
// point, bounds the tail on a fixed disc, and does not allocate.
//
// |cosh(x+iy)| ≥ cosh x·|cos y| and cosh(z+x) ≥ cosh z·e^−|x|, so on the disc
// of radius 1 around z, |sech²| ≤ g_1·e²/cos² 1 < 26·g_1. Cauchy's estimate
// gives l·|g_l| ≤ 26·g_1. The terms past n ≥ 1 therefore sum to at most
// 26·g_1·|d|^(n+1)/(2·(1−1/4)) < 2^5·g_1·|d|·|d|^n.
func tanhShort(z, d exact.Ball, prec uint) (exact.Ball, bool) {
	if prec > shortBits {
		return d, false
	}
	var t exact.Ball
	slope := tanhSlope(z, *t.Tanh(&z, prec), prec)
	return tanhShortFrom(t, slope, d, prec)
}

// tanhShortFrom is tanhShort, given t = tanh z and the slope g_1.
func tanhShortFrom(t, slope, d exact.Ball, prec uint) (exact.Ball, bool) {
	target := int64(prec) + 6
	tooLong := func(decay int64) bool { return decay < 2 || target > limb.PlaneTerms*decay }
	decay := min(-d.Exponent(), target) // |d| < 2^−decay
	if prec > shortBits || tooLong(decay) {
		return d, false
	}
	var a, b exact.Ball
	a.Neg(a.Mul(&t, &d, prec))
	b.Sqr(&d, prec)
	decay = min(decay, -a.Exponent()) // only radii and rounding can make a or b larger than d allows
	if tooLong(decay) || b.Exponent() > -2*decay || operand(&a).Form|operand(&b).Form != 0 {
		return d, false
	}

	// Σ_{l≤n} g_l d^l = g_1·d·U, where U = 4·Σ table[k][j]·(2a)^j·(−4b)^k over j + 2k < n.
	n := (target + decay - 1) / decay
	width := int(prec) + limb.PlaneSlack + 3
	var quarter limb.Fixed
	limb.PlaneSum(&quarter, tanhTable(), operand(&a), operand(&b), int(n), int(decay-1), width)
	u := fourTimes(&quarter, prec)

	// The tail adds at most 2^(5−target) to U, and the kernel 4·2^(PlaneSlack−width).
	// Both are 2^−prec/2. Without its signs, U is part of the series of
	// 1/(√b·cot √b − |a|), whose slopes are below 2 for |a| ≤ 1/4 and b ≤ 1/16.
	u.AddError(&u, t.Ldexp(t.SetInt64(1), -int64(prec)))
	u.AddError(&u, a.Ldexp(a.Add(a.Rad(&a), b.Rad(&b), roughBits), 1))
	return *u.Mul(u.Mul(&u, &slope, prec), &d, prec), true
}

// operand shows the limbs of x, to be read only. Package exact asserts the layout.
func operand(x *exact.Ball) *limb.Operand { return (*limb.Operand)(unsafe.Pointer(x)) }

// limbWeights[i] is four times the weight of limb i of a Fixed.
var limbWeights = func() (w [len(limb.Fixed{})]exact.Ball) {
	for i := range w {
		w[i].Ldexp(w[i].SetInt64(4), int64(64*i-limb.FixedBits))
	}
	return w
}()

// fourTimes returns 4x, for 0 ≤ x < 1.
func fourTimes(x *limb.Fixed, prec uint) (u exact.Ball) {
	first := 0
	for first < len(x)-1 && x[first] == 0 {
		first++
	}
	// A limb read as a signed digit is too small by 2^64 if its top bit is set,
	// which a carry into the next one makes up for.
	var digits [len(x)]exact.Ball
	var carry uint64
	for i := first; i < len(x); i++ {
		digit := x[i] + carry
		digits[i].SetInt64(int64(digit))
		carry = (digit | x[i]) >> 63
	}
	u.Dot(digits[first:], limbWeights[first:], prec)
	return u
}
