// Package tanhsum sums σ_{z,w}(ζ) = Σ_{l≥1} g_l(z) g_l(w) ζ^l for tanh in fixed point, at several points
// at a time. Each term gets only the digits that it adds to the sum. It serves up to 320 bits, for
// |ζ| < 1 and a tanh that is not saturated. Package series serves everywhere, and is the check on it.
//
// On the real line |g_0| and |g_1| are at most 1. By the poles, |g_l| ≤ ρ^(1−l) for ρ = 1.57 < π/2.
package tanhsum

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/limb"
)

// Lanes is the most points that a Series has.
const Lanes = limb.Lanes

const (
	maxBits    = 320
	maxTerms   = 280
	flattest   = -12     // the least exponent of a slope; its square is the size of σ/ζ
	widest     = 0x1p-27 // the largest radius of a value or a slope
	radius     = 1.57
	allLengths = 3.755 // at least Σ_{l≥0} |g_l| ≤ 1 + 1/(1 − 1/ρ)
)

// reciprocals holds −1/n for n ≥ 2, too low by at most a unit of the last digit.
var reciprocals = sync.OnceValue(func() []fixed {
	out := make([]fixed, maxTerms+1)
	for n := uint64(2); n <= maxTerms; n++ {
		digit, rest := int64(-1), n-1
		for i := range out[n] {
			for lane := range Lanes {
				out[n][i][lane] = digit
			}
			q, r := bits.Div64(rest>>(64-digitBits), rest<<digitBits, n)
			digit, rest = int64(q), r
		}
	}
	return out
})

// A Point is a z, given by tanh z and the slope there, with the largest argument that σ will have.
type Point struct{ Value, Slope, Zeta *exact.Ball }

// Suits reports whether a Series can give σ at p to that many bits.
func (p Point) Suits(bits uint) bool {
	return bits <= maxBits && fits(p.Value) && fits(p.Slope) && p.Slope.Exponent() >= flattest && isArgument(p.Zeta) &&
		max(operand(p.Value).RadiusAbove(), operand(p.Slope).RadiusAbove()) <= widest
}

func isArgument(zeta *exact.Ball) bool { return fits(zeta) && float64(reach(zeta)*slack) < 1 }

// A Series holds the first Taylor coefficients of tanh at a point in each of its lanes. Its zero
// value is ready for Set.
type Series struct {
	g, d   coefficients   // g_l and, for the derivatives of σ, −l·g_l
	inputs [Lanes]float64 // bounds on the errors of g_0 and g_1
	lanes  int
	digits int     // of every coefficient, of which the late ones end in zeros
	goal   float64 // the error in σ/ζ that is aimed for
}

type coefficients struct {
	values []fixed
	bounds []bound
}

// A bound says that a coefficient errs by at most perInput times its lane's input error, plus
// rounding. size is at least the true one and the computed one, in every lane.
type bound struct{ perInput, rounding, size float64 }

func (b *bound) at(input float64) float64 { return float64(b.perInput*input) + b.rounding }

func (c *coefficients) resize(n int) {
	c.values, c.bounds = slices.Grow(c.values[:0], n)[:n], slices.Grow(c.bounds[:0], n)[:n]
}

// between returns those with from ≤ l < to.
func (c *coefficients) between(from, to int) coefficients {
	return coefficients{c.values[from:to], c.bounds[from:to]}
}

// terms returns the least n ≤ limit for which the terms of σ/ζ past n are within goal, or else the
// limit, and a bound on those terms. For q = |ζ|/ρ² < 0.41 they are at most qⁿ/(1−q) < 1.7·qⁿ.
func terms(zeta, goal float64, limit int) (n int, tail float64) {
	q := zeta / (radius * radius)
	for n, tail = 1, float64(1.7*q); tail > goal && n < limit; n++ {
		tail = float64(tail * q)
	}
	return n, tail
}

var zero fixed

// Set prepares the series at 1 to Lanes points that suit, so that σ gets about that many bits. Its
// derivatives, if they are wanted, need one more term.
func (s *Series) Set(points []Point, bits uint, derivatives bool) {
	flat, far, extra := int64(1), 0.0, 0
	for _, p := range points {
		flat, far = min(flat, p.Slope.Exponent()), max(far, reach(p.Zeta))
	}
	if derivatives {
		extra = 1
	}
	s.lanes, s.goal = len(points), limb.Pow2(2*flat-int64(bits)-2)
	s.digits = digitsFor(maxDigits, 64, s.goal)
	n, _ := terms(far, s.goal, maxTerms-extra)
	n += extra
	s.g.resize(n + 1)
	s.d.resize(extra * (n + 1))
	g, input := s.g.values, 0.0
	for lane, p := range points {
		s.inputs[lane] = max(set(&g[0], lane, p.Value, s.digits), set(&g[1], lane, p.Slope, s.digits))
		input = max(input, s.inputs[lane])
	}
	worst := bound{1, 0, 1 + input}
	s.g.bounds[0], s.g.bounds[1] = worst, worst
	if derivatives {
		var minus exact.Ball
		for lane, p := range points {
			set(&s.d.values[1], lane, minus.Neg(p.Slope), s.digits)
		}
		s.d.bounds[1] = worst
	}

	k, weight, envelope, minus := s.digits, 1.0, 1.0, reciprocals()
	var scratch fixed
	for l := 2; l <= n; l++ {
		// An error in g_l counts |g_l|·|ζ|^(l−1) times in σ/ζ.
		weight, envelope = float64(weight*far)/radius, envelope/radius
		k = digitsFor(k, float64(64*weight), s.goal)
		// From y′ = 1 − y², l·g_l = −Σ_{i<l} g_i g_{l−1−i}. With every error at most e, that sum is
		// off by 2e·Σ|g_i| + l·e², and by what its l products lose. It is below 1.3. The product with
		// 1/l loses as much as one of those, and less again by the reciprocal's own error.
		// The errors grow only until l = 7, by under 36 in all, so e < 2^−20 and l·e < 0.01.
		d, middle, half := &scratch, &zero, l/2
		if derivatives {
			d = &s.d.values[l]
		}
		if l%2 == 1 {
			middle = &g[half]
		}
		limb.LaneDot(d, middle, middle, g[:half], g[l-half:l], 1, k, s.lanes)
		limb.LaneDot(&g[l], d, &minus[l], nil, nil, 0, k, s.lanes)
		clear(g[l][k+1 : s.digits+1])
		const growth = 2*allLengths + 0.01
		times := float64(l)
		sum := bound{perInput: float64(growth * worst.perInput), rounding: float64(growth*worst.rounding) + float64(times*productError(k))}
		own := bound{perInput: sum.perInput / times, rounding: sum.rounding/times + float64(2*productError(k))}
		own.size, sum.size = envelope+own.at(input), float64(times*envelope)+sum.at(input)
		if s.g.bounds[l] = own; derivatives {
			clear(d[k+1 : s.digits+1])
			s.d.bounds[l] = sum
		}
		worst.perInput, worst.rounding = max(worst.perInput, own.perInput), max(worst.rounding, own.rounding)
	}
}

// Spread sets every lane of s to one of from, without its derivatives.
func (s *Series) Spread(from *Series, lane int) {
	s.lanes, s.digits, s.goal = Lanes, from.digits, from.goal
	s.g.resize(len(from.g.values))
	s.d.resize(0)
	copy(s.g.bounds, from.g.bounds)
	for l := range s.g.values {
		for i := range s.digits + 1 {
			v := from.g.values[l][i][lane]
			s.g.values[l][i] = [Lanes]int64{v, v, v, v, v, v, v, v}
		}
	}
	for i := range s.inputs {
		s.inputs[i] = from.inputs[lane]
	}
}

// Order returns the last l for which the series has g_l.
func (s *Series) Order() int { return len(s.g.values) - 1 }

// Coefficient sets z to g_l in a lane. It has only the digits that σ needs of it.
func (s *Series) Coefficient(z *exact.Ball, lane, l int, prec uint) *exact.Ball {
	return toBall(z, &s.g.values[l], lane, s.digits, s.g.bounds[l].at(s.inputs[lane]), prec)
}
