package limb

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rkbsverify/rkbsverify/internal/effort"
)

// One Ladder serves every trial, so each starts on what the last left behind.
func TestLadderIsExact(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 19))
	var r Ladder
	for trial := range effort.Trials(300) {
		count, size := 2*(1+rng.IntN(20)), rng.IntN(400)
		want, a, b := make([]big.Int, count), make([]uint64, count), make([]uint64, count)
		r.Reset(count, size)
		factorBits := 1 + rng.IntN(50)
		for e := range want {
			a[e], b[e] = rng.Uint64()>>(64-factorBits), rng.Uint64()>>(64-factorBits)
			limit := new(big.Int).Lsh(big.NewInt(1), uint(size))
			want[e].Mod(longValue(randomLong(rng)), limit)
			if trial%4 == 0 { // the fastest growth
				a[e], b[e] = 1<<factorBits-1, 1<<factorBits-1
				want[e].Mul(limit.Sub(limit, big.NewInt(1)), big.NewInt(int64(e/2%2)))
			}
			r.Set(e, want[e].Bits(), a[e], b[e])
		}
		for len(want) > 0 {
			for e := range want {
				if got := r.Get(new(big.Int), e); got.Cmp(&want[e]) != 0 {
					t.Fatalf("trial %d: entry %d of %d is %x, want %x", trial, e, len(want), got, &want[e])
				}
			}
			drop := []int{0, 0, 0, 0, 1, 1, 2, 12}[rng.IntN(8)] * (trial % 2)
			r.Step(drop)
			for e := range want {
				want[e].Rsh(&want[e], uint(LaneDigitBits*drop))
			}
			for e := range len(want) - 2 {
				next := new(big.Int).SetUint64(b[e])
				want[e].Sub(want[e].Mul(&want[e], new(big.Int).SetUint64(a[e])), next.Mul(next, &want[e+2]))
			}
			want = want[:len(want)-2]
		}
	}
}

func TestLadderMatchesItsTwin(t *testing.T) {
	if !hasWide {
		t.Skip("the twin is in use")
	}
	rng := rand.New(rand.NewPCG(10, 19))
	digit := func() uint64 { return []uint64{0, LaneDigitMask, rng.Uint64() & LaneDigitMask}[rng.IntN(3)] }
	for range effort.Trials(300) {
		length, drop := 1+rng.IntN(9), rng.IntN(3)
		factors, stride := make([][2][Lanes]uint64, 1+rng.IntN(4)), length+drop+rng.IntN(2)
		got := make([][Lanes]uint64, (len(factors)+1)*stride)
		for lane := range Lanes {
			for i := range got {
				got[i][lane] = digit()
			}
			for i := range factors {
				factors[i][0][lane], factors[i][1][lane] = digit()/4, digit()/4
			}
		}
		var tops, twinTops [Lanes]uint64
		twin := slices.Clone(got)
		ladderWide(&tops, got, factors, stride, length, drop)
		if ladderGo(&twinTops, twin, factors, stride, length, drop); tops != twinTops || !slices.Equal(got, twin) {
			t.Fatalf("kernel %x\ntwin   %x", got, twin)
		}
	}
}
