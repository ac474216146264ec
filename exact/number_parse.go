package exact

import (
	"errors"
	"fmt"
	"math/big"
	"strings"

	"github.com/cockroachdb/apd/v3"
)

// maxNumberLength bounds the cost of reading one number, which is quadratic.
const maxNumberLength = 500_000

var (
	errNumberSyntax = errors.New("write a decimal (0.25, 1e-3), a fraction of integers (1/3) or a hexadecimal float (0x1.8p-3)")
	errNumberRange  = errors.New("its exponent is beyond ±4e17 (decimal) or ±1.4e18 (binary)")
	errNumberLength = fmt.Errorf("it is longer than %d characters", maxNumberLength)
	errNumberDivide = errors.New("its denominator is 0")
)

// ParseNumber reads a number exactly: 0.1 is one tenth. After an optional sign
// it takes a decimal (12, .5, 1e-3), a fraction of two decimal integers (1/3)
// or a hexadecimal float (0x1.8p-3). Leading zeros never mean octal. NaN,
// infinities, spaces and digit separators are errors, as is text of more than
// 500,000 characters or a decimal exponent beyond ±4×10^17.
func ParseNumber(s string) (Number, error) {
	n, err := parseNumber(s)
	if err != nil {
		const shown = 40
		if len(s) > shown {
			s = strings.ToValidUTF8(s[:shown], "") + "…"
		}
		return Number{}, fmt.Errorf("%q is not a number: %w", s, err)
	}
	return n, nil
}

// MustNumber is ParseNumber for constants. It panics if s is not a number.
func MustNumber(s string) Number {
	n, err := ParseNumber(s)
	if err != nil {
		panic("exact: MustNumber: " + err.Error())
	}
	return n
}

func parseNumber(s string) (Number, error) {
	if len(s) > maxNumberLength {
		return Number{}, errNumberLength
	}
	neg, s := cutSign(s)
	if len(s) > 2 && s[0] == '0' && s[1]|0x20 == 'x' {
		return parseHex(neg, s[2:])
	}
	whole, rest := cutDigits(s)
	if whole != "" && rest != "" && rest[0] == '/' {
		return parseFraction(neg, whole, rest[1:])
	}
	fraction := ""
	if rest != "" && rest[0] == '.' {
		fraction, rest = cutDigits(rest[1:])
	}
	if whole == "" && fraction == "" {
		if strings.EqualFold(s, "nan") || strings.EqualFold(s, "inf") || strings.EqualFold(s, "infinity") {
			return Number{}, errors.New("only finite values are allowed")
		}
		return Number{}, errNumberSyntax
	}
	exp, err := parseExponent(rest, 'e', maxDecimalExp)
	if err != nil {
		return Number{}, err
	}
	return decimalNumber(neg, whole, fraction, exp), nil
}

// decimalNumber returns ±whole.fraction × 10^exp.
func decimalNumber(neg bool, whole, fraction string, exp int64) Number {
	fraction = strings.TrimRight(fraction, "0")
	exp -= int64(len(fraction))
	if fraction == "" {
		trimmed := strings.TrimRight(whole, "0")
		whole, exp = trimmed, exp+int64(len(whole)-len(trimmed))
	}
	if whole = strings.TrimLeft(whole, "0"); whole == "" {
		fraction = strings.TrimLeft(fraction, "0")
	}
	if len(whole)+len(fraction) > 19 { // 10^19 < 2^64
		return longNumber(neg, decimalInteger(whole+fraction), true, exp)
	}
	var word uint64
	for _, digits := range [2]string{whole, fraction} {
		for i := range len(digits) {
			word = 10*word + uint64(digits[i]-'0')
		}
	}
	return wordNumber(neg, word, true, exp)
}

// decimalInteger reads one or more decimal digits. Only the coefficient goes
// through apd, whose own exponents end at ±100,000.
func decimalInteger(digits string) *big.Int {
	var coef apd.BigInt
	coef.SetString(digits, 10)
	return coef.MathBigInt()
}

func parseFraction(neg bool, numerator, s string) (Number, error) {
	denominator, rest := cutDigits(s)
	if denominator == "" || rest != "" {
		return Number{}, errNumberSyntax
	}
	num, den := decimalInteger(numerator), decimalInteger(denominator)
	if den.Sign() == 0 {
		return Number{}, errNumberDivide
	}
	if neg {
		num.Neg(num)
	}
	return RatNumber(new(big.Rat).SetFrac(num, den)), nil
}

// parseHex reads what follows "0x".
func parseHex(neg bool, s string) (Number, error) {
	rest := strings.TrimLeft(s, "0123456789abcdefABCDEF.")
	whole, fraction, _ := strings.Cut(s[:len(s)-len(rest)], ".")
	coef, ok := new(big.Int).SetString(whole+fraction, 16)
	if !ok {
		return Number{}, errNumberSyntax
	}
	exp, err := parseExponent(rest, 'p', maxBinaryExp)
	if err != nil {
		return Number{}, err
	}
	return longNumber(neg, coef, false, exp-4*int64(len(fraction))), nil
}

// parseExponent reads an empty string, or the letter in either case and a
// signed integer.
func parseExponent(s string, letter byte, limit uint64) (int64, error) {
	if s == "" {
		return 0, nil
	}
	neg, unsigned := cutSign(s[1:])
	digits, rest := cutDigits(unsigned)
	if s[0]|0x20 != letter || digits == "" || rest != "" {
		return 0, errNumberSyntax
	}
	var exp uint64
	for i := range len(digits) {
		// No overflow: 10 × limit + 9 < 2^64.
		if exp = 10*exp + uint64(digits[i]-'0'); exp > limit {
			return 0, errNumberRange
		}
	}
	if neg {
		return -int64(exp), nil
	}
	return int64(exp), nil
}

func cutSign(s string) (neg bool, rest string) {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		return s[0] == '-', s[1:]
	}
	return false, s
}

func cutDigits(s string) (digits, rest string) {
	i := 0
	for i < len(s) && s[i]-'0' <= 9 {
		i++
	}
	return s[:i], s[i:]
}
