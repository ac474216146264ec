// Dotasmgen writes the amd64 dot product kernels of internal/limb.
// Run it with "go generate ./internal/limb" from the root of the repository.
package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	operandLimbs = 5
	minLimbs     = 2
	maxLimbs     = 6
	word         = 8
)

// Offsets in limb.Operand and limb.Accumulator. Package limb's tests compare
// the kernels with their twins, which use the fields by name.
const (
	operandExp  = 40
	operandRad  = 48
	operandNeg  = 56
	operandForm = 58
	operandSize = 72

	accTop     = 0
	accSpread  = 8
	accWeight  = 16
	accSkipped = 24
	accGaps    = 32
	accCarry   = 40
	accWord    = 104
)

func main() {
	build.ConstraintExpr("!purego")
	for n := minLimbs; n <= maxLimbs; n++ {
		addProducts(n)
	}
	build.Generate()
}

// A walk is a loop over the terms.
type walk struct {
	x, y        operand.Mem
	stride, end operand.Mem // on the stack
}

func (w walk) start(label string) {
	build.Load(build.Param("x"), w.x.Base)
	build.Load(build.Param("y"), w.y.Base)
	build.Label(label)
}

func (w walk) next(label string) {
	build.ADDQ(operand.U8(operandSize), w.x.Base)
	build.ADDQ(w.stride, w.y.Base)
	build.CMPQ(w.x.Base, w.end)
	build.JNE(operand.LabelRef(label))
}

// addProducts emits Accumulator.Add for n limbs and at least one term.
func addProducts(n int) {
	build.TEXT(fmt.Sprintf("addProducts%dADX", n), build.NOSPLIT, "func(a, x, y *uint64, count, step int) bool")
	build.Pragma("noescape")
	w := walk{operand.Mem{Base: build.GP64()}, operand.Mem{Base: build.GP64()}, build.AllocLocal(word), build.AllocLocal(word)}
	t := build.Load(build.Param("step"), build.GP64())
	build.IMUL3Q(operand.U8(operandSize), t, t)
	build.MOVQ(t, w.stride)
	build.Load(build.Param("count"), t)
	build.IMUL3Q(operand.U8(operandSize), t, t)
	build.ADDQ(build.Load(build.Param("x"), build.GP64()), t)
	build.MOVQ(t, w.end)
	a := operand.Mem{Base: build.Load(build.Param("a"), build.GP64())}
	findTop(w, a)

	spread, weight := build.XMM(), build.XMM()
	build.VXORPD(spread, spread, spread)
	build.VXORPD(weight, weight, weight)
	one, fraction := constant(math.Float64bits(1)), constant(1021<<52)

	w.start("term")
	gap := build.GP64()
	build.MOVQ(a.Offset(accTop), gap)
	build.SUBQ(w.x.Offset(operandExp), gap)
	build.SUBQ(w.y.Offset(operandExp), gap)
	build.CMPQ(gap, operand.U32(64*(n+1)))
	build.JAE(operand.LabelRef("skip"))
	jumpIfZero(w, "skip")
	build.ORQ(gap, a.Offset(accGaps))

	scale := build.XMM()
	build.VMOVQ(gap, scale)
	build.VPSLLQ(operand.U8(52), scale, scale)
	build.VPSUBQ(scale, one, scale)
	mx, my := leading(w.x, fraction), leading(w.y, fraction)
	build.VADDSD(w.y.Offset(operandRad), my, my)
	build.VMULSD(w.x.Offset(operandRad), my, my)
	build.VMULSD(w.y.Offset(operandRad), mx, mx)
	build.VADDSD(mx, my, my)
	build.VMULSD(scale, my, my)
	build.VADDSD(my, spread, spread)
	build.VADDSD(scale, weight, weight)

	p := multiply(w, n)
	shift(p, gap)
	accumulate(w, a, p, gap)
	build.Label("next")
	w.next("term")

	build.VMOVSD(spread, a.Offset(accSpread))
	build.VMOVSD(weight, a.Offset(accWeight))
	result(1)

	build.Label("skip")
	build.INCQ(a.Offset(accSkipped))
	build.JMP(operand.LabelRef("next"))

	build.Label("refuse")
	result(0)
}

func result(v uint8) {
	r := build.GP8()
	build.MOVB(operand.U8(v), r)
	build.Store(r, build.ReturnIndex(0))
	build.RET()
}

func constant(v uint64) reg.VecVirtual {
	bits, x := build.GP64(), build.XMM()
	build.MOVQ(operand.U64(v), bits)
	build.VMOVQ(bits, x)
	return x
}

// jumpIfZero leaves for label if either midpoint is 0.
func jumpIfZero(w walk, label string) {
	t := build.GP64()
	build.MOVQ(w.x, t)
	build.TESTQ(t, w.y)
	build.JZ(operand.LabelRef(label))
}

// findTop emits the first pass, which checks the forms and raises a.Top.
func findTop(w walk, a operand.Mem) {
	top, exp, form := build.GP64(), build.GP64(), build.GP32()
	build.MOVQ(a.Offset(accTop), top)
	w.start("scan")
	build.MOVBLZX(w.x.Offset(operandForm), form)
	build.ORB(w.y.Offset(operandForm), form.As8())
	build.JNZ(operand.LabelRef("refuse"))
	jumpIfZero(w, "scanned")
	build.MOVQ(w.x.Offset(operandExp), exp)
	build.ADDQ(w.y.Offset(operandExp), exp)
	build.CMPQ(exp, top)
	build.CMOVQGT(exp, top)
	build.Label("scanned")
	w.next("scan")
	build.MOVQ(top, a.Offset(accTop))
}

// leading emits Operand.Leading.
func leading(x operand.Mem, fraction reg.VecVirtual) reg.VecVirtual {
	v := build.XMM()
	build.VMOVQ(x, v)
	build.VPSRLQ(operand.U8(11), v, v)
	build.VPADDQ(fraction, v, v)
	return v
}

// multiply emits the products x[i]·y[j] with i+j < n and returns their sum,
// most significant word first. Low and high halves use separate carry flags.
func multiply(w walk, n int) []reg.GPVirtual {
	p := make([]reg.GPVirtual, n+1)
	for i := range p {
		p[i] = build.GP64()
	}
	last := min(n, operandLimbs) - 1
	for i := last; i >= 0; i-- {
		build.MOVQ(w.x.Offset(i*word), reg.RDX)
		if i == n-1 {
			build.MULXQ(w.y, p[n], p[n-1])
			continue
		}
		if i == last {
			zero(p[i+1:]...)
		}
		zero(p[i]) // and both flags
		for j := min(n-1-i, operandLimbs-1); j >= 0; j-- {
			hi, lo := build.GP64(), build.GP64()
			build.MULXQ(w.y.Offset(j*word), lo, hi)
			build.ADCXQ(lo, p[i+j+1])
			build.ADOXQ(hi, p[i+j])
		}
		build.ADCQ(operand.U8(0), p[i])
	}
	return p
}

func zero(regs ...reg.GPVirtual) {
	for _, r := range regs {
		build.MOVL(operand.U32(0), r.As32())
	}
	last := regs[len(regs)-1]
	build.TESTQ(last, last)
}

// shift moves p down by gap%64 + 1 bits, by multiplying with 2^(63 - gap%64).
func shift(p []reg.GPVirtual, gap reg.GPVirtual) {
	build.MOVQ(operand.U64(1<<63), reg.RDX)
	build.SHRXQ(gap, reg.RDX, reg.RDX)
	for k := len(p) - 1; k >= 0; k-- {
		lo := build.GP64()
		build.MULXQ(p[k], lo, p[k])
		if k+1 < len(p) {
			build.ORQ(lo, p[k+1])
		}
	}
}

// accumulate adds or subtracts p, gap/64 words down.
func accumulate(w walk, a operand.Mem, p []reg.GPVirtual, gap reg.GPVirtual) {
	flip := build.GP64()
	build.MOVBLZX(w.x.Offset(operandNeg), flip.As32())
	build.XORB(w.y.Offset(operandNeg), flip.As8())
	build.NEGQ(flip)
	for _, r := range p {
		build.XORQ(flip, r)
	}
	build.SHRQ(operand.U8(6), gap)
	build.LEAQ(a.Idx(gap, word), gap)
	at := operand.Mem{Base: gap}
	build.BTQ(operand.U8(0), flip)
	for k := len(p) - 1; k >= 0; k-- {
		build.ADCQ(p[k], at.Offset(accWord+(k+1)*word))
	}
	build.ADCQ(flip, at.Offset(accCarry))
}
