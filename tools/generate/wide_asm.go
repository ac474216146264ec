package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	wideLanes = 8 // words in an AVX-512 register
	wideBytes = wideLanes * word
)

type (
	op     = operand.Op
	vector = reg.VecVirtual
)

// wideAssembly emits the AVX-512 kernels.
func wideAssembly() {
	addExactWide()
	addRoundedWide()
	measureWide()
	packWide()
	pairWide()
	addPairsWide()
	integersWide()
	dotWide()
	ladderWide()
	laneDotWide()
}

// vec emits an instruction into a new register, and mask one into a new mask.
func vec(instruction func(...op), sources ...op) vector {
	v := asm.ZMM()
	instruction(append(sources, v)...)
	return v
}

func mask(instruction func(...op), sources ...op) reg.OpmaskVirtual {
	k := asm.K()
	instruction(append(sources, k)...)
	return k
}

// splat returns a register with v in every lane.
func splat(v int64) vector {
	r := asm.GP64()
	asm.MOVQ(operand.I64(v), r)
	return vec(asm.VPBROADCASTQ, r)
}

// zeros names a fixed source, or the allocator would keep the new register alive from the start.
func zeros() vector { return vec(asm.VPXORQ, reg.Z0, reg.Z0) }

func imm(v int) op { return operand.U8(v) }

// prefetch asks for what a product reads next: a soon, and b in the next run of 128 steps. A
// prepared factor is larger than the near caches, and the CPU does not look past the end of a page.
func prefetch(a, b operand.Mem) {
	asm.PREFETCHT0(a.Offset(32 * wideBytes))
	asm.PREFETCHT1(b.Offset(128 * wideBytes))
}

// wideProducts emits the loop over k for one plane of a and n of b, stride bytes apart.
// It returns the registers of each plane's tile, row by row.
func wideProducts(name string, a, b operand.Mem, stride, k reg.Register, n int) []vector {
	planes := []operand.Mem{b, b.Idx(stride, 1), b.Idx(stride, 2), {}}[:n]
	if n == 4 {
		thrice := asm.GP64()
		asm.LEAQ(operand.Mem{Base: stride}.Idx(stride, 2), thrice)
		planes[3] = b.Idx(thrice, 1)
	}
	tiles := make([]vector, n*tileRows)
	for i := range tiles {
		tiles[i] = zeros()
	}
	asm.Label(name)
	var right []vector
	for _, plane := range planes {
		right = append(right, vec(asm.VMOVUPD, plane))
	}
	prefetch(a, b)
	for r := range tileRows {
		x := vec(asm.VBROADCASTSD, a.Offset(r*word))
		for j, y := range right {
			asm.VFMADD231PD(y, x, tiles[j*tileRows+r])
		}
	}
	asm.ADDQ(imm(tileRows*word), a.Base)
	asm.ADDQ(imm(tileCols*word), b.Base)
	asm.DECQ(k)
	asm.JNZ(operand.LabelRef(name))
	return tiles
}

// addExactWide emits addExact for 1 to 4 planes of b at once. The sums are integers, so
// converting them is exact.
func addExactWide() {
	function("addExactAVX512", "func(c *[48]int64, a, b *float64, stride, planes, k int)")
	c, a, b := pointer("c"), pointer("a"), pointer("b")
	stride, planes, k := argument("stride"), argument("planes"), argument("k")
	for n := 4; n > 0; n-- {
		fewer := fmt.Sprint("below", n)
		if n > 1 {
			asm.CMPQ(planes, imm(n))
			asm.JB(operand.LabelRef(fewer))
		}
		for i, v := range wideProducts(fmt.Sprint("loop", n), a, b, stride, k, n) {
			asm.VCVTPD2QQ(v, v)
			asm.VPADDQ(c.Offset(i*wideBytes), v, v)
			asm.VMOVDQU64(v, c.Offset(i*wideBytes))
		}
		leaveWide()
		if n > 1 {
			asm.Label(fewer)
		}
	}
}

func addRoundedWide() {
	function("addRoundedAVX512", "func(c *[48]float64, a, b *float64, k int)")
	c := pointer("c")
	for i, v := range wideProducts("loop", pointer("a"), pointer("b"), nil, argument("k"), 1) {
		asm.VADDPD(c.Offset(i*wideBytes), v, v)
		asm.VMOVUPD(v, c.Offset(i*wideBytes))
	}
	leaveWide()
}

func leaveWide() {
	asm.VZEROUPPER()
	asm.RET()
}
