package exact

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rkbsverify/rkbsverify/internal/limb"
)

// Random arguments leave most small error terms hidden behind the final
// rounding. The cases here are built so that one such term decides whether the
// true value is inside the ball.

func TestErrorTermsOfLimits(t *testing.T) {
	huge := new(Ball).Ldexp(NewInt(1), 70)
	for _, prec := range []uint{53, 1000} {
		for name, limit := range map[string]*Ball{"silu": huge, "gelu": huge, "gelu_tanh": huge, "tanh": NewInt(1)} {
			if got := applyNamed(name, huge, prec); limit.LessEq(got) || got.Accuracy() < int64(prec)-4 {
				t.Errorf("%s(2^70) at %d bits is %v, but the true value is just under its limit", name, prec, got)
			}
		}
		got := new(Ball).Atan(new(Ball).SetUnbounded(), prec)
		if !got.Contains(new(Ball).Atan(huge, 200)) || !spanBall(-1.571, 1.571).Contains(got) {
			t.Errorf("the arctangent of any real number is %v", got)
		}
	}
}

func TestErrorTermsOfAnEndThatUnderflows(t *testing.T) {
	x := NewInt(-1).widen(newMag(1+0x1p-40, 0))
	x.Ldexp(x, 10-MaxExp)
	if hi := new(Ball).Upper(x, 64); hi.Sign() <= 0 || hi.Exponent() > -MaxExp {
		t.Errorf("the upper end of a ball that just passes 0 is %v", hi)
	}
}

func TestErrorTermsOfABallThatJustMissesZero(t *testing.T) {
	x := new(Ball).Add(NewInt(1), floatBall(0x1p-100), 128).widen(magPow2(0))
	if x.Sign() != 1 || x.Neg(x).NonNegative() || x.Sign() != -1 {
		t.Errorf("the sign of %v is not found", x)
	}
}

// A saturated erf shows only e^−x², which is greatest at the end nearer to 0.
func TestErrorTermsOfAGaussianDecay(t *testing.T) {
	x := floatBall(10).widen(magPow2(0))
	if got := x.gaussBits(); got != 116 { // 81·log₂e = 116.86
		t.Errorf("e^−x² is below 2^−%d on %v", got, x)
	}
}

func TestErrorTermsOfHeads(t *testing.T) {
	x := new(Ball).QuoInt(NewInt(2), 3, 128)
	head := headAbove(x)
	if !x.Less(floatBall(head)) || !floatBall(floatBelow(head)).Less(x) {
		t.Errorf("%x is not the float above 2/3", head)
	}
}

// The constants are rounded after they are computed, which hides their tails.
func TestErrorTermsOfConstants(t *testing.T) {
	pi := new(Ball).Atan(NewInt(1), 300) // from the tables of atan, which do not use Pi
	pi.Ldexp(pi, 2)
	var log2 Ball
	log2.sumSeries(floatBall(0.25), func(k int64) (p, q int64) { return 2*k - 1, 2*k + 1 }, geometric, 300) // log 3
	log2.Sub(&log2, new(Ball).Log1p(floatBall(0.5), 300), 300)
	for prec := uint(8); prec < 250; prec++ {
		if got := computePi(prec); !got.Contains(pi) || got.Accuracy() < int64(prec)-6 {
			t.Errorf("π at %d bits is %v", prec, got)
		}
		if got := computeLog2(prec); !got.Contains(&log2) || got.Accuracy() < int64(prec)-6 {
			t.Errorf("log 2 at %d bits is %v", prec, got)
		}
	}
}

// If the true value lies just past a short number and a kernel's result just
// before it, rounding adds a ball that ends at that number. Only the kernel's
// own error bound then reaches the true value.
func TestErrorTermsBesideShortResults(t *testing.T) {
	rng := rand.New(rand.NewPCG(11, 12))
	check := func(name string, f, inverse function, short *Ball, prec uint) {
		var x, got Ball
		work := prec + 400
		x.Mid(inverse(&x, short, work))
		for _, side := range []int64{-1, 1} {
			// The true result is within 2^−(prec+390) of short, so this moves it to a known side.
			var moved Ball
			moved.Mid(moved.Add(&x, moved.Ldexp(moved.MulInt(&x, side, work), -int64(prec)-300), work))
			f(&got, &moved, prec)
			if want := f(new(Ball), &moved, work); !got.Contains(want) {
				t.Fatalf("%s beside %v at %d bits misses the true value", name, short, prec)
			}
		}
	}
	for range 150 {
		short, prec := floatBall(float64(1+rng.IntN(1000))/256), 12+rng.UintN(600)
		check("exp", (*Ball).Exp, (*Ball).Log, new(Ball).AddInt(short, 1, 64), prec)
		check("log", (*Ball).Log, (*Ball).Exp, short, prec)
		check("expm1", (*Ball).Expm1, (*Ball).Log1p, short, prec)
		check("log1p", (*Ball).Log1p, (*Ball).Expm1, short, prec)
	}
}

// With more precision than accuracy, nothing is rounded after the kernel.
func TestErrorTermsOfBigExp(t *testing.T) {
	for _, acc := range []int{56, 376, 1016, 64*tableWords + 200} {
		for _, v := range []float64{0.3, -7.7, 1234.5} {
			x, prec := floatBall(v), uint(acc+400)
			got := new(Ball).expBig(x, false, acc, prec)
			if !got.Contains(new(Ball).Exp(x, prec)) || got.Accuracy() < int64(acc)-3 {
				t.Errorf("exp(%v) to %d bits has %d, or misses the true value", v, acc, got.Accuracy())
			}
		}
	}
}

// For x = 1 + 2^−k, Heron's step from 1 is exact, but does not give the root.
func TestErrorTermsOfSqrt(t *testing.T) {
	for k := int64(2); k < 200; k++ {
		x := new(Ball).AddInt(new(Ball).Ldexp(NewInt(1), -k), 1, 256)
		square, _ := coreEnds(x)
		lo, hi := coreEnds(new(Ball).Sqrt(x, uint(k)+8))
		if lo.Mul(lo, lo).Cmp(square) > 0 || hi.Mul(hi, hi).Cmp(square) < 0 {
			t.Errorf("√(1 + 2^−%d) misses the true value", k)
		}
	}
}

// The tail of this geometric series is nearly twice its first term.
func TestErrorTermsOfATail(t *testing.T) {
	for prec := uint(2); prec < 400; prec += 7 {
		got := new(Ball).sumSeries(floatBall(31.0/64), func(int64) (p, q int64) { return 1, 1 }, geometric, prec)
		coreCheck(t, "Σ (31/64)^k", got, prec, 1, big.NewRat(64, 33))
	}
}

// These ratios leave no bound in hornerFixed with room to stand in for another.
func TestErrorTermsOfFixedHorner(t *testing.T) {
	rng := rand.New(rand.NewPCG(13, 14))
	ratio := func(k int64) (p, q int64) { return []int64{1000, 3, 80}[k-1], 1 }
	for range 300 {
		powers := make([]Ball, 3)
		powers[0].SetInt64(1)
		powers[1].SetFloat64(0x1p-8 - float64(rng.Float64()*0x1p-14))
		powers[2].Sqr(&powers[1], 128)
		var got Ball
		got.hornerFixed(powers, 4, ratio, 40)
		x, _ := coreEnds(&powers[1])
		sum, term := new(big.Rat), big.NewRat(1, 1)
		for k := range int64(3) {
			sum.Add(sum, term.Mul(term.Mul(term, x), big.NewRat(ratio(k+1))))
		}
		coreCheck(t, "hornerFixed", &got, 32, 1, sum)
	}
}

// Far out, the slope of erfc changes by a part in 130 across a narrow ball.
func TestErrorTermsOfErfcSlope(t *testing.T) {
	x := NewInt(250).widen(newMag(0.99, -narrowBits))
	got := new(Ball).Erfc(x, 64)
	lo, hi := x.ends(64)
	if !got.Contains(lo.Erfc(&lo, 128)) || !got.Contains(hi.Erfc(&hi, 128)) || got.Accuracy() < 5 {
		t.Errorf("erfc(%v) = %v, but its ends are %v and %v", x, got, &hi, &lo)
	}
}

// Every radius but the first is lost when it is added in floating point. All
// numbers have 53 set bits, so that shortening them upward leaves no room.
func TestErrorTermsOfSummedRadii(t *testing.T) {
	const inner, ones = 1000, 1 - 0x1p-53
	a := filledMatrix(minBlockSide, inner, floatBall(ones))
	b := filledMatrix(inner, minBlockSide, new(Ball).widen(newMag(ones, -54)))
	for j := range b.Cols {
		b.At(0, j).setAroundZero(newMag(ones, 0))
	}
	checkProduct(t, "lost radii", a, b, 64)
}

// setFixed makes up for eight roundings in its radius, on its short path too.
func TestErrorTermsOfAFloatRadius(t *testing.T) {
	lost := new(Ball).PowInt(new(Ball).AddInt(floatBall(0x1p-53), 1, 64), 8, 500)
	lost.Ldexp(lost, -200)
	for _, y := range []limb.Fixed{{wholeLimb: 1}, {wholeLimb - 2: 1}} {
		var z Ball
		if z.Rad(z.setFixed(false, &y, 0, 0x1p-200, 64)); !lost.Less(&z) || !z.Less(floatBall(0x1.0001p-200)) {
			t.Errorf("%x gets the radius %v", y, &z)
		}
	}
}

// Rounding absorbs a midpoint this far below its radius, so the ball is put together
// here. Upper must not depend on that.
func TestErrorTermsOfANegligibleMidpoint(t *testing.T) {
	x := new(Ball).setHeap(false, []big.Word{1}, 1, -999, magPow2(0))
	want := new(Ball).AddInt(floatBall(0x1p-63), 1, 64)
	if got := new(Ball).Upper(x, 64); !want.Contains(got) {
		t.Errorf("the upper end of 2^−1000 ± 1 is %v, want %v", got, want)
	}
}

// The stored turning points are far closer than turnRadius. These are not, and the
// ball is just wide enough to be taken by its ends.
func TestErrorTermsOfATurningPoint(t *testing.T) {
	x := floatBall(siluTurn).widen(magPow2(-narrowBits))
	least := new(Ball).SiLU(floatBall(siluTurn), 300)
	for _, shift := range []float64{-0x1p-41, 0x1p-41} {
		var got Ball
		if !got.gatedOutlier((*Ball).SiLU, x, siluTurn+shift, 200) || !got.Contains(least) || got.Accuracy() < 28 {
			t.Errorf("silu(%v) = %v misses its minimum %v or is loose", x, &got, least)
		}
	}
}

// A logarithm with a huge exponent is so large that its rounding hides the error of
// the kernel's log 2. So the kernel is checked before that.
func TestErrorTermsOfAHugeLogarithm(t *testing.T) {
	for _, e := range []int64{1, 1<<16 - 1, 1 << 16, 1 << 40, MaxExp, -MaxExp} {
		for _, acc := range []int64{56, 325, 365} {
			m, x := limb.Fixed{wholeLimb - 1: 3 << 62}, new(Ball).Ldexp(floatBall(0.75), e)
			var y limb.Fixed
			limb.Log(&y, &m, e, int(acc))
			neg := y.Negative()
			if neg {
				y.Neg()
			}
			got := new(Ball).setWords(neg, y[:], -limb.FixedBits, newMag(logError(e, acc), 0), 600)
			if !got.Contains(x.Log(x, 600)) || got.Accuracy() < min(acc-4, 322) {
				t.Errorf("log(0.75·2^%d) to %d bits has %d, or misses the true value", e, acc, got.Accuracy())
			}
		}
	}
}

// Factors with every bit set lose the most when they are cut. The last term cancels the
// others, so that no rounding of the sum hides that.
func TestErrorTermsOfCutFactors(t *testing.T) {
	const count = 15
	for _, c := range []struct{ bits, prec uint }{{inlineBits, 64}, {inlineBits, 180}, {2000, 400}} {
		ones := new(Ball).Sub(NewInt(1), new(Ball).Ldexp(NewInt(1), -int64(c.bits)), c.bits)
		x, y := slices.Repeat([]Ball{*ones}, count+1), slices.Repeat([]Ball{*ones}, count+1)
		x[count], y[count] = *NewInt(-count), *floatBall(1 - 0x1p-53)
		want, _ := coreEnds(ones)
		want.Sub(want.Mul(want, want), big.NewRat(1<<53-1, 1<<53))
		coreCheck(t, "a sum that cancels", new(Ball).Dot(x, y, c.prec), c.prec-56, 1, want.Mul(want, big.NewRat(count, 1)))
	}
}

// The numerator's head falls short by as much as it can, and the quotient is exact, so only the
// radii count. Either may be far the larger, or be missing.
func TestErrorTermsOfALongQuotient(t *testing.T) {
	const prec = 2000
	power := func(e int64) *Ball { return new(Ball).Ldexp(NewInt(1), e) }
	y := new(Ball).Add(NewInt(1), power(-400), prec)
	x := new(Ball).Sub(NewInt(1), power(-400), prec)
	x.Mul(x.Add(x, power(-52), prec), y, prec)
	for _, radii := range [][2]*Ball{{power(-100), power(-100)}, {power(-900), power(-65)}, {power(-70), power(-900)}, {NewInt(0), power(-500)}} {
		s, u := new(Ball).Mul(radii[0], floatBall(0.7), 53), new(Ball).Mul(radii[1], floatBall(0.9), 53)
		got := new(Ball).Quo(new(Ball).AddError(x, s), new(Ball).AddError(y, u), prec)
		var far, gap Ball
		far.Quo(far.Add(x, s, 2*prec), gap.Sub(y, u, 2*prec), 2*prec)
		gap.Mul(gap.Sub(&far, gap.Mid(got), 64), floatBall(1+0x1p-45), 64)
		if !got.Contains(&far) || !new(Ball).Rad(got).Less(&gap) {
			t.Errorf("radii of %v and %v give %v, and the end is %v", s, u, got, &far)
		}
	}
}

// A tiny radius puts even a short midpoint on the heap. Its one bit past the head may be in any word.
func TestErrorTermsOfALongHead(t *testing.T) {
	for place := int64(1); place < 200; place++ {
		for _, shift := range []uint{0, 1, 30, 63} {
			man := new(big.Int).SetBit(big.NewInt(1), int(place), 1)
			x := new(Ball).setBig(man.Lsh(man, shift), 0, magPow2(-1000), exactPrec)
			if got := new(Ball).setMag(x.midUpper()); x.form != heap || got.Less(new(Ball).SetInt(man)) {
				t.Fatalf("%x is above its bound %v", man, got)
			}
		}
	}
}
