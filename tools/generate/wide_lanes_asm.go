package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/operand"
)

const (
	laneDigits = 7 // after the point of a limb.LaneFixed
	laneBytes  = (1 + laneDigits) * wideBytes

	// A term adds under 13·2^52 to a column from its digits, and under 8·2^52 in size from its floors.
	// So this many, doubled, and one more stay below 2^63.
	laneTermsPerCarry = 32
)

// laneDotWide emits limb.laneDotGo. y points at its last term. A product's low half goes to
// column i + j, and its high half to the one before.
func laneDotWide() {
	function("laneDotAVX512", "func(z, a, b, x, y *[8][8]int64, terms, shift, k int)")
	k, terms, x, y := argument("k"), argument("terms"), pointer("x"), pointer("y")
	full := splat(1<<ifmaBits - 1)
	for n := 1; n <= laneDigits; n++ {
		label := func(name string) string { return fmt.Sprint(name, n) }
		if n < laneDigits {
			asm.CMPQ(k, imm(n))
			asm.JA(operand.LabelRef(label("above")))
		}
		columns := make([]vector, n+2)
		for c := range columns {
			columns[c] = zeros()
		}
		asm.TESTQ(terms, terms)
		asm.JZ(operand.LabelRef(label("last")))
		asm.Label(label("term"))
		addLaneProduct(columns, x, y)
		asm.ADDQ(operand.U32(laneBytes), x.Base)
		asm.SUBQ(operand.U32(laneBytes), y.Base)
		asm.DECQ(terms)
		asm.JZ(operand.LabelRef(label("shift")))
		asm.TESTQ(operand.U32(laneTermsPerCarry-1), terms)
		asm.JNZ(operand.LabelRef(label("term")))
		carryLanes(columns, full)
		asm.JMP(operand.LabelRef(label("term")))

		asm.Label(label("shift"))
		shift := vec(asm.VPBROADCASTQ, argument("shift"))
		for _, column := range columns {
			asm.VPSLLVQ(shift, column, column)
		}
		asm.Label(label("last"))
		addLaneProduct(columns, pointer("a"), pointer("b"))
		carryLanes(columns, full)
		z := pointer("z")
		for i, column := range columns[:n+1] {
			asm.VMOVDQU64(column, z.Offset(i*wideBytes))
		}
		leaveWide()
		if n < laneDigits {
			asm.Label(label("above"))
		}
	}
}

// addLaneProduct emits the addition of xy. A column's products are summed apart first, so
// that consecutive terms need not wait for each other.
func addLaneProduct(columns []vector, x, y operand.Mem) {
	k := len(columns) - 2
	var left, right []vector
	for i := range k + 1 {
		left, right = append(left, vec(asm.VMOVDQU64, x.Offset(i*wideBytes))), append(right, vec(asm.VMOVDQU64, y.Offset(i*wideBytes)))
	}
	for c := k + 1; c >= 0; c-- {
		low, high := zeros(), zeros()
		if c <= k {
			low = vec(asm.VPMULLQ, left[0], right[c])
		}
		if 0 < c && c <= k {
			high = vec(asm.VPMULLQ, left[c], right[0])
		}
		for i := 1; i < c; i++ {
			asm.VPMADD52LUQ(left[i], right[c-i], low)
		}
		for i := 1; i <= c && c <= k; i++ {
			asm.VPMADD52HUQ(left[i], right[c+1-i], high)
		}
		asm.VPADDQ(vec(asm.VPADDQ, low, high), columns[c], columns[c])
	}
}

// carryLanes emits the carries that bring every column but the first into range.
func carryLanes(columns []vector, full vector) {
	for c := len(columns) - 1; c > 0; c-- {
		asm.VPADDQ(vec(asm.VPSRAQ, imm(ifmaBits), columns[c]), columns[c-1], columns[c-1])
		asm.VPANDQ(full, columns[c], columns[c])
	}
}
