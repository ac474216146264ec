package exact

import (
	"math/big"
	"slices"
	"sync/atomic"

	"github.com/rkbsverify/rkbsverify/internal/limb"
)

// Tables take an argument below 2^−32, in stages of 8 bits.
const (
	tableStages = 4
	tableStep   = 8   // their precisions are multiples of this many words
	tableWords  = 96  // and at most this many
	tableWidth  = 320 // a stage of atanh can leave 9/8 of 256 steps to the next
)

// A longTable holds f(j/256^(stage+1)) for a function f ≥ 0. Each entry is made on
// first use, and depends on nothing but its indices.
type longTable [tableWords / tableStep]atomic.Pointer[tableLevel]

// A tableLevel has the entries of one precision.
type tableLevel [tableStages][tableWidth]atomic.Pointer[big.Int]

// at sets view to an entry with that many fraction words, which is off by less than 2δ and
// only to be read. f must not use this table.
func (t *longTable) at(view *big.Int, f function, stage, j, words int) *big.Int {
	level := (words - 1) / tableStep
	size := (level + 1) * tableStep
	if t[level].Load() == nil {
		t[level].CompareAndSwap(nil, new(tableLevel))
	}
	slot := &t[level].Load()[stage][j]
	entry := slot.Load()
	if entry == nil {
		frac, y := 64*int64(size), NewInt(int64(j))
		if f(y, y.Ldexp(y, -8*int64(stage+1)), uint(frac+32)); !y.IsFinite() || !y.radius().less(magPow2(-frac)) {
			panic("exact: an entry of a table is not accurate")
		}
		entry = y.toFixedInt(new(big.Int), frac)
		slot.Store(entry)
	}
	return limb.DropWords(view, entry, size-words)
}

// takeHead clears the first 32 fraction bits of 0 ≤ t < 1, and returns them as steps of the tables.
func takeHead(t *big.Int, words int) (steps [tableStages]int) {
	if w := t.Bits(); len(w) == words {
		for i := range steps {
			steps[i] = int(uint8(w[words-1] >> (56 - 8*i)))
		}
		w[words-1] &= 1<<(64-8*tableStages) - 1
		t.SetBits(w)
	}
	return steps
}

// toFixedInt sets z to midpoint·2^frac, rounded toward 0.
func (x *Ball) toFixedInt(z *big.Int, frac int64) *big.Int {
	var view big.Int
	w, exp := x.midWords((*inlineWords)(slices.Grow(z.Bits()[:0], inlineLimbs)[:inlineLimbs]))
	if exp+frac < -64 { // a shift would copy the words that it drops
		words := min(-(exp+frac)/64, int64(len(w)))
		w, exp = w[words:], exp+64*words
	}
	if limb.Scale(z, view.SetBits(w), exp+frac); x.midSign() < 0 {
		z.Neg(z)
	}
	return z
}

// fixedConstant sets z to c·2^e, for a constant with c·2^e < 2, with one word more than frac
// bits. It is off by under 2 of that word's units.
func fixedConstant(z *big.Int, c *constant, e, frac int64) *big.Int {
	return c.atLeast(uint(frac+67)).toFixedInt(z, frac+64+e)
}

// reduce writes the midpoint of x as k·c + t, for a c from fixedConstant and |k| < 2^61.
// It returns k and t in [0, c), which has frac fraction bits and is off by less than 2δ.
//
// It divides with one word more. In that word's units x is off by 1, and c by
// under 2, which k raises to under δ/4. Dropping the word adds δ.
func (s *scratch) reduce(x *Ball, c *big.Int, frac int64) (k int64, t *big.Int) {
	t = x.toFixedInt(&s.arg, frac+64)
	if x.midExp() > 32 {
		s.factor.DivMod(s.rest.Set(t), c, t)
		return s.factor.Int64(), t.Rsh(t, 64)
	}
	k = int64(leadingFloat(t, frac+64) / leadingFloat(c, frac+64)) // a guess, which the loops correct
	t.Sub(t, s.rest.Mul(c, s.factor.SetInt64(k)))
	for ; t.Sign() < 0; k-- {
		t.Add(t, c)
	}
	for ; t.Cmp(c) >= 0; k++ {
		t.Sub(t, c)
	}
	return k, t.Rsh(t, 64)
}

// leadingFloat returns x/2^frac within 2^−63 and a part in 2^51, for a frac of whole words
// and a value below 2^64 in size.
func leadingFloat(x *big.Int, frac int64) float64 {
	var view big.Int
	var head [2]big.Word
	copy(head[:], limb.DropWords(&view, x, int(frac/64-1)).Bits())
	return float64(x.Sign()) * (float64(head[1]) + float64(float64(head[0])*0x1p-64))
}

// longLoss is the most leading zeros that a result may have in fixed point, and longGuard
// the bits that this and an error of 2^7·δ take. Smaller results are left to ball arithmetic.
const (
	longLoss  = 36
	longGuard = longLoss + 12
)

// longWords returns the fraction words for a result of prec bits that lies near 2^exp or
// above, and reports whether the tables serve it.
func longWords(prec uint, exp int64) (words int, ok bool) {
	size := (int64(min(prec, 64*tableWords)) + longGuard + max(-exp-longLoss/2, 0) + 63) / 64
	return int(size), prec > inlineBits && size <= tableWords && !seriesSuffices(exp, prec)
}

// setLongFixed sets z to ±y ± (2^7·δ + spread). It reports false, and leaves z alone, if y is
// too small to have prec bits.
func (z *Ball) setLongFixed(neg bool, y *big.Int, words int, spread mag, prec uint) bool {
	if y.BitLen() < int(prec)+longGuard-longLoss {
		return false
	}
	frac := 64 * int64(words)
	z.setLong(neg != (y.Sign() < 0), y.Bits(), false, -frac, magPow2(7-frac).add(spread), prec)
	return true
}
