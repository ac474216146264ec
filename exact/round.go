package exact

import (
	"math"
	"math/big"
	"math/bits"
)

// Midpoints are rounded toward zero. Keeping prec bits of a midpoint below
// 2^top changes it by less than 2^(top−prec), which joins the radius. Nothing
// joins it when the dropped bits are all zero.

// Round sets z to x with a midpoint of at most prec bits.
func (z *Ball) Round(x *Ball, prec uint) *Ball {
	refuseNil(z == nil || x == nil)
	if x.form == heap {
		if prec > inlineBits && x.midBits() <= prec {
			return z.Set(x)
		}
		return z.reuseHeap(x, 0, x.heapRadius(), prec)
	}
	*z = *x
	if 64*uint(z.n) > prec {
		z.truncate(prec)
	}
	return z
}

// lastPlaces[(prec−1)/64][prec%64] has the value of the last of prec bits of a
// fraction, and the bits that lie below it in its limb.
var lastPlaces = func() (places [inlineLimbs][64]struct {
	unit  float64
	below uint64
}) {
	for prec := uint(1); prec <= inlineBits; prec++ {
		p := &places[(prec-1)/64][prec%64]
		p.unit, p.below = pow2(-int64(prec)), 1<<(-prec&63)-1
	}
	return places
}()

// isSettled reports whether an inline ball with this r and exp is inexact and needs no
// settle. It may miss one at the top of either range. Floats from 0 up are ordered as their bits are.
func isSettled(r float64, exp int64) bool {
	return math.Float64bits(r)>>52-(1023+minRadiusExp) < maxRadiusExp-minRadiusExp && uint64(exp+MaxExp) < 2*MaxExp
}

// truncate rounds an inline z to prec < inlineBits bits.
func (z *Ball) truncate(prec uint) {
	prec = max(prec, 1)
	last := (prec - 1) / 64
	lost := z.m[last] & (1<<(-prec&63) - 1)
	z.m[last] -= lost
	for i := last + 1; i < inlineLimbs; i++ {
		lost |= z.m[i]
		z.m[i] = 0
	}
	z.n = min(z.n, uint8(last+1))
	if lost != 0 {
		z.r = (z.r + pow2(-int64(prec))) * inflate
	}
	z.settle()
}

// settle restores the invariants of an inline z whose limbs are normalised,
// and whose r is any finite float ≥ 0.
func (z *Ball) settle() *Ball {
	if z.m[0] != 0 && z.r <= maxRadius && -MaxExp <= z.exp && z.exp <= MaxExp {
		if z.r == 0 {
			for z.m[z.n-1] == 0 {
				z.n--
			}
		} else if z.r < minRadius {
			z.r = minRadius
		}
		return z
	}
	// The midpoint is 0, out of range, or negligible beside the radius.
	return z.setAroundZero(z.upper())
}

// setAroundZero sets z to 0 ± rad.
func (z *Ball) setAroundZero(rad mag) *Ball {
	switch {
	case rad.isZero():
		*z = Ball{}
	case rad.exp > MaxExp:
		z.SetUnbounded()
	default:
		*z = Ball{r: rad.man, exp: max(rad.exp, -MaxExp)}
	}
	return z
}

// setMag sets z to the point m, or to a ball that contains it if m is out of
// range.
func (z *Ball) setMag(m mag) *Ball {
	if m.isZero() || m.exp < -MaxExp || m.exp > MaxExp {
		return z.setAroundZero(m)
	}
	return z.setLimb(false, uint64(int64(m.man*0x1p53)), m.exp-53)
}

// setInlineRadius gives the inline z, whose midpoint is not 0, the radius rad.
func (z *Ball) setInlineRadius(rad mag) *Ball {
	switch gap := rad.exp - z.exp; {
	case rad.isZero():
		z.r = 0
	case gap > maxRadiusExp:
		return z.setAroundZero(rad.add(z.midUpper()))
	default:
		z.r = rad.man * pow2(max(gap, minRadiusExp))
	}
	return z.settle()
}

// widen adds e to the radius of z.
func (z *Ball) widen(e mag) *Ball {
	if e.isZero() || !z.IsFinite() {
		return z
	}
	rad := z.radius().add(e)
	if z.form == inline {
		if z.m[0] == 0 {
			return z.setAroundZero(rad)
		}
		if rad.exp-z.exp > minRadiusExp {
			return z.setInlineRadius(rad)
		}
	}
	if z.form == heap {
		return z.reuseHeap(z, 0, rad, exactPrec)
	}
	w, exp := z.midWords(new(inlineWords))
	return z.setLong(z.neg, w, true, exp, rad, exactPrec)
}

// setWords sets z to ±w × 2^exp ± rad, for a little-endian integer w.
func (z *Ball) setWords(neg bool, w []uint64, exp int64, rad mag, prec uint) *Ball {
	for len(w) > 0 && w[len(w)-1] == 0 {
		w = w[:len(w)-1]
	}
	if len(w) == 0 {
		return z.setAroundZero(rad)
	}
	if prec > inlineBits {
		words := make([]big.Word, len(w))
		for i, v := range w {
			words[i] = big.Word(v)
		}
		man := new(big.Int).SetBits(words)
		if neg {
			man.Neg(man)
		}
		return z.setBig(man, exp, rad, prec)
	}
	return setInline(z, neg, w, exp, rad, prec)
}

// setInline is setWords for prec ≤ inlineBits and a w whose top word is not 0.
func setInline[W ~uint64 | ~uint](z *Ball, neg bool, w []W, exp int64, rad mag, prec uint) *Ball {
	prec = max(prec, 1)
	i := len(w) - 1
	next := uint64(w[i])
	shift := uint(bits.LeadingZeros64(next)) & 63
	*z = Ball{neg: neg, exp: exp + 64*int64(len(w)) - int64(shift)}
	n := (prec + 63) / 64
	for k := range n {
		high := next
		next = 0
		if i--; i >= 0 {
			next = uint64(w[i])
		}
		z.m[k] = high<<shift | next>>1>>(63-shift)
	}
	lost := next << shift
	for i--; i >= 0; i-- {
		lost |= uint64(w[i])
	}
	low := z.m[n-1] & (1<<(-prec&63) - 1)
	z.m[n-1] -= low
	z.n = uint8(n)
	if lost|low != 0 {
		rad = rad.add(mag{0.5, z.exp - int64(prec) + 1})
	}
	return z.setInlineRadius(rad)
}

// setBig sets z to man × 2^exp ± rad. It may keep man, and does not change it.
func (z *Ball) setBig(man *big.Int, exp int64, rad mag, prec uint) *Ball {
	return z.setLong(man.Sign() < 0, man.Bits(), true, exp, rad, prec)
}

// setScratch is setBig for a man that will change.
func (z *Ball) setScratch(man *big.Int, exp int64, rad mag, prec uint) *Ball {
	return z.setLong(man.Sign() < 0, man.Bits(), false, exp, rad, prec)
}

// setLong sets z to ±w × 2^exp ± rad. It does not change w, and may keep it if it is lasting.
// Rounding clears the low bits and shifts nothing.
func (z *Ball) setLong(neg bool, w []big.Word, lasting bool, exp int64, rad mag, prec uint) *Ball {
	for len(w) > 0 && w[len(w)-1] == 0 {
		w = w[:len(w)-1]
	}
	if len(w) == 0 {
		return z.setAroundZero(rad)
	}
	size := uint(64*len(w) - bits.LeadingZeros(uint(w[len(w)-1])))
	top := exp + int64(size)
	if prec <= inlineBits || top < -MaxExp || top > MaxExp {
		return setInline(z, neg, w, exp, rad, min(prec, inlineBits))
	}
	low := 0 // the first word to keep, and what is left of it
	for w[low] == 0 {
		low++
	}
	last := w[low]
	if drop := size - min(size, prec); uint(64*low+bits.TrailingZeros(uint(last))) < drop {
		rad, lasting = rad.add(mag{0.5, top - int64(prec) + 1}), false
		low = int(drop / 64)
		for last = w[low] >> (drop % 64) << (drop % 64); last == 0; last = w[low] {
			low++
		}
	}
	span := size - uint(64*low+bits.TrailingZeros(uint(last)))
	w, exp = w[low:], exp+64*int64(low)
	switch gap := rad.exp - top; {
	case span <= inlineBits && (rad.isZero() || gap > minRadiusExp):
		var kept [inlineLimbs + 1]big.Word
		copy(kept[:], w)
		kept[0] = last
		return setInline(z, neg, kept[:len(w)], exp, rad, inlineBits)
	case !rad.isZero() && (gap > maxRadiusExp || rad.exp > MaxExp):
		return setInline(z, neg, w, exp, rad, inlineBits) // its own rounding covers the bits left in w[0]
	case lasting:
		return z.setHeap(neg, w, uint(top-exp), top, rad)
	}
	words := make([]big.Word, len(w))
	copy(words, w)
	words[0] = last
	return z.setHeap(neg, words, uint(top-exp), top, rad)
}

// fixedWords sets the little-endian w to ⌊|midpoint| / 2^exp⌋, which must fit,
// and reports whether that dropped anything.
func (x *Ball) fixedWords(w []uint64, exp int64) (inexact bool) {
	if x.form == heap {
		src, from := x.heapMid()
		return shiftWords(w, src, from-exp)
	}
	src := [inlineLimbs]uint64{x.m[4], x.m[3], x.m[2], x.m[1], x.m[0]}
	return shiftWords(w, src[inlineLimbs-x.n:], x.exp-64*int64(x.n)-exp)
}

// shiftWords sets w to ⌊src × 2^shift⌋ and reports whether that is inexact.
func shiftWords[V, W ~uint64 | ~uint](w []V, src []W, shift int64) bool {
	clear(w)
	at, s := shift>>6, uint(shift&63)
	var lost, carry uint64
	for _, v := range src {
		word := uint64(v)<<s | carry
		carry = uint64(v) >> 1 >> (63 - s)
		if at < 0 {
			lost |= word
		} else if at < int64(len(w)) {
			w[at] = V(word)
		}
		at++
	}
	if at < 0 {
		lost |= carry
	} else if at < int64(len(w)) {
		w[at] = V(carry)
	}
	return lost != 0
}
