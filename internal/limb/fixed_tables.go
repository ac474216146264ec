package limb

import (
	"encoding/binary"
	"math/big"
	"sync"
)

// fixedTables holds the constants of Exp and Log. Each is below its true value
// by less than 2^-383: it is built with 64 extra bits, in which it loses fewer
// than 2^20 units, and then truncated.
type fixedTables struct {
	ln2          Fixed
	expm1        [3][256]Fixed // [i][j] = exp(j/256^(i+1)) - 1
	invFactorial [18]Fixed
	inverse      [18]Fixed
	expTerms     [FixedBits + 1]uint8 // [w] = n with 2^-24(n+1)/(n+1)! <= 2^-(w+1)
}

const tableBits = FixedBits + 64

var tables = sync.OnceValue(func() *fixedTables {
	t := new(fixedTables)
	one := new(big.Int).Lsh(big.NewInt(1), tableBits)
	var term, sum, part big.Int

	// log 2 = Σ 2/(k·3^k) over odd k: under 150 terms, each losing under 3 units.
	term.Quo(term.Lsh(one, 1), big.NewInt(3))
	for k := int64(1); term.Sign() > 0; k += 2 {
		sum.Add(&sum, part.Quo(&term, big.NewInt(k)))
		term.Quo(&term, big.NewInt(9))
	}
	t.ln2 = tableEntry(&sum)

	for i := range t.expm1 {
		// The step exp(256^-(i+1)) has under 60 terms, each losing under 2 units.
		// Its 255 powers, all below 3, then lose under 255·3·121 units.
		sum.SetInt64(0)
		term.Set(one)
		for k := int64(1); term.Sign() > 0; k++ {
			sum.Add(&sum, &term)
			term.Quo(&term, big.NewInt(k<<(8*(i+1))))
		}
		term.Set(one)
		for j := 1; j < 256; j++ {
			term.Rsh(part.Mul(&term, &sum), tableBits)
			t.expm1[i][j] = tableEntry(part.Sub(&term, one))
		}
	}

	factorial, w := big.NewInt(1), 0
	for k := int64(2); k < int64(len(t.inverse)); k++ {
		factorial.Mul(factorial, big.NewInt(k))
		t.invFactorial[k] = tableEntry(part.Quo(one, factorial))
		t.inverse[k] = tableEntry(part.Quo(one, big.NewInt(k)))
		for ; w <= FixedBits && w+1 <= 24*int(k)+factorial.BitLen()-1; w++ {
			t.expTerms[w] = uint8(max(k-1, 2))
		}
	}
	return t
})

// tableEntry truncates v/2^tableBits to a Fixed.
func tableEntry(v *big.Int) (z Fixed) {
	var b [8 * (len(z) + 1)]byte
	v.FillBytes(b[:])
	for i := range z {
		z[len(z)-1-i] = binary.BigEndian.Uint64(b[8*i:])
	}
	return z
}
