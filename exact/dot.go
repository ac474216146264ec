package exact

import (
	"math"
	"math/bits"
	"unsafe"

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
	refuseNil(z == nil)
	return z.dot(newTerms(x, y, false), prec)
}

// DotReversed sets z to Σ x[i]·y[n-1-i], a coefficient of the product of two
// power series, and returns z. It is otherwise like [Ball.Dot].
func (z *Ball) DotReversed(x, y []Ball, prec uint) *Ball {
	refuseNil(z == nil)
	return z.dot(newTerms(x, y, true), prec)
}

// terms pairs the factors of a dot product.
type terms struct {
	x, y     []Ball
	reversed bool // y is read backwards
}

func newTerms(x, y []Ball, reversed bool) *terms {
	if len(x) != len(y) {
		panic("exact: dot product of vectors of different lengths")
	}
	return &terms{x, y, reversed}
}

// at returns the factors of term i.
func (t *terms) at(i int) (x, y *Ball) {
	if t.reversed {
		return &t.x[i], &t.y[len(t.y)-1-i]
	}
	return &t.x[i], &t.y[i]
}

// noExponent is below the exponent of every product of two balls.
const noExponent = math.MinInt64 / 2

// These compile only if a Ball has the layout of a limb.Operand.
var (
	_ [unsafe.Sizeof(Ball{})]byte        = [unsafe.Sizeof(limb.Operand{})]byte{}
	_ [unsafe.Offsetof(Ball{}.m)]byte    = [unsafe.Offsetof(limb.Operand{}.M)]byte{}
	_ [unsafe.Offsetof(Ball{}.exp)]byte  = [unsafe.Offsetof(limb.Operand{}.Exp)]byte{}
	_ [unsafe.Offsetof(Ball{}.r)]byte    = [unsafe.Offsetof(limb.Operand{}.Rad)]byte{}
	_ [unsafe.Offsetof(Ball{}.neg)]byte  = [unsafe.Offsetof(limb.Operand{}.Neg)]byte{}
	_ [unsafe.Offsetof(Ball{}.n)]byte    = [unsafe.Offsetof(limb.Operand{}.N)]byte{}
	_ [unsafe.Offsetof(Ball{}.form)]byte = [unsafe.Offsetof(limb.Operand{}.Form)]byte{}
	_ [inline]byte                       = [0]byte{}
)

func (x *Ball) operand() *limb.Operand { return (*limb.Operand)(unsafe.Pointer(x)) }

func operands(x []Ball) []limb.Operand { return unsafe.Slice(unsafe.SliceData(x).operand(), len(x)) }

// dot is the dot product on inline limbs. It hands other cases to dotBig.
func (z *Ball) dot(t *terms, prec uint) *Ball {
	// A term is at least a quarter of its scale, and the accumulator errs by at
	// most 8·2^-64n of that, so 5 spare bits keep the error within 2^-prec of it.
	n := int(max(2, (prec+5+63)/64))
	var sum limb.Accumulator
	if prec > inlineBits || !sum.Add(operands(t.x), operands(t.y), t.reversed, n) {
		return z.dotBig(t, prec)
	}

	// Spread covers |xy - mid·mid'| <= rad·(|mid'| + rad') + rad'·|mid|.
	spread := sum.Spread
	if spread != 0 || !t.productsFit(64*n) {
		spread += float64(sum.Weight * float64(float64(n+2)*pow2(-64*int64(n))))
	}
	// A term has been through at most len+8 roundings, limb.Leading counting as two.
	rad := newMag(float64(spread*roundingSlack(len(t.x)+8)), sum.Top)
	if sum.Skipped > 0 {
		for i := range t.x {
			if x, y := t.at(i); !x.IsZero() && !y.IsZero() && sum.Skips(x.operand(), y.operand(), n) {
				rad = rad.add(x.upper().mul(y.upper()))
			}
		}
	}
	var space [limb.AccumulatorWords]uint64
	neg, w, exp := sum.Sum(&space, n)
	return z.setSum(neg, w, exp, rad, prec)
}

// setSum is setWords, made faster for the usual result of a sum of products:
// inline and not exact, so that it need not find out whether rounding loses bits.
func (z *Ball) setSum(neg bool, w []uint64, exp int64, rad mag, prec uint) *Ball {
	for len(w) > 0 && w[len(w)-1] == 0 {
		w = w[:len(w)-1]
	}
	n := int(prec+63) / 64
	if prec-1 >= inlineBits || len(w) < n || rad.isZero() {
		return z.setWords(neg, w, exp, rad, prec)
	}
	shift := bits.LeadingZeros64(w[len(w)-1])
	top := exp + int64(64*len(w)-shift)
	gap := rad.exp - top
	if gap > maxRadiusExp {
		return z.setWords(neg, w, exp, rad, prec)
	}

	// Multiplying by 2^shift splits a word into what moves up and what stays.
	up := uint64(1) << (shift & 63)
	*z = Ball{}
	stays := w[len(w)-1] * up
	for k := range z.m[:n] {
		var next uint64
		if i := len(w) - 2 - k; i >= 0 {
			next = w[i]
		}
		moves, rest := bits.Mul64(next, up)
		z.m[k], stays = stays|moves, rest
	}
	z.m[n-1] &= math.MaxUint64 << (-prec & 63)
	z.neg, z.exp, z.n = neg, top, uint8(n)
	z.r = (float64(rad.man*pow2(max(gap, minRadiusExp))) + pow2(-int64(prec))) * inflate
	return z.settle()
}

// roundingSlack returns a factor that makes up for n roundings to nearest of
// non-negative floats, and for the multiplication by itself:
// (1 + 2^-53)^(n+1) <= 1 + (n+1)·2^-52 while n < 2^52.
func roundingSlack(n int) float64 {
	return 1 + float64(float64(n+1)*0x1p-52)
}

// productsFit reports whether, for all terms, the product of the two inline
// fractions is a multiple of 2^-width.
func (t *terms) productsFit(width int) bool {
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
	return x.exp, x.exp - int64(x.midBits()), x.midSign() != 0
}
