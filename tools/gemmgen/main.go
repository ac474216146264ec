// Gemmgen writes the AVX2 matrix kernels of internal/limb.
// Run it with "go generate ./internal/limb" from the root of the repository.
package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The tile takes 12 of the 16 vector registers; b takes two more and a one.
const (
	tileRows = 6
	tileCols = 8
	lanes    = 4 // float64s in a register
	word     = 8 // bytes in a float64
)

func main() {
	build.ConstraintExpr("!purego")
	addExact()
	addRounded()
	build.Generate()
}

// products emits the loop over k and returns the tile's registers, row by row.
func products() []reg.VecVirtual {
	a := operand.Mem{Base: build.Load(build.Param("a"), build.GP64())}
	b := operand.Mem{Base: build.Load(build.Param("b"), build.GP64())}
	k := build.Load(build.Param("k"), build.GP64())
	tile := make([]reg.VecVirtual, tileRows*tileCols/lanes)
	for i := range tile {
		tile[i] = build.YMM()
		build.VXORPD(tile[i], tile[i], tile[i])
	}

	build.Label("loop")
	left, right := build.YMM(), build.YMM()
	build.VMOVUPD(b, left)
	build.VMOVUPD(b.Offset(lanes*word), right)
	for r := range tileRows {
		x := build.YMM()
		build.VBROADCASTSD(a.Offset(r*word), x)
		build.VFMADD231PD(left, x, tile[2*r])
		build.VFMADD231PD(right, x, tile[2*r+1])
	}
	build.ADDQ(operand.U8(tileRows*word), a.Base)
	build.ADDQ(operand.U8(tileCols*word), b.Base)
	build.DECQ(k)
	build.JNZ(operand.LabelRef("loop"))
	return tile
}

// broadcast returns a register with v in every lane.
func broadcast(v float64) reg.VecVirtual {
	bits, y := build.GP64(), build.YMM()
	build.MOVQ(operand.U64(math.Float64bits(v)), bits)
	build.VMOVQ(bits, y.AsX())
	build.VPBROADCASTQ(y.AsX(), y)
	return y
}

// addExact emits the kernel that adds its sums to integers.
//
// AVX2 cannot convert float64 to int64, so an integer v with |v| <= 2^53 is
// split as h·2^32 + l with |l| <= 2^31. Floats near 1.5·2^84 are 2^32 apart,
// so v + 1.5·2^84 holds h in its low bits; l + 1.5·2^52 holds l likewise.
func addExact() {
	build.TEXT("addExactAVX2", build.NOSPLIT, "func(c *[48]int64, a, b *float64, k int)")
	build.Pragma("noescape")
	tile := products()
	c := operand.Mem{Base: build.Load(build.Param("c"), build.GP64())}
	high, low := broadcast(0x1.8p84), broadcast(0x1.8p52)
	for i, v := range tile {
		h, rounded := build.YMM(), build.YMM()
		build.VADDPD(high, v, h)
		build.VSUBPD(high, h, rounded)
		build.VSUBPD(rounded, v, v)
		build.VADDPD(low, v, v)
		build.VPSUBQ(low, v, v)
		build.VPSLLQ(operand.U8(32), h, h)
		build.VPADDQ(h, v, v)
		build.VPADDQ(c.Offset(i*lanes*word), v, v)
		build.VMOVDQU(v, c.Offset(i*lanes*word))
	}
	build.VZEROUPPER()
	build.RET()
}

// addRounded emits the kernel that adds its sums to floats.
func addRounded() {
	build.TEXT("addRoundedAVX2", build.NOSPLIT, "func(c *[48]float64, a, b *float64, k int)")
	build.Pragma("noescape")
	tile := products()
	c := operand.Mem{Base: build.Load(build.Param("c"), build.GP64())}
	for i, v := range tile {
		build.VADDPD(c.Offset(i*lanes*word), v, v)
		build.VMOVUPD(v, c.Offset(i*lanes*word))
	}
	build.VZEROUPPER()
	build.RET()
}
