package rkbs

import (
	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/fn"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
	"github.com/rkbsverify/rkbsverify/internal/real/tanhsum"
	"github.com/rkbsverify/rkbsverify/series"
)

// A taylor is an activation's series at one z, kept so that many values of σ can
// share its coefficients.
type taylor struct {
	act *series.Activation
	z   *exact.Ball
	// g holds g_0, …, g_n, or is nil if σ is linear in ζ or n would be too large.
	g []exact.Ball
	// tail is at least Σ_{l≥n} |g_l| reach^l. Both are exact, and reach > 0.
	// They are nil if the series is cut after g_(n−1).
	reach, tail *exact.Ball
}

// newTaylors prepares the series at each z, for arguments of σ_{z,z} up to a
// little more than its zeta. Those that need at most limit terms get their
// coefficients, all to the same order.
func newTaylors(a *series.Activation, z, zeta []exact.Ball, limit int, prec uint) []taylor {
	out, order, largest := make([]taylor, len(z)), 0, new(exact.Ball)
	for r := range out {
		out[r] = taylor{act: a, z: &z[r]}
		if a.Linear() || !z[r].IsFinite() || !zeta[r].IsFinite() {
			continue
		}
		reach := reachFor(a, &z[r], &zeta[r])
		if n := orderFor(a, &z[r], reach, limit, prec); n > 0 {
			out[r].reach, order = reach, max(order, n)
			largest.Max(largest, calc.Abs(&zeta[r]), 64)
		}
	}
	for r := range out {
		if t := &out[r]; t.reach != nil {
			tail := a.Tail(t.z, t.reach, order-1)
			if t.tail = &tail; isTanh(a) {
				t.g, _ = tanhsum.Tapered(fn.Tanh.Activation.Long, t.z, largest, order, prec)
			}
			if t.g == nil {
				t.g = a.Coefficients(t.z, order, prec)
			}
		}
	}
	return out
}

// cutTaylors returns the series at each z, cut after the given order.
func cutTaylors(a *series.Activation, z []exact.Ball, order int, prec uint) []taylor {
	out := make([]taylor, len(z))
	for r := range out {
		out[r] = taylor{act: a, z: &z[r]}
		if !a.Linear() {
			out[r].g = a.Coefficients(&z[r], order+1, prec)
		}
	}
	return out
}

// reachFor returns an exact number a little above √ζ and, if √ζ is, below ρ(z).
func reachFor(a *series.Activation, z, zeta *exact.Ball) *exact.Ball {
	const c = calc.Prec(64)
	root := c.Sqrt(new(exact.Ball).AbsUpper(zeta))
	if root.IsZero() {
		root.SetFloat64(0x1p-32)
	}
	reach := c.Mul(root, c.Frac(33, 32))
	if rho := a.SeriesRadius(z, uint(c)); rho.IsFinite() {
		reach = c.Min(reach, c.Mul(c.Add(root, &rho), c.Frac(1, 2)))
	}
	return reach.Mid(reach)
}

// orderFor returns an n ≤ limit from which the series' tail at reach is small, or
// 0. Two tails are multiplied, so each needs only half the bits.
func orderFor(a *series.Activation, z, reach *exact.Ball, limit int, prec uint) int {
	const c = calc.Prec(64)
	g := a.Coefficients(z, 2, uint(c))
	goal := c.Mul(reach, c.Add(calc.Abs(&g[1]), c.Mul(calc.Abs(&g[2]), reach)))
	goal.Ldexp(goal.AbsUpper(goal), -int64(prec/2)-8)
	small := func(n int) bool {
		tail := a.Tail(z, reach, n-1)
		return tail.IsFinite() && tail.LessEq(goal)
	}
	for n := max(4, int(prec/32)); n <= limit; n += n / 4 {
		if !small(n) {
			continue
		}
		for step := n / 8; step >= 8; step /= 2 { // a long series is worth cutting closer
			if small(n - step) {
				n -= step
			}
		}
		return n
	}
	return 0
}

// sigma returns σ_{z,w}(ζ), where t is the series at z and u the one at w, from
// the same call of newTaylors.
func (t *taylor) sigma(u *taylor, zeta *exact.Ball, prec uint) (exact.Ball, error) {
	const c = calc.Prec(64)
	if t.g == nil || u.g == nil {
		return t.act.Sigma(t.z, u.z, zeta, prec)
	}
	rest := new(exact.Ball)
	if t.tail != nil {
		q := c.Quo(calc.Abs(zeta), c.Mul(t.reach, u.reach))
		if !q.Less(calc.Int(1)) {
			return t.act.Sigma(t.z, u.z, zeta, prec)
		}
		// With a_l = |g_l(z)| reach^l, and b_l likewise at w, term l is at most
		// a_l b_l q^l ≤ a_l b_l q. So the terms from n on add up to at most
		// q (Σ_{l≥n} a_l)(Σ_{l≥n} b_l).
		rest.AbsUpper(c.Mul(q, t.tail, u.tail))
	}
	var sum, term, short exact.Ball
	bits := t.taper(u, zeta, prec)
	for l, work := len(t.g)-2, uint(0); l >= 1; l-- {
		if need := bits(l); need > work {
			work = need
			short.Round(zeta, work)
		}
		term.Mul(&t.g[l], &u.g[l], work)
		sum.Mul(sum.Add(&sum, &term, work), &short, work)
	}
	return *sum.AddError(&sum, rest), nil
}

// taper returns the precision, in whole limbs, for term l of σ. A term that is 2^k times smaller
// than the first needs k bits fewer.
func (t *taylor) taper(u *taylor, zeta *exact.Ball, prec uint) func(l int) uint {
	fall := int64(0) // about 256·log2 |ζ|
	if size := calc.Prec(64).PowInt(new(exact.Ball).AbsUpper(zeta), 256); !size.IsZero() && size.Exponent() > -1<<40 {
		fall = size.Exponent()
	}
	exponent := func(l int) int64 {
		return max(t.g[l].Exponent(), -1<<60) + max(u.g[l].Exponent(), -1<<60) + int64(l)*fall>>8
	}
	first := exponent(1)
	return func(l int) uint {
		need := min(int64(prec)+32+exponent(l)-first, int64(prec))
		return min(uint(max(need, 0))/64*64+64, prec)
	}
}

// jet returns σ_{z,z}(ζ) and its derivatives in z and in ζ, by carrying both
// through Horner's rule. It shares no formula for the tail with SigmaPartials.
// If t has no coefficients yet, it finds them.
func (t taylor) jet(zeta *exact.Ball, prec uint) (value, byZ, byZeta *exact.Ball, err error) {
	c, a, z := calc.Prec(prec), t.act, t.z
	value, byZ, byZeta = new(exact.Ball), new(exact.Ball), new(exact.Ball)
	if a.Linear() {
		byZeta = c.Sqr(&a.Coefficients(z, 1, prec)[1])
		return c.Mul(byZeta, zeta), byZ, byZeta, nil
	}
	if t.g == nil {
		t = newTaylors(a, []exact.Ball{*z}, []exact.Ball{*zeta}, series.MaxOrder, prec)[0]
	}
	if t.g == nil {
		return nil, nil, nil, series.ErrOrder
	}
	q := c.Quo(calc.Abs(zeta), c.Sqr(t.reach))
	if !q.Less(calc.Int(1)) {
		return nil, nil, nil, series.ErrRadius
	}
	var term, g, next, short exact.Ball
	bits := t.taper(&t, zeta, prec)
	for l, work := len(t.g)-2, uint(0); l >= 1; l-- { // the derivative of g_l is (l+1) g_{l+1}
		if need := bits(l); need > work {
			work = need
			short.Round(zeta, work)
		}
		g.Round(&t.g[l], work)
		value.Add(value, term.Sqr(&g, work), work)
		term.MulInt(term.Mul(&g, next.Round(&t.g[l+1], work), work), int64(2*l+2), work)
		byZ.Mul(byZ.Add(byZ, &term, work), &short, work)
		byZeta.Add(byZeta.Mul(byZeta, &short, work), value, work)
		value.Mul(value, &short, work)
	}
	// With r = reach and a_l = |g_l| r^l, term l of the three series is at most
	// a_l² q^l, 2(l+1) a_l a_{l+1} q^l/r and l a_l² q^(l−1)/r². From n on, Σ a_l² and
	// Σ a_l a_{l+1} are at most tail², and each (l+1) q^(l−1) is at most the sum of
	// them all, which is at most 2/(1−q)².
	c = calc.Prec(64)
	square := c.Sqr(t.tail)
	rest := c.Quo(c.Mul(calc.Int(2), square), c.Mul(c.Sqr(c.Sub(calc.Int(1), q)), t.reach))
	var e exact.Ball
	value.AddError(value, e.AbsUpper(c.Mul(q, square)))
	byZ.AddError(byZ, e.AbsUpper(c.Mul(calc.Int(2), q, rest)))
	byZeta.AddError(byZeta, e.AbsUpper(c.Quo(rest, t.reach)))
	return value, byZ, byZeta, nil
}
