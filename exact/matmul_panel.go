package exact

import (
	"math"
	"math/bits"
	"slices"

	"github.com/rkbsverify/rkbsverify/internal/limb"
)

// A line describes a row of the left factor or a column of the right one, in
// block fixed point. With u = 2^-DigitBits, each midpoint is
//
//	2^(top+1) · Σ d[i]·u^(i+1),  |d[i]| <= 2^(DigitBits-1).
//
// Digit d[i] is the i-th group of DigitBits bits of |mid|/2^(top+1) < 1/2, read
// as a signed number, plus the bit after the group (Booth's recoding: that bit
// is what the next group lacks for having been read as signed).
type line struct {
	finite  bool
	nonzero int   // how many midpoints are not 0
	digits  int   // d[i] = 0 from here on; one more than are kept, if that is not enough
	top     int64 // every midpoint is below 2^top
	radTop  int64 // every radius is below 2^radTop; noExponent if all are 0
}

// The planes of a panel. Each has one float for every entry.
const (
	midPlane   = iota // bounds on |mid|/2^top
	radPlane          // bounds on rad/2^radTop
	digitPlane        // d[0], followed by the planes of the other digits
)

// A panel holds a few lines, interleaved as the kernels read them.
type panel struct {
	first  int // index of the first line in its matrix
	lines  []line
	width  int // lanes; those without a line hold zeros
	steps  int // the inner dimension
	stride int // from one plane to the next
	digits int // planes of digits
	data   []float64
	words  []uint64 // scratch
}

// digitsFor returns how many digits hold n bits.
func digitsFor(n int64) int { return int((n + limb.DigitBits - 1) / limb.DigitBits) }

// plane returns plane i from the given step on.
func (p *panel) plane(i, step int) []float64 { return p.data[i*p.stride+step*p.width:] }

// pack fills p with the lines in w, at most width of them, keeping at most keep digits.
func (p *panel) pack(w *lineWindow, width, keep int) {
	const skew = 8 // a cache line, so that the planes do not compete for one cache set
	p.first, p.width, p.steps, p.stride = w.first, width, w.source.Len, w.source.Len*width+skew
	p.lines, p.digits = p.lines[:0], 0
	entries := w.all()
	for _, row := range entries {
		l := measureLine(row, keep)
		p.lines, p.digits = append(p.lines, l), max(p.digits, min(l.digits, keep))
	}
	size := (digitPlane + p.digits) * p.stride
	p.data = slices.Grow(p.data[:0], size)[:size]
	clear(p.data)

	const run = 32 // steps of each lane at a time, so that their cache lines are still near for the next
	for step := 0; step < p.steps; step += run {
		for lane, l := range p.lines {
			if l.finite {
				p.packRun(entries[lane][step:min(step+run, p.steps)], l, step*width+lane, min(l.digits, keep))
			}
		}
	}
}

// measureLine finds the scales of a line.
func measureLine(row []Ball, keep int) line {
	l := line{finite: true, top: noExponent, radTop: noExponent}
	low := int64(math.MaxInt64)
	for k := range row {
		x := &row[k]
		if x.form == inline && x.r == 0 && x.n == 1 && x.m[0] != 0 { // a float, the commonest entry
			l.nonzero++
			l.top, low = max(l.top, x.exp), min(low, x.exp-64+int64(bits.TrailingZeros64(x.m[0])))
			continue
		}
		if !x.IsFinite() {
			return line{}
		}
		if xTop, xLow, ok := x.midSpan(); ok {
			l.nonzero++
			l.top, low = max(l.top, xTop), min(low, xLow)
		}
		if r := x.radius(); !r.isZero() {
			l.radTop = max(l.radTop, r.exp)
		}
	}
	if l.nonzero > 0 {
		l.digits = digitsFor(min(l.top+1-low, int64(keep+1)*limb.DigitBits))
	}
	return l
}

// packRun writes part of a finite line to planes that hold zeros, from index at on.
func (p *panel) packRun(row []Ball, l line, at, digits int) {
	// The digits and the bit after them, over a word of zeros.
	size := (digits*limb.DigitBits+64)/64 + 1
	p.words = slices.Grow(p.words[:0], size)[:size]
	w := p.words
	w[0] = 0

	stride := p.stride
	for k := range row {
		x, data := &row[k], p.data[at+k*p.width:]
		if l.radTop != noExponent {
			if r := x.radius(); !r.isZero() {
				data[radPlane*stride] = planeBound(r.man, l.radTop-r.exp)
			}
		}
		var flip int64 // -1 if the midpoint is negative
		switch {
		case x.form == heap:
			m := x.midUpper()
			data[midPlane*stride] = planeBound(m.man, l.top-m.exp)
			flip = int64(x.big.man.Sign()) >> 1
		case x.m[0] == 0:
			continue
		default:
			data[midPlane*stride] = planeBound(limb.Leading(x.m[0]), l.top-x.exp)
			if x.neg {
				flip = -1
			}
			if digits <= 2 { // all in one word
				word := x.m[0] >> uint64(l.top+1-x.exp)
				data[digitPlane*stride] = leadingDigit(word, flip)
				if digits == 2 {
					data[(digitPlane+1)*stride] = leadingDigit(word<<limb.DigitBits, flip)
				}
				continue
			}
		}
		x.fixedWords(w[1:], l.top+1-64*int64(size-1))
		splitDigits(data[digitPlane*stride:], stride, digits, w, flip)
	}
}

// splitDigits writes the digits of the little-endian fraction w to every
// stride-th element of out, two from each word's worth of bits.
func splitDigits(out []float64, stride, digits int, w []uint64, flip int64) {
	for d := 0; d < digits; d += 2 {
		place := uint(d) * limb.DigitBits
		i, s := len(w)-1-int(place/64), place%64
		word := w[i]<<s | w[i-1]>>1>>(63-s)
		out[d*stride] = leadingDigit(word, flip)
		if d+1 < digits {
			out[(d+1)*stride] = leadingDigit(word<<limb.DigitBits, flip)
		}
	}
}

// leadingDigit returns the digit at the top of word, negated if flip is -1.
func leadingDigit(word uint64, flip int64) float64 {
	d := (int64(word)>>(63-limb.DigitBits) + 1) >> 1
	return float64((d ^ flip) - flip)
}

const (
	// maxPlaneGap is the lowest exponent in a plane of bounds, negated, so that
	// no product of two underflows.
	maxPlaneGap = 500

	// minPlaneSum is the least sum of products of bounds in which those raised
	// to 2^-maxPlaneGap cannot matter.
	minPlaneSum = 0x1p-400
)

// planeBound returns a float of 25 bits, so that the product of two is exact.
// It is at least the next float after man, which is in [1/2, 1), times 2^-gap.
func planeBound(man float64, gap int64) float64 {
	const dropped = 1<<28 - 1
	return math.Float64frombits(math.Float64bits(man) | dropped + 1 - uint64(min(gap, maxPlaneGap))<<52)
}
