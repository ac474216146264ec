package exact

import "math/bits"

// A termRatio defines the series Σ t_k by t_0 = 1 and t_k = t_(k−1)·x·p/q, with q > 0.
type termRatio func(k int64) (p, q int64)

// tailRule says why the tail of a series is at most twice its first term.
type tailRule bool

const (
	// geometric: once |x·p/q| ≤ ½, it stays so. That holds if |p/q| never
	// grows, and also if |p/q| ≤ 1 and |x| ≤ ½.
	geometric tailRule = false
	// enveloping: the remainder never exceeds the first term left out. The
	// terms must fall below 2^−prec.
	enveloping tailRule = true
)

// sumSeries sets z to Σ t_k, to about prec bits of the largest term, for a finite x.
func (z *Ball) sumSeries(x *Ball, ratio termRatio, rule tailRule, prec uint) *Ball {
	size, term, peak := x.upper(), magPow2(0), int64(0)
	n := int64(1)
	for ; ; n++ {
		p, q := ratio(n)
		step := size.mul(newMag(floatAbove(float64(max(p, -p))/float64(q)), 0))
		term = term.mul(step)
		peak = max(peak, term.exp)
		if term.isZero() || term.exp < peak-int64(prec)-1 && (rule == enveloping || step.exp < 0) {
			break
		}
	}

	// Rectangular splitting: with the powers of x up to m ≈ √n at hand, Horner's
	// rule needs a full product only at every m-th term.
	work := guard(prec, uint(bits.Len64(uint64(n)))+2)
	var stack [9]Ball
	powers := stack[:]
	m := int64(1) << (bits.Len64(uint64(n)) / 2)
	if work <= inlineBits {
		m = min(m, int64(len(stack)-1))
	} else if m >= int64(len(stack)) {
		powers = make([]Ball, m+1)
	}
	powers[0].SetInt64(1)
	powers[1].Round(x, work)
	for i := int64(2); i <= min(m, n-1); i++ {
		powers[i].Mul(&powers[i/2], &powers[i-i/2], work)
	}
	var sum Ball
	for k := n - 1; k > 0; k-- {
		i := k & (m - 1)
		sum.Add(&sum, &powers[i], work)
		p, q := ratio(k)
		if p == -1 {
			q = -q
		} else if p != 1 {
			sum.MulInt(&sum, p, work)
		}
		sum.QuoInt(&sum, q, work)
		if i == 0 {
			sum.Mul(&sum, &powers[m], work)
		}
	}
	// A tail far below the last place is raised, which keeps z inline.
	if !term.isZero() {
		term.exp = max(term.exp, -int64(work)-32)
	}
	return z.AddInt(&sum, 1, work).widen(term.ldexp(1))
}

// seriesSuffices reports whether an argument below 2^exp is so small that a
// plain Taylor series is the best method.
func seriesSuffices(exp int64, prec uint) bool { return -exp > max(40, int64(prec/16)) }
