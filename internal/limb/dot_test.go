package limb

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func drawOperands(rng *rand.Rand, count int) []Operand {
	v := make([]Operand, count)
	span := 1 + rng.Int64N(1<<rng.IntN(10))
	for i := range v {
		x := &v[i]
		x.Exp, x.Neg = rng.Int64N(span)-span/2, rng.IntN(2) == 0
		x.Rad = math.Ldexp(float64(rng.IntN(4))*(1+rng.Float64()), -rng.IntN(400))
		if rng.IntN(10) == 0 {
			continue
		}
		pattern := rng.IntN(4)
		for k := range x.M {
			x.M[k] = [...]uint64{math.MaxUint64, -uint64(rng.IntN(2)), rng.Uint64(), rng.Uint64()}[pattern]
		}
		x.M[0] |= 1 << 63
	}
	return v
}

func TestAddMatchesTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for trial := range 5000 {
		n, count := 2+rng.IntN(5), 1+rng.IntN(20)
		x, y := drawOperands(rng, count), drawOperands(rng, count)
		refused := trial%10 == 0
		if refused {
			[][]Operand{x, y}[rng.IntN(2)][rng.IntN(count)].Form = uint8(1 + rng.IntN(3))
		}
		for first, step := range map[int]int{0: 1, count - 1: -1} {
			got := Accumulator{Top: math.MinInt64 / 2}
			twin := got
			ok, twinOK := got.addProducts(x, y, first, step, n), twin.addProductsGo(x, y, first, step, n)
			if ok == refused || twinOK == refused || got != twin {
				t.Fatalf("trial %d, %d limbs:\nkernel %t %v\ntwin   %t %v", trial, n, ok, got, twinOK, twin)
			}
		}
	}
}

// The error is measured before any rounding could hide it.
func TestAddErrorBound(t *testing.T) {
	const scale = 2000 // integers below count units of 2^-scale
	integer := func(neg bool, exp int64, count int, word func(fromTop int) uint64) *big.Int {
		v := new(big.Int)
		for k := range count {
			v.Lsh(v, 64).Or(v, new(big.Int).SetUint64(word(k)))
		}
		if neg {
			v.Neg(v)
		}
		return v.Lsh(v, uint(exp))
	}
	value := func(x *Operand) *big.Int {
		return integer(x.Neg, scale/2+x.Exp-320, len(x.M), func(k int) uint64 { return x.M[k] })
	}
	rng := rand.New(rand.NewPCG(4, 4))
	for trial := range 3000 {
		n, count := 2+rng.IntN(5), 1+rng.IntN(6)
		x, y := drawOperands(rng, count), drawOperands(rng, count)
		var a Accumulator
		if a.Add(x, y, false, n); a.Weight == 0 {
			continue
		}
		neg, w, exp := a.Sum(new([AccumulatorWords]uint64), n)
		miss := integer(neg, scale+exp, len(w), func(k int) uint64 { return w[len(w)-1-k] })
		var allowed, term big.Int
		for i := range x {
			if !a.Skips(&x[i], &y[i], n) {
				miss.Sub(miss, term.Mul(value(&x[i]), value(&y[i])))
				allowed.Add(&allowed, term.Lsh(big.NewInt(int64(n+2)), uint(scale+x[i].Exp+y[i].Exp-64*int64(n))))
			}
		}
		if miss.CmpAbs(&allowed) >= 0 {
			t.Fatalf("trial %d, %d limbs: error of %d bits, bound of %d", trial, n, miss.BitLen(), allowed.BitLen())
		}
	}
}
