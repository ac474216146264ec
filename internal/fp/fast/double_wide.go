package fast

import (
	"math"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/fp/floats"
	"github.com/rkbsverify/rkbsverify/internal/limb"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
)

// A wide encloses a real number within err of hi+lo, where hi is hi+lo rounded.
// Its operations carry the error along. They need sizes below 2^500.
//
// In the derivations u is 2^−53. Unless it underflows, a rounding errs by at
// most u times its result, and by at most u times the exact value.
type wide struct{ hi, lo, err float64 }

const (
	roundoff = 0x1p-53

	// underflowSlack exceeds all that underflow can lose in one operation on
	// wides: a few dozen times 2^−1075, multiplied by less than 2^100.
	underflowSlack = 0x1p-900

	// wideMath is the precision of constants and tables.
	wideMath calc.Prec = 160
)

// upward makes a bound of e, a sum of products of non-negative numbers in which
// each term has been through fewer than 200 roundings.
func upward(e float64) float64 { return float64(e*(1+0x1p-45)) + underflowSlack }

// twoSum returns a+b rounded, and the exact rest (Knuth).
func twoSum(a, b float64) (s, rest float64) {
	s = a + b
	t := s - a
	return s, (a - (s - t)) + (b - t)
}

// orderedSum is twoSum for |a| ≥ |b| (Dekker).
func orderedSum(a, b float64) (s, rest float64) {
	s = a + b
	return s, b - (s - a)
}

// twoProduct returns a·b rounded, and the rest, which is exact unless it underflows.
func twoProduct(a, b float64) (p, rest float64) {
	p = float64(a * b)
	return p, math.FMA(a, b, -p)
}

// wideOf encloses a finite ball.
func wideOf(b *exact.Ball) wide {
	var mid, part exact.Ball
	hi, _ := floats.Float64.Round(mid.Mid(b))
	rest := wideMath.Sub(b, part.SetFloat64(hi))
	lo, _ := floats.Float64.Round(mid.Mid(rest))
	err := floatAbove(wideMath.Sub(rest, part.SetFloat64(lo)))
	hi, lo = twoSum(hi, lo)
	return wide{hi, lo, err}
}

// floatAbove returns a float that is at least |b|.
func floatAbove(b *exact.Ball) float64 {
	v, ok := floats.Float64.Round(new(exact.Ball).AbsUpper(b))
	if !ok {
		return math.Inf(1)
	}
	return upward(v)
}

func (a wide) neg() wide { return wide{-a.hi, -a.lo, a.err} }

// withSign returns a if x is positive, and −a if it is negative.
func (a wide) withSign(x float64) wide {
	s := math.Copysign(1, x)
	return wide{float64(s * a.hi), float64(s * a.lo), a.err}
}

// ldexp returns a·2^e for e ≤ 100. Far below 1 it keeps only the size.
func (a wide) ldexp(e int) wide {
	if e < -300 {
		return wide{err: upward(float64((math.Abs(a.hi) + a.err) * 0x1p-300))}
	}
	s := limb.Pow2(e)
	return wide{float64(a.hi * s), float64(a.lo * s), upward(float64(a.err * s))}
}

// add returns a+b. Only l and m are rounded.
func (a wide) add(b wide) wide {
	s, rest := twoSum(a.hi, b.hi)
	l := a.lo + b.lo
	m := rest + l
	hi, lo := twoSum(s, m)
	return wide{hi, lo, upward(a.err + b.err + float64(roundoff*(math.Abs(l)+math.Abs(m))))}
}

// mul returns a·b. With c = |v|+|w|, the roundings of v and w cost u·c in all,
// that of v+w as much, and that of m u·|m|. The dropped a.lo·b.lo is at most
// u·c. upward allows for the factors 1+u, and for |hi| in place of |hi+lo|.
func (a wide) mul(b wide) wide {
	p, rest := twoProduct(a.hi, b.hi)
	v, w := float64(a.hi*b.lo), float64(a.lo*b.hi)
	m := rest + (v + w)
	hi, lo := orderedSum(p, m)
	own := float64(3 * roundoff * (math.Abs(v) + math.Abs(w) + math.Abs(m)))
	return wide{hi, lo, upward(own + float64(a.err*(math.Abs(b.hi)+b.err)) + float64(b.err*math.Abs(a.hi)))}
}

// quo returns a/b, for b.hi ≥ 1/2 and b.err ≤ 2^−50·b.hi.
//
// For points A and B of a and b, A/B − q − l = ((A − qB − n) + (n − lB))/B. The
// remainder a.hi − q·b.hi is exact, so the first bracket is at most
// a.err + |q|·b.err and the roundings of p, m and n. The second is at most
// u·|n| + |l|·(|b.lo| + b.err) ≤ 11u·|n|. upward allows for b.hi in place of B.
func (a wide) quo(b wide) wide {
	q, inverse := a.hi/b.hi, 1/b.hi
	p := float64(q * b.lo)
	m := a.lo - p
	n := math.FMA(-q, b.hi, a.hi) + m
	hi, lo := orderedSum(q, n/b.hi)
	own := float64(12 * roundoff * (math.Abs(p) + math.Abs(m) + math.Abs(n)))
	return wide{hi, lo, upward(float64((own + a.err + float64(math.Abs(q)*b.err)) * inverse))}
}

// scaled returns a·2^exp in the form of Kernel.Double.
func (a wide) scaled(exp int) (hi, lo, err float64, e int, ok bool) {
	return a.hi, a.lo, a.err, exp, true
}

var (
	wideOne = wide{hi: 1}
	ballPi  = new(exact.Ball).Pi(uint(wideMath))
)
