package exact

// Atan sets z to the arctangent of x.
func (z *Ball) Atan(x *Ball, prec uint) *Ball {
	work := guard(prec, formulaGuard)
	var y, t Ball
	switch {
	case x.IsUndefined() || x.IsZero():
		return z.Set(x)
	case x.Accuracy() < narrowBits:
		if *z = monotone((*Ball).Atan, *x, prec); !z.IsFinite() {
			z.setAroundZero(t.Pi(64).upper().ldexp(-1))
		}
		return z
	}
	// The slope is 1/(1+x²).
	low, sign := x.lower(), x.midSign()
	spread := x.radius().quo(magPow2(0).addDown(low.mulDown(low)))
	if y.Mid(x).withSign(sign); x.midExp() <= 0 {
		y.atanUnit(&y, work)
	} else {
		y.atanUnit(y.Quo(t.SetInt64(1), &y, work), work)
		y.Sub(t.Ldexp(t.Pi(work), -1), &y, work)
	}
	return z.Round(&y, prec).widenAt(spread, prec).withSign(sign)
}

// atanUnit sets z to atan x for an x of small radius in [0, 1].
func (z *Ball) atanUnit(x *Ball, prec uint) *Ball {
	var a, t Ball
	a.Set(x)
	if prec > inlineBits && !seriesSuffices(x.Exponent(), prec) {
		// For a guess y, atan x = y + atan((x cos y − sin y)/(cos y + x sin y)).
		var y, sin, cos Ball
		y.Mid(y.atanUnit(x, max(inlineBits, prec/16)))
		sin.Sin(&y, prec)
		cos.Cos(&y, prec)
		a.Sub(a.Mul(x, &cos, prec), &sin, prec)
		t.Add(t.Mul(x, &sin, prec), &cos, prec)
		return z.Add(&y, a.atanSeries(a.Quo(&a, &t, prec), prec), prec)
	}
	// atan x = 2 atan(x/(1 + √(1+x²))).
	var halvings int64
	for ; a.Exponent() > -3; halvings++ {
		t.Sqrt(t.AddInt(t.Sqr(&a, prec), 1, prec), prec)
		a.Quo(&a, t.AddInt(&t, 1, prec), prec)
	}
	return z.Ldexp(a.atanSeries(&a, prec), halvings)
}

// atanSeries sums atan x = x Σ (−x²)^k/(2k+1) for a small x.
func (z *Ball) atanSeries(x *Ball, prec uint) *Ball {
	if x.Exponent() > -1 {
		return z.SetUnbounded()
	}
	var t Ball
	t.sumSeries(t.Sqr(x, prec), func(k int64) (p, q int64) { return 1 - 2*k, 2*k + 1 }, geometric, prec)
	return z.Mul(x, &t, prec)
}
