package crosscheck

import (
	"math/big"
	"sync"

	"github.com/ALTree/bigfloat"
)

// guardBits covers what the functions below lose: under 30 bits in taking
// powers, and under 30 in the length of a series.
const guardBits = 96

// bigfloatMu guards every call into bigfloat, which caches π without a lock.
var bigfloatMu sync.Mutex

// floats evaluates elementary functions with an absolute error far below
// 2^(guardBits−prec) · max(1, |x|).
type floats struct {
	prec       uint
	sixteenths map[int64]*big.Float // e^(−k/16)
	rootPi     *big.Float
}

func newFloats(prec uint) *floats {
	return &floats{prec: prec + guardBits, sixteenths: map[int64]*big.Float{}}
}

func (c *floats) new() *big.Float                { return new(big.Float).SetPrec(c.prec) }
func (c *floats) int(n int64) *big.Float         { return c.new().SetInt64(n) }
func (c *floats) neg(x *big.Float) *big.Float    { return c.new().Neg(x) }
func (c *floats) abs(x *big.Float) *big.Float    { return c.new().Abs(x) }
func (c *floats) sqrt(x *big.Float) *big.Float   { return c.new().Sqrt(x) }
func (c *floats) mul(x, y *big.Float) *big.Float { return c.new().Mul(x, y) }
func (c *floats) quo(x, y *big.Float) *big.Float { return c.new().Quo(x, y) }
func (c *floats) sub(x, y *big.Float) *big.Float { return c.add(x, c.neg(y)) }

func (c *floats) add(x, y *big.Float) *big.Float {
	z := c.new()
	addTo(z, x, y)
	return z
}

// scale returns x·2^e.
func (c *floats) scale(x *big.Float, e int) *big.Float {
	z := c.new().Set(x)
	return z.SetMantExp(z, e)
}

// series returns t₀ + t₁ + … with t₀ = first and tₙ = tₙ₋₁·x·p/q, where p and q
// are ratio(n). It stops at a term below the sum's last place; every caller's
// terms at least halve from there on.
func (c *floats) series(first, x *big.Float, ratio func(n int64) (p, q int64)) *big.Float {
	total, term := c.new().Set(first), c.new().Set(first)
	var small big.Float
	for n := int64(1); term.Sign() != 0 && size(term) >= size(total)-int64(c.prec); n++ {
		p, q := ratio(n)
		term.Mul(term, x)
		if p != 1 {
			term.Mul(term, small.SetInt64(p))
		}
		addTo(total, total, term.Quo(term, small.SetInt64(q)))
	}
	return total
}

// decay returns e^(−|x|) to relative accuracy, or 0 where that is below
// e^(−2·prec). It splits |x| into a multiple of 1/16 and a rest, whose series is
// short.
func (c *floats) decay(x *big.Float) *big.Float {
	x = c.abs(x)
	if x.Cmp(c.int(2*int64(c.prec))) > 0 {
		return c.int(0)
	}
	k, _ := c.scale(x, 4).Int64()
	node := c.scale(c.int(k), -4)
	between := c.series(c.int(1), c.sub(node, x), func(n int64) (int64, int64) { return 1, n })
	return c.mul(c.decaySixteenths(k), between)
}

// decaySixteenths returns e^(−k/16) as a power of e^(−1/16). bigfloat.Exp is
// slow, and wrong near −740, where the float64 that it starts from is subnormal.
func (c *floats) decaySixteenths(k int64) *big.Float {
	y := c.sixteenths[k]
	switch {
	case y != nil:
		return y
	case k > 1:
		y = c.mul(c.decaySixteenths(k/2), c.decaySixteenths(k-k/2))
	default:
		bigfloatMu.Lock()
		defer bigfloatMu.Unlock()
		y = bigfloat.Exp(c.scale(c.int(-k), -4))
	}
	c.sixteenths[k] = y
	return y
}

// log1p returns log(1+x) for x ≥ 0. bigfloat.Log loses bits near 1, so small
// arguments take the series.
func (c *floats) log1p(x *big.Float) *big.Float {
	if size(x) < -8 {
		return c.series(x, x, func(n int64) (int64, int64) { return -n, n + 1 })
	}
	bigfloatMu.Lock()
	defer bigfloatMu.Unlock()
	return bigfloat.Log(c.add(c.int(1), x))
}

func (c *floats) sigmoid(x *big.Float) *big.Float {
	e := c.decay(x)
	if x.Sign() < 0 {
		return c.quo(e, c.add(c.int(1), e))
	}
	return c.quo(c.int(1), c.add(c.int(1), e))
}

// sinCos halves x to below 2^−8 and doubles the angle back. Each doubling
// doubles the error, which ends near 2^(8−prec)·|x|. An x so large that this
// passes 1 gets 0, which is then as good as any answer.
func (c *floats) sinCos(x *big.Float) (sin, cos *big.Float) {
	if size(x) > int64(c.prec-guardBits) {
		return c.int(0), c.int(0)
	}
	halvings := int(max(size(x)+8, 0))
	x = c.scale(x, -halvings)
	minusSquare := c.neg(c.mul(x, x))
	sin = c.series(x, minusSquare, func(n int64) (int64, int64) { return 1, 2 * n * (2*n + 1) })
	cos = c.series(c.int(1), minusSquare, func(n int64) (int64, int64) { return 1, 2 * n * (2*n - 1) })
	for range halvings {
		sin, cos = c.scale(c.mul(sin, cos), 1), c.sub(c.mul(cos, cos), c.mul(sin, sin))
	}
	return sin, cos
}

// atan halves the angle five times, by tan(a/2) = t/(1+√(1+t²)), to below π/64.
func (c *floats) atan(x *big.Float) *big.Float {
	const halvings = 5
	for range halvings {
		x = c.quo(x, c.add(c.int(1), c.sqrt(c.add(c.int(1), c.mul(x, x)))))
	}
	return c.scale(c.series(x, c.mul(x, x), func(n int64) (int64, int64) { return 1 - 2*n, 2*n + 1 }), halvings)
}

func (c *floats) sqrtPi() *big.Float {
	if c.rootPi == nil {
		c.rootPi = c.sqrt(c.scale(c.atan(c.int(1)), 2))
	}
	return c.rootPi
}

// erf returns erf x and its slope 2e^(−x²)/√π. The series
// erf x = slope · Σ x(2x²)ⁿ/(2n+1)!! has terms of one sign. Past x² = prec,
// 1 − |erf x| < e^(−prec).
func (c *floats) erf(x *big.Float) (value, slope *big.Float) {
	square := c.mul(x, x)
	if square.Cmp(c.int(int64(c.prec))) > 0 {
		return c.int(int64(x.Sign())), c.int(0)
	}
	slope = c.quo(c.scale(c.decay(square), 1), c.sqrtPi())
	return c.mul(slope, c.series(x, c.scale(square, 1), func(n int64) (int64, int64) { return 1, 2*n + 1 })), slope
}
