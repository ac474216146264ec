package report

import (
	"strings"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/value"
)

// ValueText writes the proved digits of v, after its fraction if it is rational.
func ValueText(v value.Value, digits int) string {
	const longFraction = 80
	e := v.Enclosure(digits)
	switch short := e.Lo == e.Hi; {
	case e.Exact != "" && short && len(e.Exact) > longFraction:
		return trimZeros(e.Lo)
	case e.Exact != "" && !strings.Contains(e.Exact, "/"):
		return e.Exact
	case e.Exact != "" && short:
		return e.Exact + " = " + trimZeros(e.Lo)
	}
	text := v.Ball(exact.DigitsToBits(digits) + 64).Text(digits)
	if e.Exact != "" {
		return e.Exact + " ≈ " + text
	}
	return text
}

// RangeText writes an enclosure as [lo, hi].
func RangeText(e exact.Enclosure) string { return "[" + trimZeros(e.Lo) + ", " + trimZeros(e.Hi) + "]" }

// trimZeros drops the zeros at the end of a decimal fraction.
func trimZeros(decimal string) string {
	digits, _, _ := strings.Cut(decimal, "e")
	if !strings.Contains(digits, ".") {
		return decimal
	}
	return strings.TrimSuffix(strings.TrimRight(digits, "0"), ".") + decimal[len(digits):]
}
