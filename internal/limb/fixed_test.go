package limb

import (
	"math/big"
	"math/rand/v2"
	"testing"
)

// The references work in plain big.Int fixed point, with no tables.
const referenceBits = 640

// scaled returns z·2^referenceBits.
func (z *Fixed) scaled() *big.Int {
	v := big.NewInt(int64(z[fixedLimbs]))
	for i := fixedLimbs - 1; i >= 0; i-- {
		v.Add(v.Lsh(v, 64), new(big.Int).SetUint64(z[i]))
	}
	return v.Lsh(v, referenceBits-FixedBits)
}

// referenceExp returns exp(x)/2^k, which must be near 1, for |x| < 64.
func referenceExp(x *big.Int, k int64) *big.Int {
	sum, term := new(big.Int), new(big.Int).Lsh(big.NewInt(1), referenceBits)
	for j := int64(1); term.BitLen() > 1; j++ {
		sum.Add(sum, term)
		term.Quo(term.Rsh(term.Mul(term, x), referenceBits), big.NewInt(j))
	}
	return sum.Rsh(sum.Lsh(sum, 128), uint(128+k))
}

func randomFraction(rng *rand.Rand) (z Fixed) {
	for i := range fixedLimbs {
		z[i] = [...]uint64{0, ^uint64(0), rng.Uint64() << rng.IntN(64), rng.Uint64() >> rng.IntN(64), rng.Uint64(), rng.Uint64()}[rng.IntN(6)]
	}
	return z
}

// randomAccuracy often leaves no spare bits in the last limb.
func randomAccuracy(rng *rand.Rand, most int) int {
	if rng.IntN(2) == 0 {
		return min(64*(1+rng.IntN(fixedLimbs))-8, most)
	}
	return 1 + rng.IntN(most)
}

// within reports whether |a−b| < 2^−acc.
func within(a, b *big.Int, acc int) bool {
	return new(big.Int).Sub(a, b).BitLen() <= referenceBits-acc
}

func TestFixedProductsKeepTheirBound(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 20000 {
		x, y, c, n := randomFraction(rng), randomFraction(rng), randomFraction(rng), 1+rng.IntN(fixedLimbs)
		product := new(big.Int).Mul(x.scaled(), y.scaled())
		product.Rsh(product, referenceBits)
		var z Fixed
		if fixedMulAdd(&z, &x, &y, &c, n); !within(z.scaled(), new(big.Int).Add(product, c.scaled()), 64*n-4) {
			t.Fatalf("%x·%x + %x on %d limbs = %x", x, y, c, n, z)
		}
		product.Add(product, x.scaled()).Add(product, y.scaled())
		if fixedCompound(&z, &x, &y, n); !within(z.scaled(), product, 64*n-4) {
			t.Fatalf("compound of %x and %x on %d limbs = %x", x, y, n, z)
		}
	}
}

func TestFixedExpKeepsItsBound(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for i := range 3000 {
		x := randomFraction(rng)
		if i%4 == 0 { // next to a multiple of log 2
			clear(x[rng.IntN(fixedLimbs):])
			x.addMul(&tables().ln2, rng.Int64N(40))
		} else {
			x[fixedLimbs] = rng.Uint64N(1 << rng.IntN(6))
		}
		if rng.IntN(2) == 0 {
			x.Neg()
		}
		acc, arg := randomAccuracy(rng, 370), x
		var z Fixed
		k, low := Exp(&z, &arg, acc)
		clear(z[:low])
		if !within(z.scaled(), referenceExp(x.scaled(), k), acc) || z[fixedLimbs] == 0 {
			t.Fatalf("exp(%x) to %d bits = %x·2^%d", x, acc, z, k)
		}
	}
}

func TestFixedLogKeepsItsBound(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for range 3000 {
		m, e, acc := randomFraction(rng), rng.Int64N(9)-4, randomAccuracy(rng, 376)
		m[fixedLimbs-1] |= 1 << 63
		var z Fixed
		if !Log(&z, &m, e, acc) || !within(referenceExp(z.scaled(), e), m.scaled(), acc+1) {
			t.Fatalf("log(%x·2^%d) to %d bits = %x", m, e, acc, z)
		}
	}
}

func TestFixedLogGuessIsAlwaysConfirmed(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	for range 200000 {
		m := randomFraction(rng)
		m[fixedLimbs-1] |= 1 << 63
		if !Log(new(Fixed), &m, 0, 1) {
			t.Fatalf("no logarithm of %x", m)
		}
	}
}
