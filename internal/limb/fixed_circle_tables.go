package limb

import (
	"math/big"
	"sync"
)

// These constants are built like those of Exp and Log, but may be off to either side, by less
// than 2^-383.

type sinTable struct {
	quarterPi Fixed
	sin, cos  [202]Fixed           // of j/256, up to π/4
	terms     [FixedBits + 1]uint8 // [w] = n with 2^-8k/k! <= 2^-w for k = 4n+6
}

type atanTable struct {
	halfPi  Fixed
	steps   [2][257]Fixed // [i][j] = atan(j/256^(i+1))
	inverse [26]Fixed
}

// arctangent returns atan(p/q) in the size of a table, for 0 < p/q <= 1/5. There are under 100
// terms, each off by under 3 units.
func arctangent(p, q int64) *big.Int {
	var sum, term, part, rest big.Int
	num, den := big.NewInt(-p*p), new(big.Int).Mul(big.NewInt(q), big.NewInt(q))
	term.Quo(term.Lsh(big.NewInt(p), tableBits), big.NewInt(q))
	for k := big.NewInt(1); term.Sign() != 0; k.SetInt64(k.Int64() + 2) {
		part.QuoRem(&term, k, &rest)
		sum.Add(&sum, &part)
		term.QuoRem(part.Mul(&term, num), den, &rest)
	}
	return &sum
}

// machin returns π/4 = 4·atan(1/5) - atan(1/239) in the size of a table.
func machin() *big.Int {
	v := arctangent(1, 5)
	return v.Sub(v.Lsh(v, 2), arctangent(1, 239))
}

var atanTables = sync.OnceValue(func() *atanTable {
	quarterPi := machin()
	t := &atanTable{halfPi: tableEntry(quarterPi.Lsh(quarterPi, 1))}
	for i := range t.steps {
		// atan((j+1)/n) - atan(j/n) = atan(n/(n² + j(j+1)))
		var sum big.Int
		for j, n := int64(0), int64(1)<<(8*(i+1)); j < 256; j++ {
			t.steps[i][j+1] = tableEntry(sum.Add(&sum, arctangent(n, n*n+j*(j+1))))
		}
	}
	fillInverses(t.inverse[:])
	return t
})

var sinTables = sync.OnceValue(func() *sinTable {
	t := &sinTable{quarterPi: tableEntry(machin())}
	one := new(big.Int).Lsh(big.NewInt(1), tableBits)

	// exp(i/256) has under 50 terms, each losing under 2 units. Its 201 powers are then off by
	// under 201·200 units. They start from a unit less than 1, so that every cosine is a fraction.
	var step [4]big.Int // the terms with each power of i
	term := new(big.Int).Set(one)
	for k := int64(0); term.Sign() > 0; k++ {
		step[k%4].Add(&step[k%4], term)
		term.Quo(term, big.NewInt((k+1)<<8))
	}
	re, im := step[0].Sub(&step[0], &step[2]), step[1].Sub(&step[1], &step[3])
	cos, sin := new(big.Int).Sub(one, big.NewInt(1)), new(big.Int)
	var a, b big.Int
	for j := range t.sin {
		t.sin[j], t.cos[j] = tableEntry(sin), tableEntry(cos)
		a.Mul(cos, im)
		cos.Rsh(cos.Sub(cos.Mul(cos, re), b.Mul(sin, im)), tableBits)
		sin.Rsh(sin.Add(sin.Mul(sin, re), &a), tableBits)
	}

	for n, w := 0, 0; w <= FixedBits; n++ {
		k := 4*n + 6
		for reach := 8*k + a.MulRange(1, int64(k)).BitLen(); w <= FixedBits && w < reach; w++ {
			t.terms[w] = uint8(n)
		}
	}
	return t
})
