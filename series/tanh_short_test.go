package series

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/calc"
	"github.com/rkbsverify/rkbsverify/internal/limb"
)

func TestTanhShort(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	const wide = calc.Prec(700)
	taken := 0
	for range 4000 {
		prec := uint(2 + random.IntN(shortBits-1))
		draw := func(exponent int) *exact.Ball {
			x := calc.Prec(prec).Frac(random.Int64()-math.MaxInt64/2, math.MaxInt64/2)
			if random.IntN(4) == 0 { // just under a power of two
				x = calc.Prec(prec).Sub(ldexp(calc.Int(1), -random.Int64N(int64(prec))-1), calc.Int(1))
			}
			return ldexp(midOf(x), int64(exponent))
		}
		z, d := draw(random.IntN(12)-5), draw(-2-random.IntN(1<<random.IntN(10)))
		zBall, dBall, bits := z, d, prec-min(prec, 14)
		if random.IntN(2) == 0 { // z and d are ends of the balls
			narrow := 4 + random.Int64N(int64(prec))
			zr, dr := ldexp(calc.Int(1), -narrow), ldexp(calc.Int(int64(random.IntN(2))), d.Exponent()-narrow)
			zBall, dBall = new(exact.Ball).AddError(z, zr), new(exact.Ball).AddError(d, dr)
			z, d, bits = wide.Add(z, zr), wide.Sub(d, dr), min(bits, uint(max(narrow-10, 0)))
		}
		got, ok := tanhShort(*zBall, *dBall, prec)
		if !ok || d.IsZero() {
			continue
		}
		taken++
		want := difference(tanh, z, d, 400)
		if !got.Contains(want) || bits > 0 && got.Accuracy() < int64(bits) {
			t.Fatalf("z = %v, d = %v at %d bits: %v (%d bits), want %v", zBall, dBall, prec, &got, got.Accuracy(), want)
		}
	}
	if taken < 2000 {
		t.Errorf("the short path took only %d cases", taken)
	}
}

func TestFourTimesCarries(t *testing.T) {
	patterns := []uint64{0, 1, 1<<63 - 1, 1 << 63, math.MaxUint64}
	for i := range 625 {
		var x limb.Fixed
		words := make([]big.Word, len(x))
		for j := 2; j < 6; j, i = j+1, i/5 {
			x[j], words[j] = patterns[i%5], big.Word(patterns[i%5])
		}
		want := new(exact.Ball).SetDyadic(new(big.Int).SetBits(words), 2-limb.FixedBits)
		if got := fourTimes(&x, shortBits); !got.Contains(want) || got.Accuracy() < 250 {
			t.Fatalf("%x gives %v, want %v", x, &got, want)
		}
	}
}
