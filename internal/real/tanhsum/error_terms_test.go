package tanhsum

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/effort"
	"github.com/rkbsverify/rkbsverify/internal/limb"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
)

// fine holds every number here, with room to spare.
const fine = calc.Prec(2000)

func float(x float64) *exact.Ball { return new(exact.Ball).SetFloat64(x) }

// valueOf returns k digits of the first lane of x.
func valueOf(x *fixed, k int) *exact.Ball {
	sum := new(exact.Ball)
	for i := range k + 1 {
		sum = fine.Add(sum, fine.Mul(calc.Int(x[i][0]), float(unit(i))))
	}
	return sum
}

// justBelow returns n less a unit of the last digit, which fills every digit.
func justBelow(n int64) (x fixed) {
	for i := range x {
		x[i][0] = limb.LaneDigitMask
	}
	x[0][0] = n - 1
	return x
}

// The factors are as large as they may be, and all that is cut or left out is full.
func TestErrorTermsOfAProduct(t *testing.T) {
	x := justBelow(3)
	for k := 1; k <= maxDigits; k++ {
		var z fixed
		limb.LaneDot(&z, &x, &x, nil, nil, 0, k, 1)
		if miss := fine.Sub(fine.Sqr(valueOf(&x, maxDigits)), valueOf(&z, k)); !calc.Abs(miss).Less(float(productError(k))) {
			t.Errorf("a product of %d digits errs by %v", k, miss)
		}
	}
}

// The balls have more bits than the digits hold, and mostly no radius to hide in.
func TestErrorTermsOfReadingABall(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 9))
	for trial := range effort.Trials(2000) {
		x := calc.Prec(300).Frac(rng.Int64N(1<<40)-1<<39, 1<<39+1)
		if x.Mid(x.Ldexp(x, -rng.Int64N(1+int64(trial%3)*40))); trial%4 == 0 {
			x.AddError(x, float(0x1p-30))
		}
		var z fixed
		k := 1 + rng.IntN(maxDigits)
		err, got, far := set(&z, 0, x, k), valueOf(&z, k), float(reach(x)*slack)
		if !new(exact.Ball).AddError(got, float(err*slack)).Contains(x) {
			t.Fatalf("%d digits of %v are %v ± %v", k, x, got, err)
		}
		if !calc.Abs(x).LessEq(far) || !calc.Abs(got).LessEq(far) || !calc.Abs(got).LessEq(float(size(&z, 0))) {
			t.Fatalf("%v, read as %v, has a reach of %v and a size of %v", x, got, far, size(&z, 0))
		}
	}
}

// The leading digits may vanish, and the error is anything from nothing to more than the number.
func TestErrorTermsOfWritingABall(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 9))
	for range effort.Trials(3000) {
		var x fixed
		k, flip := 1+rng.IntN(maxDigits), -rng.Int64N(2)
		first := 1 + rng.IntN(k)
		for i := 1; i <= k; i++ {
			if x[i][0] = flip & limb.LaneDigitMask; i >= first {
				x[i][0] ^= rng.Int64N(limb.LaneDigitMask) >> rng.IntN(digitBits)
			}
		}
		x[0][0] = flip
		err := []float64{0, math.Ldexp(rng.Float64(), -rng.IntN(digitBits*k)), 3}[rng.IntN(3)]
		got, mid := toBall(new(exact.Ball), &x, 0, k, err, 320), valueOf(&x, k)
		if !got.Contains(fine.Add(mid, float(err))) || !got.Contains(fine.Sub(mid, float(err))) {
			t.Fatalf("%v ± %v became %v", mid, err, got)
		}
	}
}

// Real errors are rare and cancel. Here every coefficient is as large as its envelope, and
// errs by all that it may.
func TestErrorTermsOfTheRecurrence(t *testing.T) {
	const c = calc.Prec(200)
	for _, input := range []float64{0, widest} {
		var s Series
		value := new(exact.Ball).AddError(float(0.5), float(input))
		s.Set([]Point{{value, float(0.75), float(0.9)}}, 60, true)
		// No product has more digits than the first.
		product, rho := float(productError(s.digits)), c.Frac(157, 100)
		sizes, errs := []*exact.Ball{float(1), float(1)}, []*exact.Ball{float(s.inputs[0]), float(s.inputs[0])}
		check := func(name string, l int, b *bound, size, err *exact.Ball) {
			if !err.LessEq(float(b.at(s.inputs[0])*slack)) || !c.Add(size, err).LessEq(float(b.size*slack)) {
				t.Fatalf("%s_%d may be %v ± %v, and has the bound %v", name, l, size, err, *b)
			}
		}
		check("g", 1, &s.g.bounds[1], sizes[1], errs[1])
		for l := 2; l <= s.Order(); l++ {
			sum, times := new(exact.Ball), calc.Int(int64(l))
			for i := range l {
				j := l - 1 - i
				sum = c.Add(sum, c.Mul(errs[i], sizes[j]), c.Mul(errs[j], c.Add(sizes[i], errs[i])), product)
			}
			sizes, errs = append(sizes, c.Quo(sizes[l-1], rho)), append(errs, c.Add(c.Quo(sum, times), product))
			check("g", l, &s.g.bounds[l], sizes[l], errs[l])
			check("d", l, &s.d.bounds[l], c.Mul(times, sizes[l]), sum)
		}
	}
}

// The terms are as large as their envelope, and the argument is nearly 1.
func TestErrorTermsOfTheTail(t *testing.T) {
	const zeta = 0.999
	q := fine.Quo(float(zeta), fine.Sqr(fine.Frac(157, 100)))
	for limit := 1; limit < 40; limit++ {
		n, tail := terms(zeta, 0, limit)
		if want := fine.Quo(fine.PowInt(q, int64(n)), fine.Sub(calc.Int(1), q)); !want.Less(float(tail)) {
			t.Errorf("the terms past %d add up to %v, and the bound is %v", n, want, tail)
		}
	}
}

// The coefficients are made up. They are positive, so nothing cancels, and have one kind of error at a time, at its worst.
func TestErrorTermsOfHornersRule(t *testing.T) {
	const n, e = 30, 0x1p-30
	for name, c := range map[string]struct {
		left, right bound
		zeta, tail  float64
	}{
		"the products":        {},
		"the left inputs":     {left: bound{perInput: 1}},
		"the right inputs":    {right: bound{perInput: 1}},
		"the left roundings":  {left: bound{rounding: e}},
		"the right roundings": {right: bound{rounding: e}},
		"the argument":        {zeta: e},
		"the tail":            {tail: e},
	} {
		// The late terms get a single digit, and the first three.
		s := Series{inputs: [Lanes]float64{e}, lanes: 1, digits: 3, goal: 0x1p-60}
		var sides [2]coefficients
		zeta := calc.Prec(300).Frac(2, 5)
		zeta.Mid(zeta)
		want, far := float(c.tail), fine.Add(zeta, float(c.zeta))
		for i := range n {
			term := fine.PowInt(far, int64(i))
			for side, b := range []bound{c.left, c.right} {
				var x fixed
				set(&x, 0, calc.Prec(300).PowInt(fine.Frac(5, 7), int64(i)), maxDigits)
				b.size = size(&x, 0) + b.at(e)
				sides[side].values, sides[side].bounds = append(sides[side].values, x), append(sides[side].bounds, b)
				term = fine.Mul(term, fine.Add(valueOf(&x, maxDigits), float(b.at(e))))
			}
			want = fine.Add(want, term)
		}
		var h horner
		var got [1]exact.Ball
		h.prepare(&s, &s, []exact.Ball{*zeta.AddError(zeta, float(c.zeta))})
		if h.sum(got[:], sides[0], sides[1], c.tail, 320); !got[0].Contains(want) || got[0].Accuracy() < 26 {
			t.Errorf("with an error in %s the sum is %v, want %v", name, &got[0], want)
		}
	}
}

// Only the lane that is spread has a wide input.
func TestSpreadKeepsTheErrorOfItsLane(t *testing.T) {
	var from, s Series
	wide := new(exact.Ball).AddError(float(0.5), float(widest))
	from.Set([]Point{{float(0.5), float(0.75), float(0.5)}, {wide, float(0.75), float(0.5)}}, 100, false)
	s.Spread(&from, 1)
	for lane := range Lanes {
		if got := s.Coefficient(new(exact.Ball), lane, 0, 320); !got.Contains(wide) {
			t.Errorf("lane %d has %v, want %v", lane, got, wide)
		}
	}
}
