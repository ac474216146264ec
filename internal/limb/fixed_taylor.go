package limb

const (
	// TaylorStepBits says how far an Expansion reaches: 2^-TaylorStepBits.
	TaylorStepBits = 4

	// TaylorTerms is the number of coefficients in an Expansion.
	TaylorTerms = 70

	// TaylorSlack is the number of last bits that may be wrong in its sum.
	TaylorSlack = 12
)

// An Expansion is a polynomial with the coefficients Plus[j] - Minus[j]. Both
// lie in [0, 7/8], and may be off by 2^-383.
type Expansion struct{ Plus, Minus [TaylorTerms]Fixed }

// Sum sets z to the terms up to degree n at 0 <= u < 2^-TaylorStepBits, with an
// error under (5/8)·2^(TaylorSlack-w), for w <= FixedBits.
//
// Every partial sum is under (7/8)/(1-1/16) < 1. There are at most 140 steps, and
// each moves z by under 18·2^-w.
func (e *Expansion) Sum(z, u *Fixed, n, w int) {
	var minus Fixed
	fixedHorner(&minus, u, e.Minus[:], 1, n, w, TaylorStepBits)
	fixedHorner(z, u, e.Plus[:], 1, n, w, TaylorStepBits)
	z.sub(z, &minus)
}
