package limb

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestOperandFromFixedCoversWhatItDrops(t *testing.T) {
	rng := rand.New(rand.NewPCG(11, 11))
	float := func(f float64) *big.Float { return new(big.Float).SetPrec(2000).SetFloat64(f) }
	for range 3000 {
		x, e, prec := randomFraction(rng), rng.IntN(9)-4, rng.UintN(321)
		x[fixedLimbs-1] |= 1 << rng.IntN(64)
		rad := math.Ldexp(1+rng.Float64(), -rng.IntN(400))
		var z Operand
		z.SetFixed(&x, int64(e), rad, prec)

		// In units of 2^z.Exp: what the midpoint lacks, and rad before it lost four roundings.
		need := float(0).SetInt(x.scaled())
		need.SetMantExp(need, e-referenceBits-int(z.Exp))
		for i, word := range z.M {
			part := float(0).SetUint64(word)
			need.Sub(need, part.SetMantExp(part, -64*(i+1)))
		}
		need.Add(need.Abs(need), float(0).Mul(float(math.Ldexp(rad, -int(z.Exp))), float(1+0x1p-51)))
		most := 1.001 * (math.Ldexp(rad, -int(z.Exp)) + math.Ldexp(1, -int(prec)))
		if z.M[0]>>63 == 0 || int(z.N) != limbsFor(int(prec)) || need.Cmp(float(z.Rad)) > 0 || z.Rad > most {
			t.Fatalf("%x·2^%d ± %g at %d bits = %+v", x, e, rad, prec, z)
		}
	}
}
