//go:build !purego

package limb

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// hasWide reports whether the CPU has all the parts of AVX-512 that the kernels use.
var hasWide = cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512CD && cpu.X86.HasAVX512BW &&
	cpu.X86.HasAVX512VBMI2 && cpu.X86.HasAVX512IFMA

func addExactWide(c [][TileSize]int64, a, b []float64, stride, steps int) {
	addExactAVX512(&c[0], &a[0], &b[0], 8*stride, len(c), steps)
}

func measureWide(s *Spans, lines *[Lanes]*uint64, steps int) {
	measureAVX512((*[5][Lanes]int64)(unsafe.Pointer(s)), lines, steps)
}

func packWide(out []float64, stride, width, digits int, s *Spans, lines *[Lanes]*uint64, count, steps int) {
	packAVX512(&out[0], 8*stride, 8*width, digits, (*[5][Lanes]int64)(unsafe.Pointer(s)), lines, 1<<count-1, steps)
}

// wideDot sets z, which may be x or y, to the sum of the products of the terms that begin at x
// and y, in that many limbs. The sum must be below 1. A lane leaves out term i unless
// degree + 2i is below its end.
func wideDot(z, x, y *wideFixed, terms, limbs, degree int, ends *[Lanes]int64) {
	dotAVX512(z, x, y, terms, limbs, degree, ends)
}

func pairWide(sums *PairSums, to, high, low []float64, width, steps int) {
	pairAVX512(sums, &to[0], &high[0], &low[0], 8*width, 1<<width-1, steps)
}

func addPairsWide(c *[3][TileSize]int64, a, b []float64, aSums, bSums *PairSums, steps int) {
	addPairsAVX512(c, &a[0], &b[0], aSums, bSums, steps)
}

func integersWide(words *[TileSize]uint64, last *[TileSize]int64, groups int) {
	integersAVX512(words, last, groups)
}

func ladderWide(tops *[Lanes]uint64, digits [][Lanes]uint64, factors [][2][Lanes]uint64, stride, length, drop int) {
	_ = digits[len(factors)*stride+drop+length-1]
	ladderAVX512(tops, &digits[0], &factors[0], len(factors), 8*Lanes*stride, length, 8*Lanes*drop)
}

func laneDotWide(z, a, b, x, lastY *LaneFixed, terms, shift, k int) {
	type words = *[1 + LaneDigits][Lanes]int64
	laneDotAVX512(words(z), words(a), words(b), words(x), words(lastY), terms, shift, k)
}
