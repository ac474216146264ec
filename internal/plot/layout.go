package plot

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rkbsverify/rkbsverify/exact"
)

// A Drawing is a figure in pixels, counted from the top left.
type Drawing struct {
	*Figure
	Width, Height            float64
	Left, Right, Top, Bottom float64 // of the frame
	XTicks, YTicks           []Tick
	Traces                   []Trace
}

// A Trace is a series in pixels.
type Trace struct {
	*Series
	Line   string // as SVG's points attribute
	Radius float64
	Marks  []Mark
}

// A Mark is a point in pixels.
type Mark struct {
	X, Y float64
	Note string
}

const (
	width, height = 540, 300
	inset         = 10  // between the frame and the outermost points
	letterWidth   = 6.8 // about that of the labels' font
)

// Draw lays out f. It returns nil if f has no point to show.
func (f *Figure) Draw() *Drawing {
	d := &Drawing{Figure: f, Width: width, Height: height, Right: width - 14, Top: 6, Bottom: height - 26}
	var xs, ys []*exact.Ball
	for _, s := range f.Series {
		s.Points = slices.DeleteFunc(slices.Clone(s.Points), func(p Point) bool { return p.X.IsUndefined() || p.Y.IsUndefined() })
		for i := range s.Points {
			xs, ys = append(xs, &s.Points[i].X), append(ys, &s.Points[i].Y)
		}
		if len(s.Points) > 0 {
			d.Traces = append(d.Traces, Trace{Series: &s, Radius: 3.2})
		}
	}
	if len(xs) == 0 {
		return nil
	}
	x, y := newScale(f.X, xs, 8), newScale(f.Y, ys, 8)
	for _, t := range y.ticks {
		d.Left = max(d.Left, math.Ceil(t.width())+10)
	}
	toX, toY := x.onto(d.Left+inset, d.Right-inset), y.onto(d.Bottom-inset, d.Top+inset)
	for _, t := range y.ticks {
		t.At = toY(t.At)
		d.YTicks = append(d.YTicks, t)
	}
	d.XTicks = spaced(x.ticks, toX)
	for i := range d.Traces {
		t := &d.Traces[i]
		if len(t.Points) > 80 {
			t.Radius = 1.9
		}
		var line strings.Builder
		for _, p := range t.Points {
			m := Mark{toX(x.at(&p.X)), toY(y.at(&p.Y)), p.Note}
			if t.Joined {
				fmt.Fprintf(&line, "%v,%v ", m.X, m.Y)
			}
			if !t.Bare {
				t.Marks = append(t.Marks, m)
			}
		}
		t.Line = line.String()
	}
	return d
}

// onto returns the map from coordinates to tenths of pixels that takes lo to from and hi to to.
func (s scale) onto(from, to float64) func(float64) float64 {
	return func(u float64) float64 {
		return math.Round(10*(from+float64((u-s.lo)/(s.hi-s.lo)*(to-from)))) / 10
	}
}

func (t Tick) width() float64 {
	return float64(letterWidth * float64(utf8.RuneCountInString(t.Text+t.Power)))
}

// spaced returns the ticks of a horizontal axis in pixels, without the labels
// that would run into another or off the drawing.
func spaced(ticks []Tick, toPixels func(float64) float64) []Tick {
	slices.SortStableFunc(ticks, func(a, b Tick) int { return cmp.Compare(a.At, b.At) })
	free := 0.0
	for i := range ticks {
		t := &ticks[i]
		t.At = toPixels(t.At)
		if half := float64(t.width() / 2); t.At-half < free || t.At+half > width {
			t.Text, t.Power = "", ""
		} else if half > 0 {
			free = t.At + half + 2
		}
	}
	return ticks
}
