package exact

import (
	"math"
	"math/big"
	"math/bits"
	"unsafe"
)

// In heap form only the words of the midpoint are on the heap. They hold no pointer, so the
// collector need not read them, and they never change, so copies share them. Neither the first nor the
// last is 0. exp and neg mean what they do inline. m[0], n and r are 0, which keeps the inline
// kernels away, and the other limbs hold the rest of the ball.
const (
	heapHead   = 1 + iota // the first 64 bits of the midpoint, of which the last is set if any from there on is
	heapBits              // the length of the words as an integer
	heapRadMan            // the radius, as a mag
	heapRadExp
)

// heapMid is midWords for a ball in heap form.
func (x *Ball) heapMid() (w []big.Word, exp int64) {
	return unsafe.Slice(x.big, (x.m[heapBits]+63)/64), x.exp - int64(x.m[heapBits])
}

// heapRadius is radius for a ball in heap form.
func (x *Ball) heapRadius() mag {
	return mag{math.Float64frombits(x.m[heapRadMan]), int64(x.m[heapRadExp])}
}

// setHeap sets z to ±w × 2^(top−size) ± rad, for a w of size bits, and keeps w.
func (z *Ball) setHeap(neg bool, w []big.Word, size uint, top int64, rad mag) *Ball {
	n, shift := len(w), -size%64
	head := uint64(w[n-1]) << shift
	if n > 1 {
		if head |= uint64(w[n-2]) >> 1 >> (63 - shift); n > 2 || w[0]<<shift != 0 {
			head |= 1
		}
	}
	z.m[0], z.m[heapHead], z.m[heapBits] = 0, head, uint64(size)
	z.m[heapRadMan], z.m[heapRadExp] = math.Float64bits(rad.man), uint64(max(rad.exp, -2*MaxExp))
	z.exp, z.r, z.neg, z.n, z.form, z.big = top, 0, neg, 0, heap, &w[0]
	return z
}

// reuseHeap sets z to the midpoint of x, which is in heap form, times 2^e, ± rad. It shares the words if it can.
func (z *Ball) reuseHeap(x *Ball, e int64, rad mag, prec uint) *Ball {
	w, exp := x.heapMid()
	return z.setLong(x.neg, w, true, exp+e, rad, prec)
}

// trailingZeros counts the low bits that are 0 in a w that is not 0.
func trailingZeros(w []big.Word) uint {
	i := 0
	for w[i] == 0 {
		i++
	}
	return uint(64*i + bits.TrailingZeros(uint(w[i])))
}
