package series

import (
	"math"

	"github.com/rkbsverify/rkbsverify/exact"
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
	if a.nearTanh(z, d, order) {
		_, slope := a.ValueSlope(z, roughBits)
		return a.tanhCurvature(&slope, d)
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

// TailFrom is [Activation.Tail] for a caller that already has slope from [Activation.ValueSlope]
// at z, which may then not be computed again.
func (a *Activation) TailFrom(z, slope, d *exact.Ball, order int) exact.Ball {
	a.refuseBlank()
	refuseNil(z == nil || slope == nil || d == nil)
	if a.nearTanh(z, d, order) && slope.Accuracy() >= narrowBits {
		return a.tanhCurvature(slope, d)
	}
	return a.Tail(z, d, order)
}

// narrowBits is the accuracy from which tanhCurvature is tighter than an envelope.
const narrowBits = 20

// nearTanh reports whether the tail is one for tanhCurvature.
func (a *Activation) nearTanh(z, d *exact.Ball, order int) bool {
	return order == 1 && a.d.TanhScale > 0 && d.Exponent() <= -2 && !d.IsZero() && z.Exponent() <= narrowBits && z.Accuracy()-z.Exponent() >= narrowBits
}

// tanhCurvature is Tail past order 1, for τ(z) = tanh(z/s)/s plus a constant and |d| < 1/4. It does not allocate.
//
// With t = tanh z and T = tanh x, tanh(z+x) − t = (1 − t²)·T/(1 + tT). No coefficient of that in x is larger in size than
// the one of (1 − t²)·tan x/(1 − |t|·tan x). For x ≤ 1/4, tan x ≤ kx with k = 1 + 0.35x². So the terms past the
// first add up to at most (1 − t²)·x²·(0.35x + |t|k)/(1 − |t|kx). For τ, x = |d|/s and 1 − t² = s²τ′, and the sum is divided by s.
//
// The floats are cut off below at 2^−200, and the last factor makes up for their roundings. It is far more than they need, since
// for a tiny d the bound would otherwise equal the tail to many digits, and comparing the two would take as many.
func (a *Activation) tanhCurvature(slope, d *exact.Ball) (bound exact.Ball) {
	var size, factor exact.Ball
	s := float64(a.d.TanhScale)
	factor.AddInt(factor.MulInt(slope, -a.d.TanhScale*a.d.TanhScale, roughBits), 1, roughBits)
	t, x := math.Sqrt(min(max(factor.AbsUpper(&factor).Float64(), 0x1p-200), 1)), max(size.AbsUpper(d).Float64(), 0x1p-200)/s
	tk := float64(t * (1 + float64(0.35*float64(x*x))))
	factor.SetFloat64((float64(0.35*x) + tk) / (float64(s * (1 - float64(tk*x)))) * (1 + 0x1p-4))
	bound.Mul(bound.Mul(size.Sqr(&size, roughBits), &factor, roughBits), factor.AbsUpper(slope), roughBits)
	return *bound.AbsUpper(&bound)
}

// slopeBound returns an exact point that is at least |g_1| on all of z.
func (a *Activation) slopeBound(z *exact.Ball) *exact.Ball {
	_, slope := a.ValueSlope(z, roughBits)
	return upper(&slope)
}
