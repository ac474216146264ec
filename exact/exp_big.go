package exact

import (
	"math/big"
	"math/bits"
	"sync"
	"sync/atomic"
)

// Above the inline sizes the exponential works in fixed point on big.Int, with
// a whole number of fraction words. δ is the last place. All numbers are
// non-negative and every step truncates, so errors have one sign.

const (
	expTableCount = 4  // tables of 8 bits each
	expTableStep  = 8  // table precisions are multiples of this many words
	expTableWords = 96 // above this, squaring takes the place of tables
)

// expTables[s][i][j] is exp(j/256^(i+1)) to (s+1)·expTableStep words. Each entry is
// made on first use, and depends on nothing but its indices.
var expTables [expTableWords / expTableStep][expTableCount][256]atomic.Pointer[big.Int]

// expScratch holds the temporaries of one evaluation.
type expScratch struct {
	sum, product, factor, rest big.Int
	powers                     []big.Int
}

var expScratchPool = sync.Pool{New: func() any { return new(expScratch) }}

// expBig is expNarrow for any precision and |x| < 2^60. With x = k·log 2 + t, it
// finds e^t to within 2^−acc.
func (z *Ball) expBig(x *Ball, minusOne bool, acc int, prec uint) *Ball {
	words := (acc + 8 + 63) / 64
	halvings := 0
	if words > expTableWords {
		halvings = 2 << (bits.Len(uint(acc)) / 3)
		words = (acc + halvings + 8 + 63) / 64
	}
	frac := 64 * int64(words)

	// k lies below x/log 2 by between 2^−11 and 1.001, so 0 < t < 0.7.
	var t, log2, q Ball
	var k int64
	if t.Mid(x); x.midSign() < 0 || x.midExp() >= 0 {
		q.Quo(q.Round(&t, 128), log2.setConstant(&constLog2, 128), 128)
		k = q.Sub(&q, log2.SetFloat64(0x1p-10), 128).midFloor().Int64()
		work := uint(frac + max(x.midExp(), 0) + 2)
		t.Sub(&t, q.MulInt(log2.setConstant(&constLog2, work), k, work), work)
	}
	// Truncating t costs δ·e^t < 3δ, and its radius r costs under 4r.
	rad := magPow2(int64(halvings) + 8 - frac).add(t.radius().ldexp(2))
	arg := t.Ldexp(&t, frac).midFloor()

	s := expScratchPool.Get().(*expScratch)
	y := new(big.Int)
	if halvings == 0 {
		y.Set(s.byTables(arg, words))
	} else {
		y.Set(s.bySquaring(arg, words, halvings))
	}
	if r := x.radius(); !r.isZero() {
		// |e^(m+u) − e^m| ≤ e^m (e^r − 1).
		head := newMag(float64(s.rest.Rsh(y, uint(frac-30)).Int64()+1), -30).add(rad)
		rad = rad.add(head.mul(r).mul(narrowSlack))
	}
	if minusOne { // |k| ≤ 48 < frac
		y.Sub(y, s.rest.Lsh(s.factor.SetInt64(1), uint(frac-k)))
	}
	expScratchPool.Put(s)
	return z.setBig(y, k-frac, rad.ldexp(k), prec)
}

// dropWords sets the view z to ⌊x/2^64n⌋, sharing the words of x.
func dropWords(z, x *big.Int, n int) *big.Int {
	w := x.Bits()
	return z.SetBits(w[min(n, len(w)):])
}

// mulDrop sets z to ⌊x·y/2^64n⌋.
func (s *expScratch) mulDrop(z, x, y *big.Int, n int) {
	var view big.Int
	z.Set(dropWords(&view, s.product.Mul(x, y), n))
}

// byTables returns e^t in s.sum for 0 ≤ t < 0.7, and changes t. The series is off
// by 45δ, and each table by 2δ and its product by δ, relative to e^t < 2.1:
// under 120δ in all.
func (s *expScratch) byTables(t *big.Int, words int) *big.Int {
	const headBits = 8 * expTableCount
	var head big.Word
	if w := t.Bits(); len(w) == words {
		head = w[words-1] >> (64 - headBits)
		w[words-1] &= 1<<(64-headBits) - 1
		t.SetBits(w)
	}
	s.series(t, words, headBits)
	level := (words - 1) / expTableStep
	size := (level + 1) * expTableStep
	for i := range expTableCount {
		j := uint8(head >> (headBits - 8*(i+1)))
		if j == 0 {
			continue
		}
		entry := expTables[level][i][j].Load()
		if entry == nil {
			// A spare word holds the error of 2^(16+7) units.
			arg := new(big.Int).Lsh(big.NewInt(int64(j)), uint(64*(size+1)-8*(i+1)))
			entry = new(big.Int).Rsh(new(expScratch).bySquaring(arg, size+1, 16), 64)
			expTables[level][i][j].Store(entry)
		}
		var view big.Int
		s.mulDrop(&s.sum, &s.sum, dropWords(&view, entry, size-words), words)
	}
	return &s.sum
}

// bySquaring returns e^t in s.sum for 0 ≤ t < 0.7 as exp(t/2^h)^(2^h), for h ≥ 4,
// and changes t. The relative error starts at 47δ, with the truncation of t/2^h.
// A squaring doubles it and adds δ, so the result is off by under 2.1·48δ·2^h <
// 2^(h+7)δ.
func (s *expScratch) bySquaring(t *big.Int, words, h int) *big.Int {
	zeros := 64*words - t.BitLen()
	h = max(h-zeros, 0)
	s.series(t.Rsh(t, uint(h)), words, zeros+h)
	for range h {
		s.mulDrop(&s.sum, &s.sum, &s.sum, words)
	}
	return &s.sum
}

// series sets s.sum to e^u within 45δ, for 0 ≤ u < 2^−r and r ≥ 4, by Horner's
// rule on blocks of m terms.
//
// The block that starts at term b is in the end multiplied by u^b < 2^−rb, so it
// drops ⌊rb/64⌋ words, and its unit still counts as δ. A power of u is off by
// under 2 units, and by 3 once shortened. Step k adds one power, may divide (1
// unit) and may multiply a sum under 2 by u^m (7 units), and is weighted by
// 1/k! or less: under 11e·δ < 30δ. The tail is under twice its first term, or 2δ.
func (s *expScratch) series(u *big.Int, words, r int) {
	n := 1 // terms 0..n−1 are summed; gained ≤ −log2(u^n/n!)
	for gained := r; gained < 64*words; {
		n++
		gained += r + bits.Len(uint(n)) - 1
	}
	m := 2
	for 2*m*m < n {
		m += 2
	}
	if len(s.powers) <= m {
		s.powers = make([]big.Int, m+1)
	}
	s.powers[0].Lsh(s.factor.SetInt64(1), uint(64*words))
	s.powers[1].Set(u)
	for i := 2; i <= m; i++ {
		s.mulDrop(&s.powers[i], &s.powers[i/2], &s.powers[i-i/2], words)
	}

	// The partial sum is s.sum/den, so that one division serves several terms.
	var view big.Int
	s.sum.SetInt64(0)
	den := uint64(1)
	drop := min((n-1)/m*m*r/64, words)
	for k := n - 1; ; k-- {
		s.factor.SetUint64(den)
		s.sum.Add(&s.sum, s.product.Mul(dropWords(&view, &s.powers[k%m], drop), &s.factor))
		if over, _ := bits.Mul64(den, uint64(k)); over != 0 || k == 0 {
			s.sum.QuoRem(&s.sum, &s.factor, &s.rest)
			den = 1
		}
		if k == 0 {
			return
		}
		den *= uint64(k)
		if k%m == 0 {
			next := min((k-m)*r/64, words)
			s.mulDrop(&s.sum, &s.sum, dropWords(&view, &s.powers[m], next), words-drop)
			drop = next
		}
	}
}
