package check

import (
	"slices"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
)

// A Screen decides many inequalities from rough enclosures of their sides. Only those with a
// narrow margin, and those that may be the closest, are stated to the pass at its precision. So
// the result shows the one that it would show if all were.
type Screen struct {
	kept     []screened
	smallest *exact.Ball // the least upper end of a proved margin's share of its sides
}

type screened struct {
	state func()
	share *exact.Ball // nil unless the enclosures prove the inequality
}

// rankingError covers the error of two of the shares by which a pass ranks inequalities. Each is at most 1,
// and its denominator is rounded up twice to 53 bits, so narrow sides give it to within 2^−50. It
// decides only which inequality is shown.
var rankingError = new(exact.Ball).SetFloat64(0x1p-48)

// Less takes an inequality that holds if left < right, and a function that states it to the pass.
func (s *Screen) Less(left, right *exact.Ball, state func()) {
	const c = calc.Prec(64)
	next := screened{state: state}
	if left.Less(right) {
		next.share = c.Quo(c.Sub(right, left), c.Add(calc.Abs(left), calc.Abs(right)))
		next.share.AddError(next.share, rankingError)
		if end := new(exact.Ball).Upper(next.share, uint(c)); end.IsFinite() && (s.smallest == nil || end.Less(s.smallest)) {
			s.smallest = end
		}
	}
	if !s.passes(next) {
		s.kept = append(s.kept, next)
	}
}

// passes reports whether e is proved, with a wider margin than another has.
func (s *Screen) passes(e screened) bool {
	return e.share != nil && s.smallest != nil && s.smallest.Less(e.share)
}

// Close states those that are left, in their order.
func (s *Screen) Close() {
	for _, e := range slices.DeleteFunc(s.kept, s.passes) {
		e.state()
	}
}
