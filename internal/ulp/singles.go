package ulp

import (
	"context"
	"math"
)

// A single is a result of Kernel.Single. If there is none, err is infinite.
type single struct{ v, err float64 }

// scoreSingles scores a block of a short type. It settles nearly every row from
// Kernel.Single alone, and leaves the rest to row.
func (s *scorer) scoreSingles(ctx context.Context, b *block) error {
	kernel, singles := s.kernel, s.singles[:len(b.x)]
	for i, x := range b.x {
		v, err, ok := kernel.Single(x)
		if !ok {
			v, err = 0, math.Inf(1)
		}
		singles[i] = single{v, err}
	}
	for i := 0; i < len(singles); {
		if i = s.scoreQuiet(ctx, b, i); i == len(singles) {
			break
		}
		var err error
		if i, err = s.scoreLoud(ctx, b, i); err != nil {
			return err
		}
	}
	return nil
}

// A grid finds the ulp of a value from its float64 exponent field.
type grid struct{ least, inverse int64 }

func (s *scorer) grid() grid { return grid{int64(s.t.MinExp + 1023), int64(2045 + s.t.Precision)} }

// field returns the exponent field of v, or that of the least normal number if v is below it.
func (g grid) field(v float64) int64 { return max(int64(math.Float64bits(v))>>52, g.least) }

// bound returns an upper bound on the error of y. It divides by the ulp at the low end
// of |f(x)|. The 8 makes a factor 1 + 2^−49, which covers the three roundings.
func (g grid) bound(y float64, f single) float64 {
	perULP := math.Float64frombits(uint64(g.inverse-g.field(math.Abs(f.v)-f.err))<<52 | 8)
	return float64((math.Abs(y-f.v) + f.err) * perULP)
}

// signed reports whether f(x) is proved to have the sign of y.
func signed(y float64, f single) bool {
	return int64(math.Float64bits(y)^math.Float64bits(f.v)|math.Float64bits(math.Abs(f.v)-f.err)) >= 0
}

// quiet returns the bound below which a row needs no more thought: y is the
// nearest float, within the limit, and in the histogram's first bin above 0.
func (s *scorer) quiet() float64 { return min(Resolution, s.pass) }

// scoreQuiet tallies the run of quiet rows in one binade that starts at from, and
// returns its end. Most floats are tiny or huge, so most rows are in long runs.
func (s *scorer) scoreQuiet(ctx context.Context, b *block, from int) int {
	n, at, most := s.grid().run(b.x[from:], b.y[from:], s.singles[from:], s.quiet())
	if n == 0 {
		return from
	}
	at += from
	s.binades[math.Float64bits(b.x[at])>>52].Add(Binade{Scored: int64(n), MaxULP: Float(most), X: Float(b.x[at]), Row: b.index(at)})
	s.bins[1] += int64(n)
	for i := from; i < from+n && most > s.floor; i++ {
		if hi := s.grid().bound(b.y[i], s.singles[i]); hi > s.floor {
			s.contend(ctx, b.index(i), b.x[i], b.y[i], span{hi: size(hi)})
		}
	}
	return from + n
}

// run returns the length of the quiet run, and the first of its greatest bounds.
func (g grid) run(xs, ys []float64, singles []single, quiet float64) (n, at int, most float64) {
	ys, singles = ys[:len(xs)], singles[:len(xs)]
	top := math.Float64bits(xs[0]) >> 52
	for i, f := range singles {
		hi := g.bound(ys[i], f)
		if !(hi < quiet) || !signed(ys[i], f) || math.Float64bits(xs[i])>>52 != top {
			return i, at, most
		}
		if hi > most {
			at, most = i, hi
		}
	}
	return len(xs), at, most
}

// scoreLoud tallies the rows from i up to the next quiet one, and returns its place.
func (s *scorer) scoreLoud(ctx context.Context, b *block, i int) (int, error) {
	g, top, quiet := s.grid(), s.t.Max(), s.quiet()
	for ; i < len(b.x); i++ {
		x, y, f := b.x[i], b.y[i], s.singles[i]
		a := math.Abs(f.v)
		if !finite(y) {
			if a-f.err > 2*top && y*f.v > 0 || y != y && s.isNaN(ctx, x) {
				s.Special++
				continue
			}
		} else if hi := g.bound(y, f); hi < quiet && signed(y, f) {
			break
		} else if a+f.err < top && (y != 0 || signed(y, f)) {
			// If both ends of |f(x)| have one ulp, the error is above lo: hi counts err
			// once, and is less than 2^−48 too large. An error below 1/2 is that of the
			// nearest float, and one above is not.
			field := g.field(a - f.err)
			spread := float64(f.err * math.Float64frombits(uint64(g.inverse-field+1)<<52))
			lo := float64(hi*(1-0x1p-47)) - spread
			misrounded, over := hi >= 0.5, hi > s.pass
			if spread < Resolution/2 && (lo > 0.5 || !misrounded) && (lo > s.pass || !over) && (g.field(a+f.err) == field || !misrounded && !over) {
				binade := &s.binades[math.Float64bits(x)>>52]
				if Float(hi) > binade.MaxULP || binade.Scored == 0 {
					binade.MaxULP, binade.X, binade.Row = Float(hi), Float(x), b.index(i)
				}
				binade.Scored++
				binade.Misrounded += count(misrounded)
				s.OverLimit += count(over)
				s.bins[binOf(hi)]++
				if hi > s.floor {
					s.contend(ctx, b.index(i), x, y, span{hi: size(hi)})
				}
				continue
			}
		}
		if err := s.row(ctx, b.index(i), x, y); err != nil {
			return i, err
		}
	}
	return i, nil
}

// isNaN reports whether x is proved to be outside the domain.
func (s *scorer) isNaN(ctx context.Context, x float64) bool {
	want, err := s.f.Round(ctx, x, s.t)
	return want != want && err == nil
}
