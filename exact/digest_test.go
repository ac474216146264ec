package exact_test

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"testing"

	"github.com/rkbsverify/rkbsverify/exact"
)

// Every bit of the midpoints and radii is frozen, so that a CPU or a build that gives others is
// noticed. Other tests say whether they are right. A change of algorithm may move a checksum: take
// the new one from one build, and the others must agree.
func TestBitsAreTheSameEverywhere(t *testing.T) {
	frozen := map[uint]uint32{53: 0xe0b58dd4, 128: 0x94fa5504, 256: 0x1b27c585, 320: 0x55e6d1a2, 1024: 0x58ad8646, 4096: 0x444e0350}
	for prec, want := range frozen {
		rng, sum := rand.New(rand.NewPCG(1, uint64(prec))), crc32.NewIEEE()
		record := func(z *exact.Ball) {
			for _, part := range []*exact.Ball{new(exact.Ball).Mid(z), new(exact.Ball).Rad(z)} {
				man, exp := part.Dyadic()
				fmt.Fprintf(sum, "%x %d\n", man, exp)
			}
		}
		a := exact.NewMatrix(9, 21)
		for i := range a.Data {
			a.Data[i].QuoInt(exact.NewInt(rng.Int64N(1<<33)-1<<32), 1+rng.Int64N(1<<32), prec)
		}
		product := exact.MatMul(a, a.Transpose(), prec)
		for i := range product.Data {
			record(&product.Data[i])
		}
		var z exact.Ball
		for i := range 12 {
			x, y := new(exact.Ball).Abs(&a.Data[i]), &a.Data[i+1]
			record(z.Dot(a.Data[i:][:30], a.Data[50:][:30], prec))
			record(z.Mul(x, y, prec))
			record(z.Quo(x, y, prec))
			for _, f := range []func(*exact.Ball, uint) *exact.Ball{z.Sqrt, z.Exp, z.Log, z.Sin, z.Atan, z.Tanh, z.Erf} {
				record(f(x, prec))
			}
		}
		if got := sum.Sum32(); got != want {
			t.Errorf("at %d bits the checksum is %#08x, want %#08x", prec, got, want)
		}
	}
}
