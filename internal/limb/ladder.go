package limb

import (
	"math/big"
	"math/bits"
	"slices"
)

// A Ladder is a row of integers x_e under the step x_e ← a_e·x_e − b_e·x_(e+2), which leaves it two
// entries shorter. The step is exact. The zero Ladder is ready for Reset.
//
// A block of eight entries lies in digits of LaneDigitBits, from the least, in two's complement, so that a
// vector holds the same digit of each. All entries have one length.
type Ladder struct {
	digits         [][Lanes]uint64
	factors        [][2][Lanes]uint64 // a and b, by block; they are 0 past the end of the row
	count          int
	length, stride int // digits in an entry, and room for them
	used, growth   int // bounds on the bits in a top digit, less the sign, and on those that a step adds
}

// Reset makes a row of count entries, which Set must then give values of at most size bits.
func (r *Ladder) Reset(count, size int) {
	blocks := (count+Lanes-1)/Lanes + 1 // a step reads one more
	r.count, r.length, r.used, r.growth = count, size/LaneDigitBits+1, size%LaneDigitBits, 0
	r.stride = r.length + r.length/4 + 2
	r.digits, r.factors = slices.Grow(r.digits[:0], blocks*r.stride)[:blocks*r.stride], slices.Grow(r.factors[:0], blocks)[:blocks]
	clear(r.digits[max(blocks-2, 0)*r.stride:])
	clear(r.factors)
}

// Set gives entry e the little-endian value x, and factors with a + b < 2^51.
func (r *Ladder) Set(e int, x []big.Word, a, b uint64) {
	lane := e & (Lanes - 1)
	r.factors[e/Lanes][0][lane], r.factors[e/Lanes][1][lane] = a, b
	r.growth = max(r.growth, bits.Len64(a+b))
	var rest uint64 // the bits of x that are read and not yet written
	have, entry := uint(0), r.block(e/Lanes)
	for d := range entry {
		digit := rest
		if have >= LaneDigitBits {
			rest, have = rest>>LaneDigitBits, have-LaneDigitBits
		} else if rest = 0; len(x) > 0 {
			digit |= uint64(x[0]) << (have & 63)
			rest, have, x = uint64(x[0])>>((LaneDigitBits-have)&63), have+64-LaneDigitBits, x[1:]
		}
		entry[d][lane] = digit & LaneDigitMask
	}
}

// Get sets z to entry e.
func (r *Ladder) Get(z *big.Int, e int) *big.Int {
	lane, entry := e&(Lanes-1), r.block(e/Lanes)
	sign := signDigit(entry[len(entry)-1][lane])
	w := resize(z.Bits(), len(entry))[:0]
	var word uint64
	have, carry := uint(0), sign&1
	for d := range entry {
		digit := entry[d][lane] ^ sign + carry
		digit, carry = digit&LaneDigitMask, digit>>LaneDigitBits
		word |= digit << (have & 63)
		if have += LaneDigitBits; have >= 64 {
			have -= 64
			w, word = append(w, big.Word(word)), digit>>((LaneDigitBits-have)&63)
		}
	}
	if z.SetBits(append(w, big.Word(word))); sign != 0 {
		z.Neg(z)
	}
	return z
}

func (r *Ladder) block(i int) [][Lanes]uint64 { return r.digits[i*r.stride:][:r.length] }

// signDigit returns the digit that extends a number whose top digit is given.
func signDigit(top uint64) uint64 { return -(top >> (LaneDigitBits - 1)) & LaneDigitMask }

// Step divides each entry by 2^(LaneDigitBits·drop), rounding down, and then takes the step.
func (r *Ladder) Step(drop int) {
	// If −2^k ≤ x < 2^k for all entries, then the results lie within (a + b)·2^k.
	for r.used+r.growth >= LaneDigitBits || r.length <= drop {
		r.extend()
	}
	r.count -= 2
	for e := r.count; e < r.count+2; e++ {
		r.factors[e/Lanes][0][e%Lanes], r.factors[e/Lanes][1][e%Lanes] = 0, 0
	}
	r.length -= drop
	var tops [Lanes]uint64
	if factors := r.factors[:(r.count+Lanes-1)/Lanes]; hasWide && len(factors) > 0 {
		ladderWide(&tops, r.digits, factors, r.stride, r.length, drop)
	} else {
		ladderGo(&tops, r.digits, factors, r.stride, r.length, drop)
	}
	r.used = 0
	for _, top := range tops {
		r.used = max(r.used, bits.Len64(top))
	}
}

// extend gives every entry another digit.
func (r *Ladder) extend() {
	blocks := (r.count+Lanes-1)/Lanes + 1
	if r.length == r.stride {
		wider := 2 * r.stride
		r.digits = slices.Grow(r.digits[:blocks*r.stride], blocks*r.stride)[:blocks*wider]
		for i := blocks - 1; i > 0; i-- {
			copy(r.digits[i*wider:], r.block(i))
		}
		r.stride = wider
	}
	r.length, r.used = r.length+1, 0
	for i := range blocks {
		top := r.block(i)[r.length-2:]
		for lane, digit := range &top[0] {
			top[1][lane] = signDigit(digit)
		}
	}
}

// ladderGo takes the step on length digits from drop on, modulo their range, and writes them from 0
// on. In two's complement −b·x is b·^x + b. Each lane of tops gets the bits in which any of
// its new top digits differs from its sign.
func ladderGo(tops *[Lanes]uint64, digits [][Lanes]uint64, factors [][2][Lanes]uint64, stride, length, drop int) {
	for i := range factors {
		to, from := digits[i*stride:][:length], digits[i*stride+drop:][:length]
		for lane := range Lanes {
			a, b, next := factors[i][0][lane], factors[i][1][lane], digits[(i+(lane+2)/Lanes)*stride+drop:][:length]
			carry, digit, nextLane := b, uint64(0), (lane+2)&(Lanes-1)
			for d := range to {
				// With the factors shifted, the products' upper words are what is carried.
				high, low := bits.Mul64(from[d][lane], a<<(64-LaneDigitBits))
				otherHigh, otherLow := bits.Mul64(next[d][nextLane]^LaneDigitMask, b<<(64-LaneDigitBits))
				sum := low>>(64-LaneDigitBits) + otherLow>>(64-LaneDigitBits) + carry
				digit, carry = sum&LaneDigitMask, high+otherHigh+sum>>LaneDigitBits
				to[d][lane] = digit
			}
			tops[lane] |= digit ^ signDigit(digit)
		}
	}
}
