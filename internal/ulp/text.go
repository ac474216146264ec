package ulp

import (
	"fmt"
	"strings"

	"github.com/rkbsverify/rkbsverify/exact"
)

// MaxText returns up to 11 proved digits of the largest error.
func (r *Result) MaxText() string {
	if r.Worst == nil {
		return "0"
	}
	const digits, prec = 11, 128
	var e exact.Ball
	e.Union(r.Worst.Floor.ball(), r.Worst.Ceiling.ball(), prec)
	switch {
	case e.IsZero():
		return "0"
	case r.Worst.Ceiling.float() < 1e-10:
		return "under 1e-10"
	}
	return e.Text(digits)
}

// Summary returns the counts, the worst row and the rows that are judged apart,
// as lines of text.
func (r *Result) Summary() []string {
	t := r.FloatType()
	var lines []string
	line := func(label, format string, args ...any) {
		lines = append(lines, fmt.Sprintf("%-12s", label)+fmt.Sprintf(format, args...))
	}
	line("scored", "%d, of which %d misrounded and %d over the limit of %v ULP", r.Scored, r.Misrounded, r.OverLimit, r.Limit)
	if w := r.Worst; w != nil {
		line("max error", "%s ULP", r.MaxText())
		line("  at x", "%s", w.X.Both(t))
		line("  got", "%s", w.Y.Both(t))
		line("  expected", "%s", w.Expected.Both(t))
		line("  true", "%s", trueText(w.True))
	}
	rows := func(all int64, first []Row, decided bool) {
		const shown = 8
		first = first[:min(len(first), shown)]
		for _, row := range first {
			text := "  x = " + row.X.Both(t) + ": got " + row.Y.Both(t)
			if decided {
				text += ", expected " + row.Expected.Both(t)
			}
			lines = append(lines, text)
		}
		if more := all - int64(len(first)); more > 0 {
			lines = append(lines, fmt.Sprintf("  and %d more", more))
		}
	}
	line("special", "%d, of which %d wrong", r.Special, r.SpecialMismatches)
	rows(r.SpecialMismatches, r.SpecialRows, true)
	if r.ZeroSignMismatches > 0 {
		line("zero signs", "%d wrong, which is no failure", r.ZeroSignMismatches)
		rows(r.ZeroSignMismatches, r.ZeroSignRows, true)
	}
	if r.Undecided > 0 {
		line("undecided", "%d, at the limit of precision", r.Undecided)
		rows(r.Undecided, r.UndecidedRows, false)
	}
	return lines
}

// trueText returns the proved digits of an enclosure.
func trueText(e exact.Enclosure) string {
	const most = 25
	v, err := new(exact.Ball).SetEnclosure(e, 256)
	if err != nil || !v.IsFinite() || v.Sign() == 0 && !v.IsZero() {
		return "[" + e.Lo + ", " + e.Hi + "]"
	}
	return strings.TrimSuffix(v.Text(most), ".")
}
