package series

import (
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestShortProduct(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 10))
	number := func() *big.Int {
		words, ones := make([]big.Word, rng.IntN(40)), rng.IntN(2) == 0
		for i := range words {
			if words[i] = big.Word(rng.Uint64()); ones {
				words[i] = ^big.Word(0)
			}
		}
		return new(big.Int).SetBits(words)
	}
	var p shortProduct
	var got, gap big.Int
	for range 2000 {
		x, y, d := number(), number(), rng.IntN(50)
		p.high(&got, x, y, d)
		gap.Sub(gap.Rsh(gap.Mul(x, y), uint(64*d)), &got)
		if gap.Sign() < 0 || gap.Cmp(big.NewInt(4)) > 0 {
			t.Fatalf("%x·%x without %d words is too small by %v", x, y, d, &gap)
		}
	}
}
