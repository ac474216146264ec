package exact

import (
	"math"
	"math/bits"

	"github.com/rkbsverify/rkbsverify/internal/limb"
)

// Dot sets z to Σ x[i]·y[i] and returns z. It panics if the lengths differ.
//
// The terms are summed in fixed point and rounded once, which adds at most a
// few times 2^-prec·Σ|x[i]·y[i]| to the radius that x and y cause, whatever the
// length. The result is exact if x and y are, the sum fits in prec bits, and
// every term lies within the prec bits that start at the top of the largest.
// z may be an element of x or y.
func (z *Ball) Dot(x, y []Ball, prec uint) *Ball {
	return z.dot(newTerms(x, y, false), prec)
}

// DotReversed sets z to Σ x[i]·y[n-1-i], a coefficient of the product of two
// power series, and returns z. It is otherwise like [Ball.Dot].
func (z *Ball) DotReversed(x, y []Ball, prec uint) *Ball {
	return z.dot(newTerms(x, y, true), prec)
}

// terms pairs the factors of a dot product.
type terms struct {
	x, y []Ball
	step int // 1, or -1 to read y backwards
}

func newTerms(x, y []Ball, reversed bool) terms {
	if len(x) != len(y) {
		panic("exact: dot product of vectors of different lengths")
	}
	if reversed {
		return terms{x, y, -1}
	}
	return terms{x, y, 1}
}

// at returns the factors of term i.
func (t terms) at(i int) (x, y *Ball) {
	if t.step < 0 {
		return &t.x[i], &t.y[len(t.y)-1-i]
	}
	return &t.x[i], &t.y[i]
}

// noExponent is below the exponent of every product of two balls.
const noExponent = math.MinInt64 / 2

// dot is the dot product on inline limbs. It hands other cases to dotBig.
func (z *Ball) dot(t terms, prec uint) *Ball {
	if prec > inlineBits {
		return z.dotBig(t, prec)
	}
	top := int64(noExponent) // every product of midpoints is below 2^top
	for i := range t.x {
		x, y := t.at(i)
		if x.form != inline || y.form != inline {
			return z.dotBig(t, prec)
		}
		if x.m[0]&y.m[0] != 0 {
			top = max(top, x.exp+y.exp)
		}
	}

	// A term is at least 2^(x.exp+y.exp)/4, and the accumulator errs by at most
	// 8·2^-64n of that power, so 5 spare bits keep the error within 2^-prec of
	// the term.
	n := max(2, (prec+5+63)/64)
	var (
		sum     limb.Accumulator
		deepest uint    // greatest shift
		spread  float64 // radius that the factors cause, over 2^top
		weight  float64 // Σ 2^-shift
		rad     mag     // bound on the terms left out of sum
	)
	for i := range t.x {
		x, y := t.at(i)
		gap := uint64(top - (x.exp + y.exp))
		if x.m[0]&y.m[0] == 0 || gap >= 64*uint64(n+1) {
			if !x.IsZero() && !y.IsZero() {
				rad = rad.add(x.upper().mul(y.upper()))
			}
			continue
		}
		shift := uint(gap)
		deepest = max(deepest, shift)

		// |xy - mid·mid| <= rx·(|my| + ry) + ry·|mx|. With radii in
		// [minRadius, maxRadius] and shift < 448, nothing under- or overflows.
		scale := pow2(-int64(gap))
		spread += float64(scale * (float64(x.r*(leadingFraction(y)+y.r)) + float64(y.r*leadingFraction(x))))
		weight += scale

		var sign uint64
		if x.neg != y.neg {
			sign = 1
		}
		switch n {
		case 2:
			sum.Add2(&x.m, &y.m, shift, sign)
		case 3:
			sum.Add3(&x.m, &y.m, shift, sign)
		case 4:
			sum.Add4(&x.m, &y.m, shift, sign)
		case 5:
			sum.Add5(&x.m, &y.m, shift, sign)
		default:
			sum.Add6(&x.m, &y.m, shift, sign)
		}
	}
	if weight == 0 {
		return z.setAroundZero(rad)
	}

	if spread != 0 || !t.productsFit(64*int(n)) {
		spread += float64(weight * float64(float64(n+2)*pow2(-64*int64(n))))
		// A term has been through at most len+8 roundings, leadingFraction counting as two.
		rad = rad.add(newMag(float64(spread*roundingSlack(len(t.x)+8)), top))
	}
	var words [limb.AccumulatorWords]uint64
	w := words[:n+2+deepest/64]
	neg := sum.Sum(w)
	return z.setWords(neg, w, top-64*int64(len(w)-1), rad, prec)
}

// leadingFraction returns the fraction 0.m of an inline ball with a midpoint
// other than 0, too small by less than a factor of 1 + 2^-52.
func leadingFraction(x *Ball) float64 {
	return math.Float64frombits(1021<<52 + x.m[0]>>11)
}

// roundingSlack returns a factor that makes up for n roundings to nearest of
// non-negative floats, and for the multiplication by itself:
// (1 + 2^-53)^(n+1) <= 1 + (n+1)·2^-52 while n < 2^52.
func roundingSlack(n int) float64 {
	return 1 + float64(float64(n+1)*0x1p-52)
}

// productsFit reports whether, for all terms, the product of the two inline
// fractions is a multiple of 2^-width.
func (t terms) productsFit(width int) bool {
	for i := range t.x {
		x, y := t.at(i)
		if x.m[0]&y.m[0] != 0 && fractionBits(x)+fractionBits(y) > width {
			return false
		}
	}
	return true
}

// fractionBits returns the place of the last set bit in the fraction 0.m of an
// inline ball with a midpoint other than 0.
func fractionBits(x *Ball) int {
	i := int(x.n) - 1
	for x.m[i] == 0 {
		i--
	}
	return 64*(i+1) - bits.TrailingZeros64(x.m[i])
}

// midSpan returns the least top and the greatest low such that the midpoint of
// the finite x is below 2^top in magnitude and a multiple of 2^low. If the
// midpoint is 0, ok is false.
func (x *Ball) midSpan() (top, low int64, ok bool) {
	if x.form == heap {
		man, exp := &x.big.man, x.big.exp
		return exp + int64(man.BitLen()), exp + int64(man.TrailingZeroBits()), man.Sign() != 0
	}
	if x.m[0] == 0 {
		return 0, 0, false
	}
	return x.exp, x.exp - int64(fractionBits(x)), true
}
