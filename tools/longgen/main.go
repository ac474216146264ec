// Longgen writes the amd64 kernels of internal/limb for numbers of any length.
// Run it with "go generate ./internal/limb" from the root of the repository.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	word   = 8
	unroll = 4
)

func main() {
	build.ConstraintExpr("!purego")
	columns()
	addMul()
	build.Generate()
}

func argument(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

func cleared() reg.GPVirtual {
	r := build.GP64()
	build.XORL(r.As32(), r.As32())
	return r
}

// repeat emits a loop over count items, and uses count up. body(n) takes n items.
func repeat(count reg.Register, body func(n int)) {
	build.TESTQ(operand.U32(1), count)
	build.JZ(operand.LabelRef("even"))
	body(1)
	build.Label("even")
	build.TESTQ(operand.U32(2), count)
	build.JZ(operand.LabelRef("fours"))
	body(2)
	build.Label("fours")
	build.SHRQ(operand.U8(2), count)
	build.JZ(operand.LabelRef("done"))
	build.Label("loop")
	body(unroll)
	build.DECQ(count)
	build.JNZ(operand.LabelRef("loop"))
	build.Label("done")
}

// columns emits MulHigh, for a skip of at most nx+ny-2. The sum of a column and
// of the carry into it is kept in three registers.
func columns() {
	build.TEXT("mulHighAsm", build.NOSPLIT, "func(z, x, y *uint, lastX, lastY, skip int)")
	build.Pragma("noescape")
	z, c := operand.Mem{Base: argument("z")}, argument("skip")
	lastX, lastY := argument("lastX"), argument("lastY")
	s0, s1, s2 := cleared(), cleared(), cleared()

	// Column c has x[i]·y[c-i] for c-j <= i <= min(c, lastX), where j = min(c, lastY).
	build.Label("column")
	count, j := build.GP64(), build.GP64()
	for _, r := range [][2]reg.Register{{count, lastX}, {j, lastY}} {
		build.MOVQ(c, r[0])
		build.CMPQ(c, r[1])
		build.CMOVQGT(r[1], r[0])
	}
	x, y := operand.Mem{Base: argument("x")}, operand.Mem{Base: argument("y")}
	build.LEAQ(y.Idx(j, word), y.Base)
	build.SUBQ(c, j)
	build.LEAQ(operand.Mem{Base: count, Index: j, Scale: 1, Disp: 1}, count)
	build.NEGQ(j)
	build.LEAQ(x.Idx(j, word), x.Base)
	repeat(count, func(n int) {
		for i := range n {
			build.MOVQ(x.Offset(i*word), reg.RAX)
			build.MULQ(y.Offset(-i * word))
			build.ADDQ(reg.RAX, s0)
			build.ADCQ(reg.RDX, s1)
			build.ADCQ(operand.U8(0), s2)
		}
		build.ADDQ(operand.U8(uint8(n*word)), x.Base)
		build.SUBQ(operand.U8(uint8(n*word)), y.Base)
	})
	build.MOVQ(s0, z)
	build.ADDQ(operand.U8(word), z.Base)
	build.MOVQ(s1, s0)
	build.MOVQ(s2, s1)
	build.XORL(s2.As32(), s2.As32())
	build.INCQ(c)
	last := build.GP64()
	build.LEAQ(operand.Mem{Base: lastX, Index: lastY, Scale: 1}, last)
	build.CMPQ(c, last)
	build.JLE(operand.LabelRef("column"))
	build.MOVQ(s0, z)
	build.RET()
}

// addMul emits z += x·k on n words.
func addMul() {
	build.TEXT("addMulADX", build.NOSPLIT, "func(z, x *uint, n int, k uint) (carry uint)")
	build.Pragma("noescape")
	z, x := operand.Mem{Base: argument("z")}, operand.Mem{Base: argument("x")}
	build.Load(build.Param("k"), reg.RDX)
	carry := cleared()
	repeat(argument("n"), func(n int) {
		zero := cleared() // and so are both carry flags
		before := carry
		for i := range n {
			high, low := build.GP64(), build.GP64()
			build.MULXQ(x.Offset(i*word), low, high)
			build.ADCXQ(before, low)
			build.ADOXQ(z.Offset(i*word), low)
			build.MOVQ(low, z.Offset(i*word))
			before = high
		}
		build.ADCXQ(zero, before)
		build.ADOXQ(zero, before)
		build.MOVQ(before, carry)
		build.ADDQ(operand.U8(uint8(n*word)), x.Base)
		build.ADDQ(operand.U8(uint8(n*word)), z.Base)
	})
	build.Store(carry, build.Return("carry"))
	build.RET()
}
