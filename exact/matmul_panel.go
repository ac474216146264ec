package exact

import (
	"math"
	"math/bits"
	"slices"
	"unsafe"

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
	floats  bool  // every entry is known to be exact, in at most one limb
	nonzero int   // how many midpoints are not 0
	digits  int   // d[i] = 0 from here on; one more than are kept, if that is not enough
	top     int64 // every midpoint is below 2^top
	radTop  int64 // every radius is below 2^radTop; noExponent if all are 0

	usual bool    // a midpoint is not 0, and the radii are 0 or radTop is in [top-400, top]
	ratio float64 // in a usual line, 2^(radTop-top) or 0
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
	paired bool
	pairs  []limb.PairSums
	words  []uint64 // scratch
}

// digitsFor returns how many digits hold n bits.
func digitsFor(n int64) int { return int((n + limb.DigitBits - 1) / limb.DigitBits) }

// plane returns plane i from the given step on.
func (p *panel) plane(i, step int) []float64 { return p.data[i*p.stride+step*p.width:] }

// pack fills p with the lines in w, at most width of them, keeping at most keep digits,
// in pairs if paired.
func (p *panel) pack(w *lineWindow, width, keep int, paired bool) {
	const skew = limb.Lanes // a cache line, so that the planes do not compete for one cache set
	p.first, p.width, p.steps, p.stride = w.first, width, w.source.Len, w.source.Len*width+skew
	p.paired = paired
	if entries := w.all(); !p.packBundle(entries, keep) {
		p.packLines(entries, keep)
	}
	if paired {
		p.pair(keep)
	}
}

// reserve makes room for the planes that the lines need.
func (p *panel) reserve(keep int) {
	p.digits = 0
	for i := range p.lines {
		p.digits = max(p.digits, min(p.lines[i].digits, keep))
	}
	if p.paired {
		p.digits = min(p.digits+p.digits%2, keep)
	}
	size := (digitPlane + p.digits) * p.stride
	p.data = slices.Grow(p.data[:0], size)[:size]
}

// packBundle is packLines in vector registers. It reports false if those cannot do it.
func (p *panel) packBundle(entries [][]Ball, keep int) bool {
	var b limb.Bundle
	for _, row := range entries {
		b.Add(unsafe.Slice((*limb.Operand)(unsafe.Pointer(&row[0])), p.steps))
	}
	if keep > limb.PackDigits || !b.Measure() {
		return false
	}
	p.lines = p.lines[:0]
	for i := range entries {
		l := line{finite: true, nonzero: int(b.Nonzero[i]), top: max(b.Top[i], noExponent), radTop: max(b.RadTop[i], noExponent)}
		p.lines = append(p.lines, l.reaching(b.Low[i], keep))
	}
	p.reserve(keep)
	b.Pack(p.data, p.stride, p.width, p.digits)
	return true
}

// packLines measures the lines and fills the planes.
func (p *panel) packLines(entries [][]Ball, keep int) {
	p.lines = p.lines[:0]
	for _, row := range entries {
		p.lines = append(p.lines, measureLine(row, keep))
	}
	p.reserve(keep)
	clear(p.data)

	const run = 32 // steps of each lane at a time, so that their cache lines are still near for the next
	for step := 0; step < p.steps; step += run {
		for lane := range p.lines {
			l, part := &p.lines[lane], entries[lane][step:min(step+run, p.steps)]
			switch digits := min(l.digits, keep); {
			case l.floats && (digits == 1 || digits == 2):
				p.packFloats(part, l, step*p.width+lane, digits)
			case l.finite:
				p.packRun(part, l, step*p.width+lane, digits)
			}
		}
	}
}

// measureLine finds the scales of a line.
func measureLine(row []Ball, keep int) line {
	nonzero, top, low := 0, int64(noExponent), int64(math.MaxInt64)
	k := 0
	for ; k < len(row) && row[k].form == inline && row[k].r == 0 && row[k].n <= 1; k++ {
		if x := &row[k]; x.m[0] != 0 {
			nonzero++
			top, low = max(top, x.exp), min(low, x.exp-64+int64(bits.TrailingZeros64(x.m[0])))
		}
	}
	l := line{finite: true, floats: k == len(row), nonzero: nonzero, top: top, radTop: noExponent}
	for ; k < len(row); k++ {
		x := &row[k]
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
	return l.reaching(low, keep)
}

// reaching completes l, whose midpoints are multiples of 2^low.
func (l line) reaching(low int64, keep int) line {
	if l.nonzero > 0 {
		l.digits = digitsFor(min(l.top+1-low, int64(keep+1)*limb.DigitBits))
		if gap := l.top - l.radTop; l.radTop == noExponent {
			l.usual = true
		} else if 0 <= gap && gap <= 400 {
			l.usual, l.ratio = true, pow2(-gap)
		}
	}
	return l
}

// packFloats is packRun for a line of exact entries of one limb, with one or two digits.
func (p *panel) packFloats(row []Ball, l *line, at, digits int) {
	mid, first, last := p.plane(midPlane, 0), p.plane(digitPlane, 0), p.plane(digitPlane+digits-1, 0)
	top, width := l.top, p.width
	for k := range row {
		if x := &row[k]; x.m[0] != 0 {
			gap, flip := top-x.exp, x.flip()
			word := x.m[0] >> uint64(gap+1)
			mid[at] = planeBound(limb.Leading(x.m[0]), gap)
			last[at] = leadingDigit(word<<limb.DigitBits, flip) // overwritten if there is one digit
			first[at] = leadingDigit(word, flip)
		}
		at += width
	}
}

// packRun writes part of a finite line to planes that hold zeros, from index at on.
func (p *panel) packRun(row []Ball, l *line, at, digits int) {
	// Whole groups of digits, and a word for the bit after them.
	size := (digits+limb.GroupDigits-1)/limb.GroupDigits*limb.GroupWords + 1
	p.words = slices.Grow(p.words[:0], size)[:size]
	w, stride := p.words, p.stride
	for k := range row {
		x, data := &row[k], p.data[at+k*p.width:]
		if r := x.radius(); !r.isZero() {
			data[radPlane*stride] = planeBound(r.man, l.radTop-r.exp)
		}
		flip := x.flip()
		switch {
		case x.form == heap:
			m := x.midUpper()
			data[midPlane*stride] = planeBound(m.man, l.top-m.exp)
			x.fixedWords(w, l.top+1-64*int64(size))
		case x.m[0] == 0:
			continue
		default:
			data[midPlane*stride] = planeBound(limb.Leading(x.m[0]), l.top-x.exp)
			x.shiftFraction(w, uint64(l.top+1-x.exp))
		}
		splitDigits(data[digitPlane*stride:], stride, digits, w, flip)
	}
}

// flip returns -1 if x has a negative midpoint, and otherwise 0.
func (x *Ball) flip() (flip int64) {
	if x.neg {
		flip = 1
	}
	return -flip
}

// shiftFraction sets the little-endian fraction w to 0.m/2^shift, rounded down. It is
// fixedWords without the test for lost bits, which packing has no use or time for.
func (x *Ball) shiftFraction(w []uint64, shift uint64) {
	var above uint64
	k, s := -(shift / 64), shift%64 // k wraps around to 0 at the word where m begins
	for i := len(w) - 1; i >= 0; i, k = i-1, k+1 {
		var word uint64
		if k < inlineLimbs {
			word = x.m[k]
		}
		w[i], above = word>>s|above<<1<<(63-s), word
	}
}

// splitDigits writes the digits of the little-endian fraction w to every
// stride-th element of out. It has the places of a group's digits written out.
func splitDigits(out []float64, stride, digits int, w []uint64, flip int64) {
	for at := 0; digits > 0; digits, w = digits-limb.GroupDigits, w[:len(w)-limb.GroupWords] {
		v := w[len(w)-4:][:4]
		a, b, c, next := v[3], v[2], v[1], v[0]
		group := [limb.GroupDigits]uint64{a, a << 24, a<<48 | b>>16, b << 8, b << 32, b<<56 | c>>8, c << 16, c<<40 | next>>24}
		for _, word := range group[:min(digits, limb.GroupDigits)] {
			out[at] = leadingDigit(word, flip)
			at += stride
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
