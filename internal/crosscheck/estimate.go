package crosscheck

import (
	"math/big"
	"math/bits"

	"github.com/rkbsverify/rkbsverify/exact"
)

// nothing is the exponent that stands for the size of 0. Sums of two stay far
// below every real exponent.
const nothing = -1 << 50

// maxExponent keeps a product of two values inside big.Float's range.
const maxExponent = 1 << 29

// An Estimate is a computed value with a running estimate of its rounding
// error. The estimate tells cancellation from disagreement. It assumes that
// bigfloat is right, so it is not a proof.
type Estimate struct {
	Value *big.Float
	err   int64 // |Value − truth| ≤ 2^err
}

// Ball returns the value with the estimated error as its radius. Nothing is
// rounded on the way.
func (x Estimate) Ball() *exact.Ball {
	var scaled big.Float
	length := int(x.Value.MinPrec())
	exp := x.Value.MantExp(&scaled)
	man, _ := scaled.SetMantExp(&scaled, length).Int(nil)
	z := new(exact.Ball).SetDyadic(man, int64(exp-length))
	if x.isExact() {
		return z
	}
	return z.AddError(z, new(exact.Ball).SetDyadic(big.NewInt(1), x.err))
}

func (x Estimate) isExact() bool { return x.err < nothing/2 }

func integer(n int64) Estimate { return Estimate{new(big.Float).SetInt64(n), nothing} }

// size returns e with |x| < 2^e.
func size(x *big.Float) int64 {
	if x.Sign() == 0 {
		return nothing
	}
	return int64(x.MantExp(nil))
}

// addTo sets z to x+y and reports whether that is exact. It drops a term far
// below the last place, because big.Float.Add costs as much as the gap.
func addTo(z, x, y *big.Float) bool {
	if size(x) < size(y) {
		x, y = y, x
	}
	if size(x)-size(y) > int64(z.Prec())+2 {
		nothingDropped := y.Sign() == 0
		return z.Set(x).Acc() == big.Exact && nothingDropped
	}
	return z.Add(x, y).Acc() == big.Exact
}

// A sum accumulates products. Each product x·y brings at most five errors:
// |x|·δy, |y|·δx, δx·δy, its own rounding and that of the addition. After n
// products the total is at most 5n times the largest of them.
type sum struct {
	total *big.Float
	worst int64
	terms uint
}

func (m *machine) newSum() sum {
	return sum{total: new(big.Float).SetPrec(m.prec), worst: nothing}
}

func (m *machine) addProduct(s *sum, x, y Estimate) {
	s.terms++
	s.worst = max(s.worst, size(x.Value)+y.err, size(y.Value)+x.err, x.err+y.err)
	if m.product.Mul(x.Value, y.Value).Acc() != big.Exact {
		s.worst = max(s.worst, size(m.product)-int64(m.prec))
	}
	if !addTo(m.spare, s.total, m.product) {
		s.worst = max(s.worst, size(m.spare)-int64(m.prec))
	}
	s.total, m.spare = m.spare, s.total
}

func (m *machine) finish(s sum) Estimate {
	x := Estimate{s.total, s.worst + int64(bits.Len(5*s.terms))}
	if x.isExact() {
		x.err = nothing
	}
	if e := size(x.Value); e > maxExponent || e < -maxExponent && e != nothing || x.err > maxExponent {
		m.outOfRange = true
		return integer(0)
	}
	return x
}

// dot returns x₀·x₁ + x₂·x₃ + ….
func (m *machine) dot(x ...Estimate) Estimate {
	s := m.newSum()
	for i := 0; i < len(x); i += 2 {
		m.addProduct(&s, x[i], x[i+1])
	}
	return m.finish(s)
}

var one, minusOne = integer(1), integer(-1)

func (m *machine) add(x, y Estimate) Estimate { return m.dot(x, one, y, one) }
func (m *machine) sub(x, y Estimate) Estimate { return m.dot(x, one, y, minusOne) }

func (m *machine) rational(q *big.Rat) Estimate {
	x := new(big.Float).SetPrec(m.prec).SetRat(q)
	if x.Acc() == big.Exact {
		return Estimate{x, nothing}
	}
	return Estimate{x, size(x) - int64(m.prec)}
}

func (m *machine) fraction(p, q int) Estimate { return m.rational(big.NewRat(int64(p), int64(q))) }
