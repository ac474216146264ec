package fn

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/effort"
	"github.com/rkbsverify/rkbsverify/internal/limb"
	"github.com/rkbsverify/rkbsverify/internal/real/analytic"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
)

// The quadratic recurrence, with many more bits, is the second opinion.
func TestTanhLong(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 8))
	for i := range effort.Trials(150) {
		z := new(exact.Ball).SetFloat64(2*rng.Float64() - 1)
		z.Ldexp(z, []int64{0, 1, 2, 3, 6, -5, -50}[i%7])
		if i%31 == 0 {
			z.SetInt64(0)
		}
		order, prec, taper := 2+rng.IntN(130), uint(2+rng.IntN(500)), 0.0
		if i%3 > 0 {
			taper = min(float64(rng.Float64()*[]float64{2, 40}[i%2]), float64(prec))
		}
		if i%10 == 9 { // far enough for the poles to take over from the powers
			order, prec = order+150, prec+shortBits
		}
		got, want := make([]exact.Ball, order+1), make([]exact.Ball, order+1)
		tanhLong(got, z, prec, taper)
		tanhTaylor(want, z, prec+uint(8*order)+500)
		rho := *Tanh.Activation.Radius(z, analytic.RoughBits)
		for l := 1; l <= order; l++ {
			if !got[l].Contains(&want[l]) {
				t.Fatalf("g_%d(%v) at %d bits, taper %v: %v misses %v", l, z, prec, taper, &got[l], &want[l])
			}
			limit := ldexp(rough.Quo(&want[1], rough.PowInt(&rho, int64(l))), int64(taper*float64(l-2))-int64(prec)+4)
			if !analytic.Rad(&got[l]).Less(limit) && got[l].Accuracy() < int64(prec) {
				t.Fatalf("g_%d(%v) at %d bits, taper %v: the radius of %v is over %v", l, z, prec, taper, &got[l], limit)
			}
		}
	}
}

func TestLogBelow(t *testing.T) {
	for n := int64(2); n < 200; n++ {
		log := rough.Quo(new(exact.Ball).Log(calc.Int(n), analytic.RoughBits), new(exact.Ball).Log(calc.Int(4), analytic.RoughBits))
		gap := rough.Sub(ldexp(log, logShift), calc.Int(logBelow(calc.Int(n))))
		if !gap.NonNegative() || !gap.Less(calc.Int(4)) {
			t.Errorf("logBelow(%d) is too small by %v", n, gap)
		}
	}
}

// trueUnit encloses u_l.
func trueUnit(u grid, l int) *exact.Ball {
	return new(exact.Ball).Pow(calc.Int(2), rough.Sub(calc.Int(u.start), ldexp(calc.Int(int64(l)*u.fall), -logShift)), analytic.RoughBits)
}

func TestGridBracketsItsUnits(t *testing.T) {
	for _, u := range []grid{{-100, 42697}, {-7, -123457}} {
		for l := 1; l < 50; l++ {
			want, one := trueUnit(u, l), calc.Int(1)
			if !ldexp(one, u.below(l)).Less(want) || !want.Less(ldexp(one, u.above(l))) || u.above(l) != u.below(l)+1 {
				t.Errorf("u_%d of %v is %v, not between 2^%d and 2^%d", l, u, want, u.below(l), u.above(l))
			}
		}
	}
}

// Real roundings are rare and cancel. Here every entry of every row errs by all that it
// may, and with the worst sign.
func TestErrorTermsOfTheRowsOfPowers(t *testing.T) {
	for _, u := range []grid{{-100, 42697}, {-100, 6 << logShift}, {-100, -12288}, {-100, -123457}} {
		for _, n := range []int{1, 2, 3, 8, 61, 120} {
			row, factorial, fullest := make([]exact.Ball, n+3), big.NewInt(1), 0.0
			for l := 1; l <= n; l += 2 {
				factorial.MulRange(1, int64(l))
				own := ldexp(calc.Int(int64(max(3-l, 1))), u.rowUnit(l, n, int64(factorial.BitLen()-1)))
				for p := int64(1); p <= int64(n-l)/2+1; p++ {
					row[p] = *rough.Add(own, rough.Mul(calc.Int(4*p*p), &row[p]), rough.Mul(calc.Int(2*p*(2*p+1)), &row[p+1]))
				}
				allowed := rough.Mul(new(exact.Ball).SetInt(factorial), rough.Min(trueUnit(u, l), trueUnit(u, l+1)))
				fullest = max(fullest, rough.Quo(&row[1], allowed).Float64())
			}
			if fullest >= 0.75 || fullest < 1.0/32 {
				t.Errorf("%d rows on %v err by up to %v units", n, u, fullest)
			}
		}
	}
}

// Near 1 the errors of the powers do not die away, and the midpoint of s is as far off as it may be.
func TestErrorTermsOfTheFirstRow(t *testing.T) {
	const count, words, c = 300, 2, calc.Prec(600)
	var row limb.Ladder
	for _, s := range []*exact.Ball{c.Frac(1, 1), c.Frac(1<<40-3, 1<<40+1), c.Frac(1, 3)} {
		off := ldexp(c.Frac(-99, 100), -64*(words+1))
		firstRow(&row, count, new(exact.Ball).AddError(c.Add(s, off), off), words)
		for e := range 2 * count {
			want := ldexp(c.Mul(c.PowInt(s, int64(e/2)), calc.Int(int64(1+e/2*(e%2)))), 64*words)
			if miss := c.Sub(want, new(exact.Ball).SetInt(row.Get(new(big.Int), e))); !calc.Abs(miss).Less(c.Frac(17, 16)) {
				t.Fatalf("entry %d for s = %v errs by %v", e, s, miss)
			}
		}
	}
}

// The values often fill their last word, which leaves the cut b and c no bits to spare.
func TestErrorTermsOfAPoleStep(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 9))
	number := func(size int) *big.Int {
		n := new(big.Int)
		for range size/64 + 1 {
			n.Lsh(n, 64).Or(n, new(big.Int).SetUint64(rng.Uint64()))
		}
		return n.Rsh(n, uint(64-size%64))
	}
	for range 1000 {
		s, size := poleStep{words: 4}, 64*(1+rng.IntN(3))-rng.IntN(5)
		s.b.Set(number(256))
		s.c.Set(number(256))
		before, now := number(size), number(size)
		if rng.IntN(2) == 0 {
			before.Neg(before)
		}
		c, of := calc.Prec(600), func(n *big.Int) *exact.Ball { return new(exact.Ball).SetInt(n) }
		factor := func(n *big.Int) *exact.Ball { return ldexp(new(exact.Ball).AddError(of(n), calc.Int(2)), -256) }
		want := c.Sub(c.Mul(factor(&s.b), of(now)), c.Mul(factor(&s.c), of(before)))
		s.advance(before, now)
		if miss := c.Sub(of(before), want); !calc.Abs(miss).Less(c.Frac(7, 4)) {
			t.Fatalf("a step on %d bits errs by %v", size, miss)
		}
	}
}

// Far out, v is nearly real, so the errors of one pole's steps add up for a long time.
func TestErrorTermsOfALongPoleRun(t *testing.T) {
	const first, end = 2, 400
	z := point(63)
	log := poleDistance(z, 0)
	g := make([]exact.Ball, end)
	tanhFromNearPoles(g, first, z, []poleRun{{log, end}}, grid{-200, log})
	v := analytic.Complex{Re: z, Im: tanhPole(0, 400)}.Inverse(400)
	for l := first; l < end; l++ {
		if want := calc.Prec(400).Mul(v.Pow(l+1, 400).Re, calc.Int(int64(2-4*(l%2)))); !g[l].Contains(want) {
			t.Fatalf("the nearest poles add %v to g_%d, not %v", want, l, &g[l])
		}
	}
}

// With few bits and a taper, even the nearest poles are left out. At 0 they nearly
// attain their bound.
func TestErrorTermsOfPolesLeftOut(t *testing.T) {
	const order = 40
	want := make([]exact.Ball, order+1)
	tanhTaylor(want, calc.Int(0), 300)
	for prec := uint(2); prec < 8; prec++ {
		for taper := 0.25; taper < 1; taper += 1.0 / 64 {
			got := make([]exact.Ball, order+1)
			tanhLong(got, calc.Int(0), prec, taper)
			for l := 3; l <= order; l += 2 {
				if !got[l].Contains(&want[l]) {
					t.Fatalf("g_%d(0) at %d bits, taper %v: %v misses %v", l, prec, taper, &got[l], &want[l])
				}
			}
		}
	}
}

// At s = 1 the entries p·s^(p−1) are largest, and some fractions all but fill their top digit.
func TestFirstRowHasRoomForItsMultiples(t *testing.T) {
	const count = 64
	var row limb.Ladder
	for words := 1; words <= 13; words++ {
		firstRow(&row, count, calc.Int(1), words)
		if got, want := row.Get(new(big.Int), 2*count-1), new(big.Int).Lsh(big.NewInt(count), uint(64*words)); got.Cmp(want) != 0 {
			t.Errorf("with %d words the last entry is %x, want %x", words, got, want)
		}
	}
}
