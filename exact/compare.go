package exact

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/rkbsverify/rkbsverify/internal/limb"
)

// midVersusRadius returns the sign of |midpoint| − radius.
func (x *Ball) midVersusRadius() int {
	// The radius has 53 bits, so a head below it means a midpoint below it.
	head, more := x.midHead()
	switch rad := x.radius(); {
	case head.less(rad):
		return -1
	case more || rad.less(head):
		return 1
	}
	return 0
}

// Sign returns +1 if all of x is positive, −1 if all of it is negative, and 0
// otherwise.
func (x *Ball) Sign() int {
	refuseNil(x == nil)
	if x.m[0] != 0 && x.r < 0.5 || x.midVersusRadius() > 0 {
		return x.midSign()
	}
	return 0
}

// NonNegative reports whether all of x is at least 0.
func (x *Ball) NonNegative() bool {
	refuseNil(x == nil)
	return x.m[0] != 0 && x.r < 0.5 && !x.neg || x.IsFinite() && x.midSign() >= 0 && x.midVersusRadius() >= 0
}

// NonPositive reports whether all of x is at most 0.
func (x *Ball) NonPositive() bool {
	refuseNil(x == nil)
	return x.IsFinite() && x.midSign() <= 0 && x.midVersusRadius() >= 0
}

// Less reports whether every point of x is below every point of y.
func (x *Ball) Less(y *Ball) bool {
	refuseNil(x == nil || y == nil)
	return x.IsFinite() && y.IsFinite() && compareEnds(x, 1, y, -1) < 0
}

// LessEq reports whether no point of x is above a point of y.
func (x *Ball) LessEq(y *Ball) bool {
	refuseNil(x == nil || y == nil)
	return x.IsFinite() && y.IsFinite() && compareEnds(x, 1, y, -1) <= 0
}

// Overlaps reports whether x and y may be the same number.
func (x *Ball) Overlaps(y *Ball) bool {
	refuseNil(x == nil || y == nil)
	return !x.IsFinite() || !y.IsFinite() || compareHeads(x, y) == 0 && (meet(x, y) || !x.Less(y) && !y.Less(x))
}

// Contains reports whether y is a subset of x. An undefined ball contains
// every other, and an unbounded one all that are defined.
func (x *Ball) Contains(y *Ball) bool {
	refuseNil(x == nil || y == nil)
	if !x.IsFinite() || !y.IsFinite() {
		return x.form >= y.form
	}
	return compareEnds(x, -1, y, -1) <= 0 && compareEnds(x, 1, y, 1) >= 0
}

// compareEnds compares an end of x with an end of y exactly. An end is −1 for
// the lower and +1 for the upper one.
func compareEnds(x *Ball, xEnd int, y *Ball, yEnd int) int {
	if s := compareHeads(x, y); s != 0 {
		return s
	}
	if xEnd == yEnd && x.m == y.m && x.exp == y.exp && x.r == y.r && x.neg == y.neg && x.big == y.big {
		return 0
	}
	var d Ball
	if s := d.Sub(x, y, 128).Sign(); s != 0 || d.IsZero() {
		return s
	}
	if xEnd != yEnd && meet(x, y) {
		return xEnd
	}
	var terms [4]dyadic
	terms[0].man, terms[0].exp = x.bigMid()
	terms[1].man, terms[1].exp = y.bigMid()
	terms[2].man, terms[2].exp = bigMag(x.radius())
	terms[3].man, terms[3].exp = bigMag(y.radius())
	for i, sign := range [4]int{1, -1, xEnd, -yEnd} {
		if sign < 0 {
			terms[i].man = new(big.Int).Neg(terms[i].man)
		}
	}
	return signOfSum(terms[:])
}

// compareHeads returns the sign of x − y if both are inline and narrow, and their first limbs
// tell it. Otherwise it returns 0.
//
// In units of 2^y.exp, with exponents at most 1 apart, the two heads fall short of the midpoints by less
// than 3·2^−53 together, and the radii are at most 2(x.r + y.r). The roundings here add under 2^−51.
func compareHeads(x, y *Ball) int {
	spread := x.r + y.r
	if int64(x.m[0]&y.m[0]) >= 0 || spread > 0x1p-10 {
		return 0
	}
	sign, gap := 1+2*int(x.flip()), x.exp-y.exp
	switch {
	case x.neg != y.neg || gap > 1:
		return sign
	case gap < -1:
		return -sign
	}
	switch d, limit := float64(limb.Leading(x.m[0])*pow2(gap))-limb.Leading(y.m[0]), float64(2*spread)+0x1p-50; {
	case d > limit:
		return sign
	case d < -limit:
		return -sign
	}
	return 0
}

// meet reports whether the midpoints of two finite balls are clearly closer than the sum of their radii.
func meet(x, y *Ball) bool {
	var u, v Ball
	return u.Sub(u.Mid(x), v.Mid(y), 128).IsFinite() && u.upper().less(x.radius().addDown(y.radius()))
}

// A dyadic is man × 2^exp.
type dyadic struct {
	man *big.Int
	exp int64
}

func (d dyadic) top() int64 { return d.exp + int64(d.man.BitLen()) }

// plus returns d+e exactly, at a cost that grows with the gap between them.
func (d dyadic) plus(e dyadic) dyadic {
	if d.exp < e.exp {
		d, e = e, d
	}
	sum := new(big.Int).Lsh(d.man, uint(d.exp-e.exp))
	return dyadic{sum.Add(sum, e.man), e.exp}
}

// signOfSum returns the sign of a sum of at most four terms, at a cost that
// does not depend on their exponents.
func signOfSum(terms []dyadic) int {
	terms = slices.DeleteFunc(terms, func(d dyadic) bool { return d.man.Sign() == 0 })
	slices.SortFunc(terms, func(a, b dyadic) int { return cmp.Compare(b.top(), a.top()) })
	sum := dyadic{man: new(big.Int)}
	for _, t := range terms {
		switch {
		case sum.man.Sign() == 0:
			sum = t
		case sum.top() > t.top()+2:
			// The rest is below 3·2^t.top, and |sum| ≥ 2^(t.top+2).
			return sum.man.Sign()
		default:
			sum = sum.plus(t)
		}
	}
	return sum.man.Sign()
}
