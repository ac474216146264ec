package proofcheck

import (
	"testing"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/calc"
)

// TestEveryComparisonCanFail makes the left side of each kind of comparison in
// each claim wrong, in turn: by one in the last digit asked for in an equation,
// and past the right side by as much in an inequality.
func TestEveryComparisonCanFail(t *testing.T) {
	const digits = 20
	const c = calc.Prec(4096)
	unit := c.PowInt(calc.Int(10), -digits)
	for _, claim := range Claims() {
		t.Run(claim.ID, func(t *testing.T) {
			t.Parallel()
			problem := loadCase(t, "balanced")
			opts := Options{Digits: digits, Claims: []*Claim{claim}}
			kinds := map[string]bool{}
			opts.tamper = func(at Place, _ string, left, _ *exact.Ball) *exact.Ball {
				kinds[at.format] = true
				return left
			}
			if r := mustCheck(t, problem, opts).Results[0]; r.Verdict != Holds {
				t.Fatalf("left alone, it is %s: %s", r.Verdict, r.Detail)
			}
			for kind := range kinds {
				opts.tamper = func(at Place, relation string, left, right *exact.Ball) *exact.Ball {
					if at.format != kind {
						return left
					}
					if relation != "=" {
						left = right
					}
					if left.IsZero() {
						return unit
					}
					return c.Add(left, c.Mul(calc.Abs(left), unit))
				}
				if r := mustCheck(t, problem, opts).Results[0]; r.Verdict != Fails || r.Witness == nil {
					t.Errorf("with a wrong side in %q, it is %s: %s", kind, r.Verdict, r.Detail)
				}
			}
		})
	}
}
