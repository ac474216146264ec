package exact

import (
	"math/rand/v2"
	"testing"

	"github.com/rkbsverify/rkbsverify/internal/limb"
)

func TestErfCoefficientsMeetTheirBounds(t *testing.T) {
	for node := range int64(len(erfExpansions)) {
		for j, c := range erfCoefficients(node) {
			if !c.IsFinite() || !c.radius().less(magPow2(-limb.FixedBits)) || !c.upper().less(mag{0.77, 0}) || !c.upper().less(magPow2(25-2*int64(j))) {
				t.Fatalf("coefficient %d at node %d is %v", j, node, &c)
			}
		}
	}
}

// The far end of each interval has the largest tail.
func TestErfTableContainsTheSeries(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	for node := range int64(len(erfExpansions)) {
		var x, want, rest, got Ball
		x.Sub(NewInt(node+1), x.QuoInt(floatBall(pow2(-rng.Int64N(12))), 3, 400), 400)
		x.Ldexp(x.Mid(&x), -limb.TaylorStepBits)
		want.erfSeries(&x, 500)
		rest.Sub(NewInt(1), &want, 500)
		for _, acc := range []int64{2 + rng.Int64N(300), 51 + 64*rng.Int64N(5), erfTableBits} {
			for complement, want := range map[bool]*Ball{false: &want, true: &rest} {
				got.erfByTable(&x, complement, acc, inlineBits)
				if limit := magPow2(1 - acc).add(want.upper().ldexp(2 - inlineBits)); !got.Contains(want) || limit.less(got.radius()) {
					t.Fatalf("at %v to %d bits, complement %t: %v, want %v", &x, acc, complement, &got, want)
				}
			}
		}
	}
}
