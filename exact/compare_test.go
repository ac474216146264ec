package exact

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/rkbsverify/rkbsverify/internal/effort"
)

// The balls lie about as far apart as their radii, or as the bits that a head lacks, and often on either
// side of a power of 2. Their ends are compared as fractions.
func TestErrorTermsOfComparingByHeads(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 19))
	value := func(x *Ball) *big.Rat {
		man, exp := x.Dyadic()
		return new(big.Rat).SetFrac(man.Lsh(man, uint(exp+1000)), new(big.Int).Lsh(big.NewInt(1), 1000))
	}
	decided := 0
	for range effort.Trials(20000) {
		centre, scale := new(Ball).SetFloat64([]float64{1, -1, 1.7, -0.6}[rng.IntN(4)]), -[]int64{0, 8, 12, 30, 49, 52, 55}[rng.IntN(7)]
		small := func() *Ball { return new(Ball).Ldexp(new(Ball).SetFloat64(2*rng.Float64()-1), scale) }
		var balls [2]Ball
		var lo, hi [2]*big.Rat
		for i := range balls {
			x := &balls[i]
			if x.Add(centre, small(), 200); rng.IntN(4) > 0 {
				x.AddError(x, small())
			}
			mid, rad := value(x), value(new(Ball).Rad(x))
			lo[i], hi[i] = new(big.Rat).Sub(mid, rad), new(big.Rat).Add(mid, rad)
		}
		x, y := &balls[0], &balls[1]
		less, greater := hi[0].Cmp(lo[1]) < 0, hi[1].Cmp(lo[0]) < 0
		if x.Less(y) != less || y.Less(x) != greater || x.Overlaps(y) == (less || greater) || x.Contains(y) != (lo[0].Cmp(lo[1]) <= 0 && hi[0].Cmp(hi[1]) >= 0) {
			t.Fatalf("[%v, %v] and [%v, %v] are compared wrongly", lo[0], hi[0], lo[1], hi[1])
		}
		if compareHeads(x, y) != 0 {
			decided++
		}
	}
	if decided == 0 {
		t.Error("the heads decided nothing")
	}
}

// The two balls agree in their heads, lengths and radii, so only the words tell them apart.
func TestLongBallsThatDifferOnlyInTheirWords(t *testing.T) {
	long := func(last int64) *Ball {
		man := new(big.Int).Lsh(big.NewInt(1), 500)
		return new(Ball).SetInt(man.Add(man, big.NewInt(last)))
	}
	if x, y := long(1), long(3); x.Contains(y) || y.Contains(x) || x.Overlaps(y) || !x.Contains(long(1)) {
		t.Error("2^500 + 1 and 2^500 + 3 are compared wrongly")
	}
}
