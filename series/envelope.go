package series

import (
	"math"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/fn"
	"github.com/rkbsverify/rkbsverify/internal/real/analytic"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
)

// bestEnvelope returns an envelope of g_l that holds on all of the finite
// ball z, looking among those with r > x for one of low cost.
func (a *Activation) bestEnvelope(z, x *exact.Ball, cost func(envelope) float64) envelope {
	at := analytic.At(z)
	best, least := envelope{M: unbounded(), R: calc.Int(1)}, math.Inf(1)
	if a.d.Poles != nil {
		best = a.d.Poles.Beyond(at, 0)
		// Discs gain on the poles only where τ saturates.
		if a.d.Disc == nil || !rough.Add(x, calc.Int(1)).Less(at.Lo) {
			return best
		}
		least = cost(best)
	}
	try := func(k int64) float64 {
		r := upper(rough.Add(x, new(exact.Ball).Ldexp(calc.Int(1), k)))
		e := envelope{M: upper(a.d.Disc(at, r)), R: r}
		c := cost(e)
		if c < least {
			best, least = e, c
		}
		return c
	}
	// Walk downhill over r = x + 2^k, first past any discs that are too large.
	const maxSteps = 128
	start := max(x.Exponent(), 0)
	here := try(start)
	for range 12 {
		if !math.IsInf(here, 1) {
			break
		}
		start--
		here = try(start)
	}
	for _, step := range [...]int64{1, -1} {
		k := start
		for range maxSteps {
			next := try(k + step)
			if next >= here {
				break
			}
			k, here = k+step, next
		}
		if k != start {
			break
		}
	}
	return best
}

// tailEnvelope returns the envelope with about the least tail(x, n).
func (a *Activation) tailEnvelope(z, x *exact.Ball, n int) envelope {
	return a.bestEnvelope(z, x, func(e envelope) float64 {
		height, decay := e.LogTail(x)
		return height - float64(float64(n)*decay)
	})
}

// Tail returns an exact point that is at least Σ_{l>order} |g_l(z)| |d|^l, for
// order ≥ 0. It is not finite unless d is inside the radius by a margin of
// about 2^−50 of it. Well inside, it shrinks with the slope of a saturated
// activation. For one in curved pieces, that radius is [Activation.SeriesRadius].
func (a *Activation) Tail(z, d *exact.Ball, order int) exact.Ball {
	a.refuseBlank()
	refuseNil(z == nil || d == nil)
	if order < 0 {
		panic("series: negative order")
	}
	if bound, ok := a.tanhCurvature(z, d, order); ok {
		return bound
	}
	yes, _ := a.Converges(z, d, roughBits)
	yes = yes || a.curved && !z.IsUndefined() // an envelope ends by itself where the series does
	switch {
	case yes && d.IsZero():
		return exact.Ball{}
	case !yes || !z.IsFinite() || !d.IsFinite():
		return *unbounded()
	}
	x, n := upper(d), max(order, 1)
	higher, _ := a.onPieces(z, roughBits, func(p *Activation, z *exact.Ball) (exact.Ball, error) {
		switch {
		case p.Linear():
			return exact.Ball{}, nil
		case p.degree > 0:
			return horner(calc.AbsAll(p.Coefficients(z, p.degree, roughBits)), n, x, roughBits), nil
		}
		return *p.tailEnvelope(z, x, n).Tail(x, n), nil
	})
	bound := &higher
	if order == 0 {
		bound = rough.Add(bound, rough.Mul(a.slopeBound(z), x))
	}
	return *upper(bound)
}

// tanhCurvature is Tail past order 1 for τ(z) = tanh(z/s)/s plus a constant, a narrow z and |d| < 1/4.
// It is tighter there than an envelope, and does not allocate.
//
// With t = tanh z and T = tanh d, tanh(z+d) − t = g_1·T/(1 + tT). No coefficient of that in d is larger in size than
// the one of g_1·tan x/(1 − |t|·tan x). For x ≤ 1/4, tan x ≤ kx with k = 1 + 0.35x². So the terms past the
// first add up to at most g_1·x²·(0.35x + |t|k)/(1 − |t|kx).
func (a *Activation) tanhCurvature(z, d *exact.Ball, order int) (bound exact.Ball, ok bool) {
	var at, x, t, k, c exact.Ball
	s := a.d.TanhScale
	if order != 1 || s == 0 || d.Exponent() > -2 || d.IsZero() || z.Exponent() > 20 || at.Rad(z).Exponent() > -20 {
		return bound, false
	}
	at.Round(z, roughBits)
	if x.AbsUpper(d); s > 1 {
		at.QuoInt(&at, s, roughBits)
		x.AbsUpper(x.QuoInt(&x, s, roughBits))
	}
	slope := fn.Tanh.Activation.Slope(at, *t.Tanh(&at, roughBits), roughBits)
	c.Mul(c.SetFloat64(0.35), &x, roughBits)
	t.Mul(t.AbsUpper(&t), k.AddInt(k.Mul(&c, &x, roughBits), 1, roughBits), roughBits)
	bound.Mul(bound.Add(&c, &t, roughBits), k.Sqr(&x, roughBits), roughBits)
	k.MulInt(k.AddInt(k.Mul(&t, &x, roughBits), -1, roughBits), s, roughBits)
	return *bound.AbsUpper(bound.Quo(bound.Mul(&bound, &slope, roughBits), &k, roughBits)), true
}

// slopeBound returns an exact point that is at least |g_1| on all of z.
func (a *Activation) slopeBound(z *exact.Ball) *exact.Ball {
	_, slope := a.ValueSlope(z, roughBits)
	return upper(&slope)
}
