package limb

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/rkbsverify/rkbsverify/internal/effort"
)

// Some trials fill every digit, with floors of one sign, which is the most that a column must hold.
func TestLaneDotIsItsDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(11, 19))
	for trial := range effort.Trials(280) {
		k, terms, shift, lanes := 1+trial%LaneDigits, []int{0, 1, 2, 5, 33, 64, 140, 500}[rng.IntN(8)], rng.IntN(2), 1+rng.IntN(Lanes)
		all, extreme := make([]LaneFixed, 2*terms+2), rng.IntN(4)
		for n := range all {
			for lane := range Lanes {
				for i := range all[n] {
					if all[n][i][lane] = rng.Int64N(LaneDigitMask + 1); extreme < 2 {
						all[n][i][lane] = LaneDigitMask
					}
				}
				all[n][0][lane] = []int64{-4, 3, rng.Int64N(8) - 4, rng.Int64N(2) - 1}[extreme]
			}
		}
		a, b, x, y := &all[0], &all[1], all[2:][:terms], all[2+terms:]
		got, twin := *a, *a
		LaneDot(&got, &got, b, x, y, shift, k, lanes)
		laneDotGo(&twin, &twin, b, x, y, shift, k, lanes)
		for lane := range lanes {
			var sum, term, factor big.Int // in units of digit k + 1
			add := func(x, y *LaneFixed, shift int) {
				for i := 0; i <= k; i++ {
					for j := 0; j <= min(k, k+1-i); j++ {
						term.Mul(term.SetInt64(x[i][lane]), factor.SetInt64(y[j][lane]))
						sum.Add(&sum, term.Lsh(&term, uint(LaneDigitBits*(k+1-i-j)+shift)))
					}
				}
			}
			add(a, b, 0)
			for n := range x {
				add(&x[n], &y[terms-1-n], shift)
			}
			for i := LaneDigits; i >= 0; i-- {
				want := a[i][lane]
				if i <= k {
					if sum.Rsh(&sum, LaneDigitBits); i > 0 {
						want = term.And(&sum, big.NewInt(LaneDigitMask)).Int64()
					} else {
						want = sum.Int64()
					}
				}
				if got[i][lane] != want || twin[i][lane] != want {
					t.Fatalf("trial %d: digit %d of %d is %x, and %x in the twin, want %x", trial, i, k, got[i][lane], twin[i][lane], want)
				}
			}
		}
	}
}
