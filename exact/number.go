package exact

import (
	"cmp"
	"errors"
	"math"
	"math/big"
	"math/bits"
	"strings"
)

// A Number is an exact rational input value: a decimal as typed, a fraction
// or a float. It is immutable, and its zero value is 0. Its size does not
// depend on its exponent, and floats and decimals of up to 19 digits take no
// memory beyond the Number itself. Compare Numbers with Cmp.
type Number struct {
	_     [0]func() // one value has several representations, so == must not compile
	word  uint64    // 0 only for zero
	scale *scale    // nil only for zero
}

// A scale is the factor ±rat × base^exp that turns a Number's word into its
// value. Common scales are shared between all Numbers.
type scale struct {
	neg     bool
	decimal bool // base 10, not 2
	exp     int64
	rat     *big.Rat // positive, or nil for 1; if set, word is 1; if no integer, exp is 0
}

const (
	// sharedExp covers the exponents of every float64.
	sharedExp = 1100
	// maxDecimalExp lies past the decimal exponent of every ball, and keeps
	// 5^exp inside a ball's range: 4e17 × log₂5 < 2^60.
	maxDecimalExp = 4e17
	maxBinaryExp  = 14e17
	// maxRatExp is the largest exponent that Rat writes out in full.
	maxRatExp = 1 << 20
)

// sharedScales is indexed by exponent, base and sign; see wordNumber.
var sharedScales = func() (table [4 * (2*sharedExp + 1)]scale) {
	for i := range table {
		table[i] = scale{neg: i&1 != 0, decimal: i&2 != 0, exp: int64(i/4 - sharedExp)}
	}
	return table
}()

// wordNumber returns ±word × base^exp.
func wordNumber(neg bool, word uint64, decimal bool, exp int64) Number {
	if word == 0 {
		return Number{}
	}
	if !decimal {
		zeros := bits.TrailingZeros64(word)
		word, exp = word>>zeros, exp+int64(zeros)
	}
	if exp < -sharedExp || exp > sharedExp {
		return Number{word: word, scale: &scale{neg: neg, decimal: decimal, exp: exp}}
	}
	i := 4 * (exp + sharedExp)
	if neg {
		i |= 1
	}
	if decimal {
		i |= 2
	}
	return Number{word: word, scale: &sharedScales[i]}
}

// longNumber returns ±coef × base^exp for coef ≥ 0.
func longNumber(neg bool, coef *big.Int, decimal bool, exp int64) Number {
	if coef.IsUint64() {
		return wordNumber(neg, coef.Uint64(), decimal, exp)
	}
	return Number{word: 1, scale: &scale{neg: neg, decimal: decimal, exp: exp, rat: new(big.Rat).SetInt(coef)}}
}

// IntNumber returns v as a Number.
func IntNumber(v int64) Number {
	if v < 0 {
		return wordNumber(true, -uint64(v), false, 0)
	}
	return wordNumber(false, uint64(v), false, 0)
}

var errNotFinite = errors.New("NaN and infinities are not numbers")

// FloatNumber returns the exact value of v. NaN and infinities are errors.
func FloatNumber(v float64) (Number, error) {
	b := math.Float64bits(v)
	man, exp := b&(1<<52-1), int64(b>>52&0x7ff)
	switch exp {
	case 0x7ff:
		return Number{}, errNotFinite
	case 0:
		exp = 1 // subnormal
	default:
		man |= 1 << 52
	}
	return wordNumber(b>>63 != 0, man, false, exp-1075), nil
}

// RatNumber returns q as a Number. It does not keep q.
func RatNumber(q *big.Rat) Number {
	refuseNil(q == nil)
	neg, abs := q.Sign() < 0, new(big.Rat).Abs(q)
	if twos := abs.Denom().BitLen() - 1; abs.Denom().TrailingZeroBits() == uint(twos) {
		return longNumber(neg, abs.Num(), false, -int64(twos))
	}
	return Number{word: 1, scale: &scale{neg: neg, rat: abs}}
}

// Sign returns -1, 0 or +1.
func (n Number) Sign() int {
	switch {
	case n.word == 0:
		return 0
	case n.scale.neg:
		return -1
	}
	return 1
}

// coefficient returns the c > 0 in n = ±c × base^exp. It must not be changed.
func (n Number) coefficient() *big.Rat {
	if n.scale.rat != nil {
		return n.scale.rat
	}
	return new(big.Rat).SetUint64(n.word)
}

// fives returns the f in n = ±c × 5^f × 2^exp.
func (n Number) fives() int64 {
	if n.scale.decimal {
		return n.scale.exp
	}
	return 0
}

// scaleFraction returns a numerator and a denominator of q × 5^fives × 2^twos.
func scaleFraction(q *big.Rat, fives, twos int64) (num, den *big.Int) {
	num, den = new(big.Int).Set(q.Num()), new(big.Int).Set(q.Denom())
	if fives > 0 {
		num.Mul(num, powerOfFive(fives))
	} else if fives < 0 {
		den.Mul(den, powerOfFive(-fives))
	}
	if twos >= 0 {
		return num.Lsh(num, uint(twos)), den
	}
	return num, den.Lsh(den, uint(-twos))
}

func powerOfFive(k int64) *big.Int {
	return new(big.Int).Exp(big.NewInt(5), big.NewInt(k), nil)
}

// Rat returns n as a new fraction. It returns nil and false if n's exponent is
// beyond ±2^20, where the fraction would be huge.
func (n Number) Rat() (*big.Rat, bool) {
	if n.word == 0 {
		return new(big.Rat), true
	}
	s := n.scale
	if max(s.exp, -s.exp) > maxRatExp {
		return nil, false
	}
	q := new(big.Rat)
	if s.rat == nil && !s.decimal && s.exp < 0 {
		// wordNumber leaves the word odd, so this is in lowest terms. Denom is a reference into q.
		q.SetUint64(n.word).Denom().Lsh(q.Denom(), uint(-s.exp))
	} else {
		q.SetFrac(scaleFraction(n.coefficient(), n.fives(), s.exp))
	}
	if s.neg {
		q.Neg(q)
	}
	return q, true
}

// Int64 returns n and true if n is an integer that an int64 holds.
func (n Number) Int64() (int64, bool) {
	if n.word == 0 {
		return 0, true
	}
	s := n.scale
	if s.exp == 0 && s.rat == nil && n.word <= math.MaxInt64 {
		return int64(n.Sign()) * int64(n.word), true
	}
	// Either base^exp alone is too large, or 1/base^exp exceeds the coefficient.
	if s.exp > 63 || -s.exp > int64(n.coefficient().Num().BitLen()) {
		return 0, false
	}
	q, ok := n.Rat()
	if !ok || !q.IsInt() || !q.Num().IsInt64() {
		return 0, false
	}
	return q.Num().Int64(), true
}

// Cmp returns -1, 0 or +1 as n is less than, equal to or greater than m.
func (n Number) Cmp(m Number) int {
	sign := n.Sign()
	if sign == 0 || sign != m.Sign() {
		return cmp.Compare(sign, m.Sign())
	}
	if n.scale == m.scale {
		return sign * cmp.Compare(n.word, m.word)
	}
	return sign * n.cmpAbs(m)
}

// cmpAbs compares a·5^f·2^t with b·5^g·2^u, where a and b are the coefficients.
func (n Number) cmpAbs(m Number) int {
	a, b := n.coefficient(), m.coefficient()
	fives, twos := n.fives()-m.fives(), n.scale.exp-m.scale.exp
	size := int64(a.Num().BitLen() + a.Denom().BitLen() + b.Num().BitLen() + b.Denom().BitLen())
	// The two are equal only if b/a = 5^fives × 2^twos, and that needs both
	// exponents to be at most size. Then integers of that size decide.
	if max(fives, -fives, twos, -twos) <= size {
		num, den := scaleFraction(a, fives, twos)
		return num.Mul(num, b.Denom()).Cmp(den.Mul(den, b.Num()))
	}
	// They differ, so some precision separates them.
	for prec := uint(64); ; prec *= 2 {
		var x, y Ball
		x.timesPowerOfFive(x.SetRat(a, prec), n.fives(), prec)
		y.timesPowerOfFive(y.SetRat(b, prec), m.fives(), prec)
		// Exponent is within 1 of the least, so a gap of 4 settles the order.
		if gap := x.Exponent() + twos - y.Exponent(); gap > 4 || gap < -4 {
			return cmp.Compare(gap, 0)
		}
		x.Ldexp(&x, twos)
		if x.Less(&y) {
			return -1
		}
		if y.Less(&x) {
			return 1
		}
	}
}

// String returns n exactly, in a form that ParseNumber reads: a decimal, a
// fraction, or a hexadecimal float where the decimal would be long.
func (n Number) String() string {
	if n.word == 0 {
		return "0"
	}
	const plainDigits, longestDecimal = 21, 40
	s, c := n.scale, n.coefficient()
	sign := ""
	if s.neg {
		sign = "-"
	}
	if s.decimal {
		return decimal{s.neg, c.Num().String(), s.exp}.short(plainDigits)
	}
	if s.exp == 0 {
		return sign + c.RatString()
	}
	if max(s.exp, -s.exp) <= 4*longestDecimal {
		// c × 2^exp = (c × 5^places × 2^(exp+places)) / 10^places
		places := max(-s.exp, 0)
		digits, _ := scaleFraction(c, places, s.exp+places)
		if text := digits.String(); len(text) <= longestDecimal {
			return decimal{s.neg, text, -places}.short(longestDecimal)
		}
	}
	// Shift the coefficient so that its first hexadecimal digit is 1.
	point := c.Num().BitLen() - 1
	hex := new(big.Int).Lsh(c.Num(), uint(-point&3)).Text(16)
	return sign + strings.TrimRight("0x1."+hex[1:], "0.") + "p" + signedExponent(s.exp+int64(point))
}

// wordFives holds the powers of five that fit an int64.
var wordFives = func() (p [28]int64) {
	p[0] = 1
	for k := 1; k < len(p); k++ {
		p[k] = 5 * p[k-1]
	}
	return p
}()

// SetNumber sets z to n, rounded to prec bits. The result is exact if prec
// bits can hold n, and at every precision if n came from a float64 or an int64.
func (z *Ball) SetNumber(n Number, prec uint) *Ball {
	refuseNil(z == nil)
	s := n.scale
	if n.word == 0 || s.decimal || s.rat != nil || uint64(s.exp+sharedExp) > 2*sharedExp {
		return z.setNumberGeneral(n, prec)
	}
	// A float, which products convert by the million.
	shift := bits.LeadingZeros64(n.word)
	z.m[0], z.m[1], z.m[2], z.m[3], z.m[4] = n.word<<(shift&63), 0, 0, 0, 0
	z.exp, z.r, z.neg, z.n = s.exp+int64(64-shift), 0, s.neg, 1
	if z.form != inline {
		z.form, z.big = inline, nil
	}
	return z
}

func (z *Ball) setNumberGeneral(n Number, prec uint) *Ball {
	if n.word == 0 {
		return z.SetInt64(0)
	}
	s, fives := n.scale, n.fives()
	switch {
	case s.rat == nil:
		if fives == 0 {
			return z.setLimb(s.neg, n.word, s.exp).settle()
		}
		z.timesPowerOfFive(z.setLimb(false, n.word, 0), fives, prec)
	case s.rat.IsInt():
		z.timesPowerOfFive(z.SetInt(s.rat.Num()), fives, prec)
	default:
		z.SetRat(s.rat, prec)
	}
	if s.neg {
		z.Neg(z)
	}
	return z.Ldexp(z, s.exp)
}

// timesPowerOfFive sets z = x × 5^k. For an exact x, the result is exact if
// prec bits can hold it.
func (z *Ball) timesPowerOfFive(x *Ball, k int64, prec uint) *Ball {
	abs := max(k, -k)
	if abs < int64(len(wordFives)) {
		if k < 0 {
			return z.QuoInt(x, wordFives[abs], prec)
		}
		return z.MulInt(x, wordFives[abs], prec)
	}
	// Powering multiplies the relative rounding error by about |k|.
	work := prec + uint(bits.Len64(uint64(abs))) + 8
	var power Ball
	power.SetInt64(5)
	if k > 0 {
		// If prec bits hold the product, they hold 5^k.
		return z.Mul(x, power.PowInt(&power, abs, work), prec)
	}
	// If the quotient is dyadic, 5^|k| divides x's mantissa and is no longer.
	man, _ := x.Dyadic()
	return z.Quo(x, power.PowInt(&power, abs, max(work, uint(man.BitLen()))), prec)
}
