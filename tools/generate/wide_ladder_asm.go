package main

import "github.com/mmcloughlin/avo/operand"

// ladderWide emits limb.ladderGo. stride and drop are in bytes.
func ladderWide() {
	function("ladderAVX512", "func(tops, digits *[8]uint64, factors *[2][8]uint64, blocks, stride, length, drop int)")
	block, factors, blocks := pointer("digits"), pointer("factors"), argument("blocks")
	drop, next := argument("drop"), argument("stride")
	asm.ADDQ(drop, next)
	full, tops := splat(1<<ifmaBits-1), zeros()

	asm.Label("block")
	a, b := vec(asm.VMOVDQU64, factors), vec(asm.VMOVDQU64, factors.Offset(wideBytes))
	to, count := operand.Mem{Base: asm.GP64()}, argument("length")
	asm.MOVQ(block.Base, to.Base)
	// The high halves of the products join the next digit's sum apart from the carry, which is the only chain.
	high, carry := vec(asm.VMOVDQA64, b), zeros()
	asm.Label("digit")
	x := vec(asm.VMOVDQU64, to.Idx(drop, 1))
	y := vec(asm.VPXORQ, full, vec(asm.VALIGNQ, imm(2), x, vec(asm.VMOVDQU64, to.Idx(next, 1))))
	sum := vec(asm.VMOVDQA64, high)
	asm.VPMADD52LUQ(x, a, sum)
	asm.VPMADD52LUQ(y, b, sum)
	asm.VPXORQ(high, high, high)
	asm.VPMADD52HUQ(x, a, high)
	asm.VPMADD52HUQ(y, b, high)
	asm.VPADDQ(carry, sum, sum)
	asm.VPSRLQ(imm(ifmaBits), sum, carry)
	digit := vec(asm.VPANDQ, full, sum)
	asm.VMOVDQU64(digit, to)
	asm.ADDQ(imm(wideBytes), to.Base)
	asm.DECQ(count)
	asm.JNZ(operand.LabelRef("digit"))

	sign := vec(asm.VPANDQ, full, vec(asm.VPSRAQ, imm(63), vec(asm.VPSLLQ, imm(64-ifmaBits), digit)))
	asm.VPORQ(vec(asm.VPXORQ, sign, digit), tops, tops)
	asm.ADDQ(argument("stride"), block.Base)
	asm.ADDQ(operand.U32(2*wideBytes), factors.Base)
	asm.DECQ(blocks)
	asm.JNZ(operand.LabelRef("block"))
	asm.VMOVDQU64(tops, pointer("tops"))
	asm.VZEROUPPER()
	asm.RET()
}
