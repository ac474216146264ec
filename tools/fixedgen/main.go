// Fixedgen writes the amd64 fixed-point kernels of internal/limb.
// Run it with "go generate ./internal/limb" from the root of the repository.
package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	limbs = 6 // fraction limbs of a limb.Fixed
	word  = 8
)

func main() {
	build.ConstraintExpr("!purego")
	product("mulAddADX", "func(z, x, y, c *uint64, n int)", "c")
	product("compoundADX", "func(z, x, y *uint64, n int)", "x", "y")
	horner()
	build.Generate()
}

func pointer(name string) operand.Mem {
	return operand.Mem{Base: build.Load(build.Param(name), build.GP64())}
}

// at addresses limb i of a Fixed, where 0 is the most significant fraction limb.
func at(x operand.Mem, i int) operand.Mem { return x.Offset(word * (limbs - 1 - i)) }

func cleared() reg.GPVirtual {
	r := build.GP64()
	build.XORL(r.As32(), r.As32())
	return r
}

// multiply sets s to s·y in place. Row i, the product of s[i] and y, has the high
// half of s[i]·y[j] at i+j and the low half at i+j+1. The rows from i on sum to
// less than 2^-64i, so nothing carries out of s[i].
func multiply(s []reg.GPVirtual, y operand.Mem) {
	n := len(s)
	high, low := build.GP64(), build.GP64()
	build.MOVQ(s[n-1], reg.RDX)
	build.MULXQ(at(y, 0), low, s[n-1])
	for i := n - 2; i >= 0; i-- {
		build.MOVQ(s[i], reg.RDX)
		zero := cleared() // and so are both carry flags
		for j := n - 1 - i; j > 0; j-- {
			build.MULXQ(at(y, j), low, high)
			build.ADCXQ(high, s[i+j])
			if i+j+1 < n {
				build.ADOXQ(low, s[i+j+1])
			}
		}
		build.MULXQ(at(y, 0), low, s[i])
		build.ADOXQ(low, s[i+1])
		build.ADCXQ(zero, s[i])
		build.ADOXQ(zero, s[i])
	}
}

// add sets s to s+c, and leaves the carry in its flag.
func add(s []reg.GPVirtual, c operand.Mem) {
	n := len(s)
	build.ADDQ(at(c, n-1), s[n-1])
	for i := n - 2; i >= 0; i-- {
		build.ADCQ(at(c, i), s[i])
	}
}

// finish stores the fraction s and the integer limb in z, and returns.
func finish(s []reg.GPVirtual, whole operand.Op) {
	z := pointer("z")
	for i := range limbs {
		if i < len(s) {
			build.MOVQ(s[i], at(z, i))
		} else {
			build.MOVQ(operand.U32(0), at(z, i))
		}
	}
	build.MOVQ(whole, at(z, -1))
	build.RET()
}

// product emits z = x·y + addends on n limbs.
func product(name, signature string, addends ...string) {
	build.TEXT(name, build.NOSPLIT, signature)
	build.Pragma("noescape")
	x, y := pointer("x"), pointer("y")
	size := build.Load(build.Param("n"), build.GP64())
	for n := 1; n < limbs; n++ {
		build.CMPQ(size, operand.U8(uint8(n)))
		build.JEQ(operand.LabelRef(fmt.Sprint("limbs", n)))
	}
	for n := limbs; n > 0; n-- {
		if n < limbs {
			build.Label(fmt.Sprint("limbs", n))
		}
		s := make([]reg.GPVirtual, n)
		for i := range s {
			s[i] = build.GP64()
			build.MOVQ(at(x, i), s[i])
		}
		multiply(s, y)
		whole := cleared()
		for _, a := range addends {
			add(s, pointer(a))
			build.ADCQ(operand.U8(0), whole)
		}
		finish(s, whole)
	}
}

// horner emits Horner's rule with the sum in registers. It starts at the last
// coefficient c, and moves back by stride bytes. The first step works to w
// bits, and each later one to gain more, so there is a loop for each length.
func horner() {
	build.TEXT("hornerADX", build.NOSPLIT, "func(z, u, c *uint64, stride, steps, w, gain int)")
	build.Pragma("noescape")
	u, c := pointer("u"), pointer("c")
	steps := build.Load(build.Param("steps"), build.GP64())
	w := build.Load(build.Param("w"), build.GP64())
	argument := func(name string) operand.Mem {
		b, err := build.Param(name).Resolve()
		if err != nil {
			panic(err)
		}
		return b.Addr
	}
	var s []reg.GPVirtual
	for n := 1; n <= limbs; n++ {
		s = append(s, cleared())
		loop, longer := fmt.Sprint("limbs", n), fmt.Sprint("beyond", n)
		build.Label(loop)
		if n < limbs {
			build.CMPQ(w, operand.U32(uint32(64*n)))
			build.JGT(operand.LabelRef(longer))
		}
		multiply(s, u)
		add(s, c)
		build.SUBQ(argument("stride"), c.Base)
		build.ADDQ(argument("gain"), w)
		build.DECQ(steps)
		build.JNZ(operand.LabelRef(loop))
		finish(s, operand.U32(0))
		if n < limbs {
			build.Label(longer)
		}
	}
}
