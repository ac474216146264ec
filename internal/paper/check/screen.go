package check

import "github.com/rkbsverify/rkbsverify/exact"

// A Screen decides many inequalities from rough enclosures of their sides. Only those with a
// narrow margin, and the closest, which the result shows, are stated to the pass at its precision.
type Screen struct {
	closest   func()
	closeness exact.Ball
}

// Less takes an inequality that holds if left < right. Unless these enclosures prove that, it
// calls state, which must state the inequality to the pass.
func (s *Screen) Less(left, right *exact.Ball, state func()) {
	if !left.Less(right) {
		state()
	} else if share := marginShare(left, right); s.closest == nil || share.Less(&s.closeness) {
		s.closest, s.closeness = state, share
	}
}

// Close states the closest of the inequalities that the rough enclosures proved.
func (s *Screen) Close() {
	if s.closest != nil {
		s.closest()
	}
}
