package check

import (
	"fmt"
	"math"
	"math/big"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
)

// Equal claims left = right. That holds when the difference is enclosed within
// 10^−digits of the sides' size, and fails when the enclosures are disjoint.
func (p *Pass) Equal(at Place, left, right *exact.Ball) { p.EqualSum(at, left, right, nil) }

// EqualSum is Equal for sides whose terms may cancel to zero. Then the difference
// is measured against terms(), the sum of their magnitudes.
func (p *Pass) EqualSum(at Place, left, right *exact.Ball, terms func() *exact.Ball) {
	left = p.begin(at, "=", left, right)
	if !left.Overlaps(right) {
		p.fail(at, "=", left, right)
	} else if missing := p.bitsToAgree(left, right, terms); missing > 0 {
		p.undecided(missing, at, "=", left, right)
	}
}

// EqualRat claims left = right, exactly.
func (p *Pass) EqualRat(at Place, left, right *big.Rat) {
	// a/b − c/d is 0 or at least 1/(bd) in size, so at this precision the
	// enclosures of unequal sides are disjoint.
	prec := p.Prec + uint(left.Num().BitLen()+left.Denom().BitLen()+right.Num().BitLen()+right.Denom().BitLen())
	if p.tamper == nil && left.Cmp(right) == 0 {
		p.compared++
		return
	}
	var l, r exact.Ball
	p.Equal(at, l.SetRat(left, prec), r.SetRat(right, prec))
}

// Less claims left < right.
func (p *Pass) Less(at Place, left, right *exact.Ball) {
	switch left = p.begin(at, "<", left, right); {
	case left.Less(right):
		p.consider(at, "<", left, right)
	case right.LessEq(left):
		p.fail(at, "<", left, right)
	default:
		p.undecided(unknownBits, at, "<", left, right)
	}
}

// LessEq claims left ≤ right. It also holds, as tight, when the sides are Equal.
func (p *Pass) LessEq(at Place, left, right *exact.Ball) { p.LessEqSum(at, left, right, nil) }

// LessEqSum is to LessEq as EqualSum is to Equal.
func (p *Pass) LessEqSum(at Place, left, right *exact.Ball, terms func() *exact.Ball) {
	switch left = p.begin(at, "≤", left, right); {
	case left.Less(right):
	case right.Less(left):
		p.fail(at, "≤", left, right)
		return
	default:
		missing := p.bitsToAgree(left, right, terms)
		if missing > 0 && !left.LessEq(right) {
			p.undecided(missing, at, "≤", left, right)
			return
		}
		p.tight = p.tight || missing == 0
	}
	p.consider(at, "≤", left, right)
}

// begin counts a comparison and returns its left side.
func (p *Pass) begin(at Place, relation string, left, right *exact.Ball) *exact.Ball {
	p.compared++
	if p.tamper != nil {
		return p.tamper(at, relation, left, right)
	}
	return left
}

// bitsToAgree returns 0 if two overlapping sides are equal to the digits, and
// otherwise estimates how many more bits that would take.
func (p *Pass) bitsToAgree(left, right *exact.Ball, terms func() *exact.Ball) int64 {
	// Overlapping sides with radii under 2^−a of their sizes are within 2^(3−a) of either size.
	if min(left.Accuracy(), right.Accuracy()) >= 6-p.Tolerance.Exponent() {
		return 0
	}
	var gap, size, other exact.Ball
	if gap.AbsUpper(gap.Sub(left, right, 64)).IsZero() {
		return 0
	}
	if size.AbsLower(left).Less(other.AbsLower(right)) {
		size = other
	}
	// While both sides contain 0 they may be small numbers, whose digits more
	// precision will show. Fall back on the terms only if one side is exactly 0,
	// or much more precision has shown nothing.
	if size.IsZero() && terms != nil && (p.Patient || left.IsZero() || right.IsZero()) {
		size.AbsLower(terms())
	}
	switch size.Mul(&size, &p.Tolerance, 64); {
	case gap.LessEq(&size):
		return 0
	case !gap.IsFinite() || size.Sign() <= 0:
		return unknownBits
	}
	return min(max(gap.Exponent()-size.Exponent()+2, 1), unknownBits)
}

func (p *Pass) comparison(at Place, relation string, left, right *exact.Ball) *Comparison {
	return &Comparison{Place: at.String(), Relation: relation, Left: *left, Right: *right, Margin: *calc.Prec(p.Prec).Sub(right, left)}
}

func (p *Pass) fail(at Place, relation string, left, right *exact.Ball) {
	if p.failed == nil {
		p.failed = p.comparison(at, relation, left, right)
	}
}

func (p *Pass) undecided(missing int64, at Place, relation string, left, right *exact.Ball) {
	p.leaveOpen(missing, func() string {
		return fmt.Sprintf("%s: cannot tell whether %s %s %s", at, left.Text(12), relation, right.Text(12))
	})
}

// consider keeps the true inequality whose margin is the smallest part of its
// sides. One between two zeros is kept only for want of another.
func (p *Pass) consider(at Place, relation string, left, right *exact.Ball) {
	// Floats pass over the many that are clearly not the closest. Sides that are right to 2^−40 give
	// the share, which is at most 1, to within 2^−38.
	if l, r := left.Float64(), right.Float64(); p.closest != nil && min(left.Accuracy(), right.Accuracy()) > 40 {
		if size := math.Abs(l) + math.Abs(r); size > 0x1p-900 && size < 0x1p900 && (r-l)/size > p.closeness.Float64()+0x1p-30 {
			return
		}
	}
	var share, size, other exact.Ball
	size.Add(size.AbsUpper(left), other.AbsUpper(right), 64)
	if share.Mid(share.Quo(share.Sub(right, left, 64), &size, 64)); left.Sign() == 0 && right.Sign() == 0 {
		share.SetInt64(2)
	}
	if p.closest == nil || share.Less(&p.closeness) {
		p.closest, p.closeness = p.comparison(at, relation, left, right), share
	}
}
