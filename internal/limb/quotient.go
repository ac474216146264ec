package limb

import (
	"math/big"
	"math/bits"
	"slices"
)

// A ShortQuotient is scratch space for the leading bits of quotients.
type ShortQuotient struct {
	rest, divisor big.Int
	product       ShortProduct
}

// Leading sets z to an integer of more than size bits that is less than 1 from 2^e·|x/y|,
// and returns e. Cutting z to size bits gives what cutting the true quotient does, and
// drops a set bit just if that does. Neither x nor y may be 0 or z.
func (p *ShortQuotient) Leading(z, x, y *big.Int, size int) (e int64) {
	var a, b big.Int
	a.SetBits(x.Bits())
	b.SetBits(y.Bits())
	if n := len(b.Bits()); n >= 2 {
		// The quotient has 64m−1 bits or more, of which the last 32 are cut.
		m := (size + 33 + 63) / 64
		up, normal := int64(64*(m+2)-1-a.BitLen()), int64(64*n-b.BitLen())
		q := resize(z.Bits(), m)
		v := b.Bits()
		p.rest.SetBits(resize(p.rest.Bits(), 3*(m+2))[:0]) // with room for divideHalves
		if normal > 0 {
			v = p.divisor.Lsh(&b, uint(normal)).Bits()
		}
		if p.divideHalves(q, Scale(&p.rest, &a, up).Bits(), v) && uint32(q[0]) != 0 {
			z.SetBits(q)
			return up + 64*int64(n-2) - normal
		}
	}
	e = max(int64(size+2+b.BitLen()-a.BitLen()), 0)
	var inexact bool
	if v := b.Bits(); len(v) == 1 {
		inexact = quoWords(Scale(z, &a, e).Bits(), v[0]) != 0
		z.SetBits(z.Bits())
	} else {
		z.QuoRem(Scale(&p.divisor, &a, e), &b, &p.rest)
		inexact = p.rest.Sign() != 0
	}
	if inexact {
		z.Bits()[0] |= 1
	}
	return e
}

// halfWords is the least length of half a quotient, and of its divisor, at which one product gains on the columns.
const halfWords = 20

// divideHalves is divideHeads for a long q. It overwrites w.
//
// Whatever the upper words h of q are, the lower k are those of the quotient of R = u − h·v·B^k.
// Both terms of r = w − ⌊h·v/B^(n−2−k)⌋ are rounded down, so R is less than B^(n−2) below a number whose
// leading words are r. That is within the B^(n−1) that each word of h is allowed to leave out.
func (p *ShortQuotient) divideHalves(q, w, v []big.Word) bool {
	n := len(v)
	k := min(len(q)/2, n-2)
	if k < halfWords || 4*k < len(q) {
		return divideHeads(q, w, v)
	}
	// The upper half gets a copy of its words, past the end of those in use.
	w = append(w, w[k:]...)
	w, upper := w[:len(q)+2], w[len(q)+2:]
	if !p.divideHalves(q[k:], upper, v) {
		return false
	}
	var r, taken big.Int
	r.SetBits(w).Sub(&r, taken.SetBits(p.product.Top(q[k:], v, n-2-k)))
	if r.Sign() < 0 || len(r.Bits()) > k+2 {
		return false
	}
	clear(w[copy(w, r.Bits()):])
	return (w[k+1] < v[n-1] || w[k+1] == v[n-1] && w[k] < v[n-2]) && p.divideHalves(q[:k], w[:k+2], v)
}

// divideHeads sets q to within less than 1 of u/v, for any u whose leading words are
// w = ⌊u/B^(n−2)⌋. v has n ≥ 2 words and its top bit set, and w has two more than q, of
// which the leading two are below those of v. It reports false in the rare case that a word of q would need a correction.
//
// This is long division by columns: each word of q comes from the two leading words of v, once
// the column's products with the earlier words are subtracted. The columns below w are
// left out, which is less than B^(n−1) for each word of q, and the last remainder is
// below v. So u − qv lies between −len(q)·B^(n−1) and v.
func divideHeads(q, w, v []big.Word) bool {
	found := divideColumns(q, w, v, reciprocal(uint(v[len(v)-1]), uint(v[len(v)-2])))
	slices.Reverse(q)
	return found == len(q)
}

// divideColumnsGo finds the words of q for divideHeads, the most significant first, and
// returns how many it found.
func divideColumnsGo(q, w, v []big.Word, inverse uint) int {
	m, tail := len(q), v[:len(v)-2]
	v1, v0 := uint(v[len(v)-1]), uint(v[len(v)-2])
	r1, r0 := uint(w[m+1]), uint(w[m])
	for j := range q {
		k := min(j, len(tail))
		s2, s1, s0 := column(q[j-k:j], tail[len(tail)-k:])
		u0, c := bits.Sub(uint(w[m-1-j]), s0, 0)
		u1, c := bits.Sub(r0, s1, c)
		u2, c := bits.Sub(r1, s2, c)
		if c != 0 {
			return j
		}

		// Three words by two (Möller and Granlund, "Improved division by invariant integers").
		q1, q0 := bits.Mul(inverse, u2)
		q0, c = bits.Add(q0, u1, 0)
		q1, _ = bits.Add(q1, u2, c)
		t1, t0 := bits.Mul(q1, v0)
		r0, c = bits.Sub(u0, v0, 0)
		r1, _ = bits.Sub(u1-q1*v1, v1, c)
		r0, c = bits.Sub(r0, t0, 0)
		r1, _ = bits.Sub(r1, t1, c)
		_, up := bits.Sub(r1, q0, 0)
		a0, a1 := v0&(up-1), v1&(up-1)
		r0, c = bits.Add(r0, a0, 0)
		r1, _ = bits.Add(r1, a1, c)
		if q1 += up; r1 > v1 || r1 == v1 && r0 >= v0 {
			r0, c = bits.Sub(r0, v0, 0)
			r1, q1 = r1-v1-c, q1+1
		}
		q[j] = big.Word(q1)
	}
	return m
}

// reciprocal returns ⌊(B³−1)/(v1·B + v0)⌋ − B, for a v1 with its top bit set.
func reciprocal(v1, v0 uint) uint {
	// Dividing by v1 alone gives at most 2 too much (Knuth, TAOCP 4.3.1, Theorem B).
	guess, r1 := bits.Div(^v1, ^v0, v1)
	high, low := bits.Mul(guess, v0)
	r1, negative := bits.Sub(r1, high, 0)
	_, carry := bits.Add(^low, v0, 0)
	_, carry = bits.Add(r1, v1, carry)
	return guess - negative - negative&^carry
}

// column returns Σ x[i]·y[i] in three words.
func column(x, y []big.Word) (s2, s1, s0 uint) {
	y = y[:len(x)]
	for i, v := range x {
		high, low := bits.Mul(uint(v), uint(y[i]))
		var c uint
		s0, c = bits.Add(s0, low, 0)
		s1, c = bits.Add(s1, high, c)
		s2, _ = bits.Add(s2, 0, c)
	}
	return s2, s1, s0
}

// QuoWord divides z by d > 0, and rounds toward 0.
func QuoWord(z *big.Int, d big.Word) {
	negative := z.Sign() < 0
	if quoWords(z.Bits(), d); z.SetBits(z.Bits()).Sign() != 0 && negative {
		z.Neg(z)
	}
}

// QuoSigned divides z, in two's complement, by d > 0, and rounds down.
func QuoSigned(z []big.Word, d big.Word) {
	if int(z[len(z)-1]) >= 0 {
		quoWords(z, d)
		return
	}
	Complement(z)
	quoWords(z, d)
	Complement(z)
}

// quoWords divides z by d, and returns the remainder.
func quoWords(z []big.Word, d big.Word) uint {
	var q, r uint
	for i := len(z) - 1; i >= 0; i-- {
		q, r = bits.Div(r, uint(z[i]), uint(d))
		z[i] = big.Word(q)
	}
	return r
}
