package tanhsum

import (
	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/limb"
)

// Sigma sets sums[i] to σ_{z,w}(zeta[i]), where lane i of s is the series at z and that of u the one at w.
// It reports whether it could, as it can for the points' own arguments; if not, the sums are unbounded. They
// have fewer bits if an argument is larger than both series were prepared for.
func (s *Series) Sigma(sums []exact.Ball, u *Series, zeta []exact.Ball, prec uint) bool {
	var h horner
	if !h.prepare(s, u, zeta) {
		return unknown(sums)
	}
	n, tail := terms(h.reach, h.goal, min(s.Order(), u.Order()))
	h.sum(sums, s.g.between(1, n+1), u.g.between(1, n+1), tail, prec) // at most Σ ρ^(2−2l) < 1.7
	for i := range zeta {
		sums[i].Mul(&sums[i], &zeta[i], prec)
	}
	return true
}

// Partials sets the derivatives of σ_{z,z}(zeta[i]) in z and in ζ, for a series that was set for them, and reports
// like Sigma. They have about 12 bits fewer than σ, and the first has as many fewer again as tanh z has leading zeros.
func (s *Series) Partials(byZ, byZeta, zeta []exact.Ball, prec uint) bool {
	var h horner
	if len(s.d.values) == 0 || !h.prepare(s, s, zeta) {
		return unknown(byZ, byZeta)
	}
	// With d_l = −l·g_l they are −2ζ Σ d_(l+1) g_l ζ^(l−1) and −Σ d_l g_l ζ^(l−1). Term l of either sum
	// is at most (l+1)·q^(l−1), so those past n are at most (n+2)·qⁿ/(1−q)². The partial sums of Horner's
	// rule are at most Σ (l+1)·ρ^(1−2l) < 2.9 and Σ l·ρ^(2−2l) < 2.9.
	n, tail := terms(h.reach, 0, s.Order()-1)
	tail = float64(tail * float64(1.7*float64(n+2)))
	h.sum(byZ, s.g.between(1, n+1), s.d.between(2, n+2), tail, prec)
	h.sum(byZeta, s.g.between(1, n+1), s.d.between(1, n+1), tail, prec)
	for i := range zeta {
		byZ[i].Neg(byZ[i].Ldexp(byZ[i].Mul(&byZ[i], &zeta[i], prec), 1))
		byZeta[i].Neg(&byZeta[i])
	}
	return true
}

// unknown makes the results unbounded, and returns false.
func unknown(results ...[]exact.Ball) bool {
	for _, list := range results {
		for i := range list {
			list[i].SetUnbounded()
		}
	}
	return false
}

// A horner sums products of two series' coefficients, at an x in each lane.
type horner struct {
	s, u          *Series
	x             [1]fixed
	errs          [Lanes]float64 // of x
	reach, goal   float64        // reach bounds the true x and the computed one
	digits, lanes int
}

func (h *horner) prepare(s, u *Series, zeta []exact.Ball) bool {
	h.s, h.u, h.goal, h.digits, h.lanes = s, u, min(s.goal, u.goal), min(s.digits, u.digits), len(zeta)
	if h.lanes > min(s.lanes, u.lanes) {
		panic("tanhsum: more arguments than points")
	}
	for lane := range zeta {
		if !isArgument(&zeta[lane]) {
			return false
		}
		h.errs[lane], h.reach = set(&h.x[0], lane, &zeta[lane], h.digits), max(h.reach, reach(&zeta[lane]))
	}
	return true
}

// sum sets out to Σ a_i·b_i·x^i ± tail, where a is from s and b from u. Every partial sum must be below 2.9.
//
// Term i is off by |x|^i times the error of a_i·b_i and of the two products of its step. The true sum moves
// with x by at most Σ i·|a_i·b_i|·|x|^(i−1). That is the one error which grows from layer to
// layer, so its terms are measured lane by lane for as long as their common bound would matter.
func (h *horner) sum(out []exact.Ball, a, b coefficients, tail float64, prec uint) {
	var digits [maxTerms]uint8
	var slopes [Lanes]float64
	var perLeft, perRight, slope, before, weight float64 = 0, 0, 0, 0, 1 // before is |x|^(i−1), and weight |x|^i
	rounding, k, least := tail, h.digits, 1.0
	for lane := range h.lanes {
		least = min(least, float64(size(&a.values[0], lane)*size(&b.values[0], lane)))
	}
	for i := range a.values {
		u, v := &a.bounds[i], &b.bounds[i]
		k = digitsFor(k, weight, h.goal)
		digits[i] = uint8(k)
		perLeft += float64(weight * float64(u.perInput*v.size))
		perRight += float64(weight * float64(v.perInput*u.size))
		rounding += float64(weight * (float64(u.rounding*v.size) + float64(v.rounding*u.size) + float64(2*productError(k))))
		times := float64(float64(i) * before)
		if common := float64(times * float64(u.size*v.size)); common <= least/16 {
			slope += common
		} else {
			for lane := range h.lanes {
				left, right := size(&a.values[i], lane)+u.at(h.s.inputs[lane]), size(&b.values[i], lane)+v.at(h.u.inputs[lane])
				slopes[lane] += float64(times * float64(left*right))
			}
		}
		before, weight = weight, float64(weight*h.reach)
	}
	var total [1]fixed
	for i := len(a.values) - 1; i >= 0; i-- {
		limb.LaneDot(&total[0], &a.values[i], &b.values[i], total[:], h.x[:], 0, int(digits[i]), h.lanes)
	}
	for lane := range h.lanes {
		err := rounding + float64(perLeft*h.s.inputs[lane]) + float64(perRight*h.u.inputs[lane]) + float64((slope+slopes[lane])*h.errs[lane])
		toBall(&out[lane], &total[0], lane, int(digits[0]), err, prec)
	}
}
