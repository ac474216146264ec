package limb

import (
	"encoding/binary"
	"math/big"
	"sync"
)

// Each constant of Exp and Log is below its true value by less than 2^-383: it is
// built with 64 extra bits, in which it loses fewer than 2^20 units, and then
// truncated.
const tableBits = FixedBits + 64

type expTable struct {
	ln2          Fixed
	expm1        [3][256]Fixed        // [i][j] = exp(j/256^(i+1)) - 1
	invFactorial [34]Fixed            // as far as Sin needs them
	terms        [FixedBits + 1]uint8 // [w] = n with 2^-24(n+1)/(n+1)! <= 2^-(w+1)
}

type logTable struct {
	ln2     Fixed
	first   [256]Fixed // [j] = log(1 + j/2^8)
	second  [256]Fixed // [j] = log(1 + j/2^16)
	third   [512]Fixed // [j] = log(1 + j/2^24)
	inverse [18]Fixed
}

// addLogStep adds log(1 + 1/n) = Σ 2/(k·(2n+1)^k), over odd k, to the table-sized
// sum, and returns sum. There are under 150 terms, each losing under 3 units.
func addLogStep(sum *big.Int, n int64) *big.Int {
	var term, part, divisor, rest big.Int
	term.QuoRem(term.SetBit(&term, tableBits+1, 1), divisor.SetInt64(2*n+1), &rest)
	for k := int64(1); term.Sign() > 0; k += 2 {
		part.QuoRem(&term, divisor.SetInt64(k), &rest)
		sum.Add(sum, &part)
		term.QuoRem(&term, divisor.SetInt64((2*n+1)*(2*n+1)), &rest)
	}
	return sum
}

var logTables = sync.OnceValue(func() *logTable {
	t := &logTable{ln2: tableEntry(addLogStep(new(big.Int), 1))}
	for i, table := range [][]Fixed{t.first[:], t.second[:], t.third[:]} {
		var sum big.Int
		for j := 1; j < len(table); j++ {
			table[j] = tableEntry(addLogStep(&sum, 1<<(8*(i+1))+int64(j-1)))
		}
	}
	fillInverses(t.inverse[:])
	return t
})

// fillInverses sets table[k] = 1/k for k >= 2.
func fillInverses(table []Fixed) {
	one := new(big.Int).Lsh(big.NewInt(1), tableBits)
	for k := 2; k < len(table); k++ {
		table[k] = tableEntry(new(big.Int).Quo(one, big.NewInt(int64(k))))
	}
}

var expTables = sync.OnceValue(func() *expTable {
	t := &expTable{ln2: tableEntry(addLogStep(new(big.Int), 1))}
	one := new(big.Int).Lsh(big.NewInt(1), tableBits)
	var term, sum, part big.Int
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
	for k := int64(2); k < int64(len(t.invFactorial)); k++ {
		factorial.Mul(factorial, big.NewInt(k))
		t.invFactorial[k] = tableEntry(part.Quo(one, factorial))
		for ; w <= FixedBits && w+1 <= 24*int(k)+factorial.BitLen()-1; w++ {
			t.terms[w] = uint8(max(k-1, 2))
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
