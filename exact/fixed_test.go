package exact

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/rkbsverify/rkbsverify/internal/limb"
)

// Sparse bits reach each place from which setFixed drops some.
func TestSetFixedKeepsEveryBit(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 10))
	for range 5000 {
		var y limb.Fixed
		man := new(big.Int)
		for range 2 {
			at := rng.IntN(64*len(y) - 1)
			y[at/64] |= 1 << (at % 64)
			man.SetBit(man, at, 1)
		}
		prec := min(1+rng.UintN(500), inlineBits)
		want := new(Ball).SetDyadic(man, 5-limb.FixedBits)
		limit := want.upper().ldexp(2 - int64(prec))
		if got := NewInt(-1).setFixed(false, &y, 5, 0x1p-900, prec); !got.Contains(want) || got.midBits() > prec || limit.less(got.radius()) {
			t.Fatalf("%x at %d bits = %v", y, prec, got)
		}
	}
}

var fixedFunctions = map[string]string{"exp": "log", "log": "exp", "tanh": "atanh"} // and their inverses

// A value just past a short number leaves the final rounding nothing to spare
// for the kernel's error.
func TestFixedFunctionsNextToShortValues(t *testing.T) {
	rng := rand.New(rand.NewPCG(11, 12))
	for range 400 {
		y, prec := floatBall(float64(1+rng.IntN(1023))/1024), 12+rng.UintN(inlineBits-11)
		y.Add(y, floatBall(pow2(-int64(prec)-10-rng.Int64N(30))*float64(2*rng.IntN(2)-1)), 600)
		for name, inverse := range fixedFunctions {
			x := applyNamed(inverse, y, 600)
			if got := applyNamed(name, x.Mid(x), prec); !got.Overlaps(y) {
				t.Fatalf("%s(%v) at %d bits = %v, want %v", name, x, prec, got, y)
			}
		}
	}
}

// The slope at the midpoint alone would fall short at one end.
func TestFixedFunctionsCoverTheEnds(t *testing.T) {
	rng := rand.New(rand.NewPCG(13, 14))
	for range 100 {
		x := floatBall(1.5 + 8*rng.Float64()).widen(newMag(1+rng.Float64(), -19-rng.Int64N(8)))
		lo, hi := x.ends(200)
		for name := range fixedFunctions {
			got := applyNamed(name, x, 128)
			hull := new(Ball).Union(applyNamed(name, &lo, 400), applyNamed(name, &hi, 400), 400)
			if !got.Contains(applyNamed(name, &lo, 400)) || !got.Contains(applyNamed(name, &hi, 400)) || hull.radius().mul(mag{0.501, 1}).less(got.radius()) {
				t.Fatalf("%s(%v) = %v, want %v", name, x, got, hull)
			}
		}
	}
}
