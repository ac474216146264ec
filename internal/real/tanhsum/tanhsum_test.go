package tanhsum_test

import (
	"math/rand/v2"
	"testing"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/effort"
	"github.com/rkbsverify/rkbsverify/internal/fn"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
	"github.com/rkbsverify/rkbsverify/internal/real/tanhsum"
	"github.com/rkbsverify/rkbsverify/series"
)

var tanh, _ = series.Lookup("tanh")

func point(x float64) *exact.Ball { return new(exact.Ball).SetFloat64(x) }

// around returns a ball of radius 2^−narrow with x at one end.
func around(x *exact.Ball, narrow int64) *exact.Ball {
	r := new(exact.Ball).Ldexp(calc.Int(1), -narrow)
	return new(exact.Ball).AddError(calc.Prec(320).Add(x, r), r)
}

// at returns z as a point with the argument zeta.
func at(z, zeta *exact.Ball) tanhsum.Point {
	value, slope := tanh.ValueSlope(z, 320)
	return tanhsum.Point{Value: &value, Slope: &slope, Zeta: zeta}
}

// The second opinion is package series, in balls. One input at a time is widened, so that its
// radius is nearly all of the error. The series are used again, as they are in a run.
func TestAgainstBalls(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 9))
	var s, u, spread tanhsum.Series
	for trial := range effort.Trials(70) {
		bits, n := uint(40+rng.IntN(270)), 1+rng.IntN(tanhsum.Lanes)
		var z, w, zeta, arg []exact.Ball
		var left, right []tanhsum.Point
		good := int64(bits)
		for lane := range n {
			z, w, zeta = append(z, *point(8*rng.Float64() - 4)), append(w, *point(2*rng.Float64() - 1)), append(zeta, *point(1.9*rng.Float64() - 0.95))
			switch (trial + lane) % 7 {
			case 0: // the poles are nearest, and the tail is as large as it can be
				z[lane], w[lane] = *point(0), *point(0)
			case 1:
				zeta[lane].Ldexp(&zeta[lane], -rng.Int64N(100))
			}
			p, q := at(&z[lane], new(exact.Ball).Set(&zeta[lane])), at(&w[lane], nil)
			if wide := []*exact.Ball{nil, p.Value, p.Slope, p.Zeta, q.Value, nil}[trial%6]; wide != nil {
				*wide, good = *around(wide, 30), 0
			}
			if q.Zeta = p.Zeta; !p.Suits(bits) || !q.Suits(bits) {
				t.Fatalf("z = %v, w = %v and ζ = %v are refused at %d bits", &z[lane], &w[lane], p.Zeta, bits)
			}
			left, right, arg = append(left, p), append(right, q), append(arg, *p.Zeta)
		}
		s.Set(left, bits, true)
		u.Set(right, bits, false)
		spread.Spread(&u, n-1)
		var sum, mixed, byZ, byZeta [tanhsum.Lanes]exact.Ball
		if !s.Sigma(sum[:], &u, arg, 320) || !spread.Sigma(mixed[:], &s, arg, 320) || !s.Partials(byZ[:], byZeta[:], arg, 320) {
			t.Fatalf("trial %d is refused", trial)
		}
		var g exact.Ball
		for _, lane := range []int{n - 1, rng.IntN(n)} {
			z, zeta := &z[lane], &zeta[lane]
			want, _ := tanh.Sigma(z, &w[lane], zeta, bits+100)
			wantMixed, _ := tanh.Sigma(z, &w[n-1], zeta, bits+100)
			wantZ, wantZeta, _ := tanh.SigmaPartials(z, zeta, bits+100)
			// The radius is compared with the first term, since the sum may cancel.
			size := calc.Prec(64).Mul(left[lane].Slope, zeta).Exponent()
			for _, c := range []struct {
				name      string
				got, want *exact.Ball
				radius    int64
			}{{"σ", &sum[lane], &want, size + 12}, {"a spread σ", &mixed[lane], &wantMixed, size + 12}, {"∂σ/∂z", &byZ[lane], &wantZ, 20}, {"∂σ/∂ζ", &byZeta[lane], &wantZeta, 20}} {
				if !c.got.Contains(c.want) || good > 0 && g.Rad(c.got).Exponent() > c.radius-good {
					t.Fatalf("trial %d: %s at z = %v, ζ = %v and %d bits is %v, want %v", trial, c.name, z, zeta, bits, c.got, c.want)
				}
			}
			for l, want := range tanh.Coefficients(z, min(s.Order(), 40), 450) {
				if !s.Coefficient(&g, lane, l, 320).Contains(&want) {
					t.Fatalf("g_%d(%v) is %v, want %v", l, z, &g, &want)
				}
			}
		}
	}
}

// A series that was prepared for a smaller argument is too short, and its tail is the whole error.
func TestTailOfAShortSeries(t *testing.T) {
	var s tanhsum.Series
	var sum, byZ, byZeta [1]exact.Ball
	z, zeta := point(0.125), []exact.Ball{*point(0.75)}
	s.Set([]tanhsum.Point{at(z, point(0x1p-20))}, 100, true)
	if !s.Sigma(sum[:], &s, zeta, 200) || !s.Partials(byZ[:], byZeta[:], zeta, 200) {
		t.Fatal("refused")
	}
	want, _ := tanh.Sigma(z, z, &zeta[0], 200)
	wantZ, wantZeta, _ := tanh.SigmaPartials(z, &zeta[0], 200)
	if !sum[0].Contains(&want) || !byZ[0].Contains(&wantZ) || !byZeta[0].Contains(&wantZeta) || sum[0].Accuracy() < 4 {
		t.Errorf("got %v, %v and %v, want %v, %v and %v", &sum[0], &byZ[0], &byZeta[0], &want, &wantZ, &wantZeta)
	}
	if zeta[0].SetInt64(1); s.Sigma(sum[:], &s, zeta, 200) || sum[0].IsFinite() || s.Partials(byZ[:], byZeta[:], zeta, 200) || byZ[0].IsFinite() {
		t.Errorf("ζ = 1 gives %v and %v", &sum[0], &byZ[0])
	}
}

// One layer's σ is the next one's ζ. A flat neuron beside a steep one must not magnify its radius, and
// either must pass on all of it.
func TestTheRadiusOfTheArgumentKeepsItsShare(t *testing.T) {
	var s tanhsum.Series
	var sums [2]exact.Ball
	z := []*exact.Ball{point(0), point(4)}
	for _, x := range []float64{0.01, 0.3, 0.9} {
		zeta := around(point(x), 60)
		s.Set([]tanhsum.Point{at(z[0], zeta), at(z[1], zeta)}, 120, false)
		s.Sigma(sums[:], &s, []exact.Ball{*zeta, *zeta}, 200)
		for lane, z := range z {
			if want, _ := tanh.Sigma(z, z, point(x), 200); !sums[lane].Contains(&want) || sums[lane].Accuracy() < zeta.Accuracy()-3 {
				t.Errorf("σ at z = %v and ζ = %v is %v, want %v", z, zeta, &sums[lane], &want)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for name, c := range map[string]struct {
		z, zeta *exact.Ball
		bits    uint
	}{
		"saturated":       {point(9), point(0.25), 100},
		"a wide z":        {around(point(0.5), 10), point(0.25), 100},
		"a large ζ":       {point(0.5), point(-1), 100},
		"an unbounded ζ":  {point(0.5), new(exact.Ball).SetUnbounded(), 100},
		"an undefined z":  {new(exact.Ball).SetUndefined(), point(0.25), 100},
		"too many digits": {point(0.5), point(0.25), 400},
	} {
		if at(c.z, c.zeta).Suits(c.bits) {
			t.Errorf("%s is taken", name)
		}
	}
}

func TestTapered(t *testing.T) {
	const order, prec = 90, 400
	for _, x := range []float64{-3.5, -0.3, 0x1p-20, 1.25} {
		z, zeta := point(x), point(0.125)
		want := tanh.Coefficients(z, order, 2*prec)
		for _, at := range []*exact.Ball{z, around(z, 60)} {
			got, taper := tanhsum.Tapered(fn.Tanh.Activation.Long, at, zeta, order, prec)
			for l := range want {
				// Term l of σ is off by about this much.
				term := calc.Prec(64).Mul(new(exact.Ball).Rad(&got[l]), &want[l], calc.Prec(64).PowInt(zeta, int64(l)))
				if !got[l].Contains(&want[l]) || at == z && l > 0 && term.Exponent() > -prec || taper < 4 {
					t.Fatalf("g_%d(%v) is %v with a taper of %v, want %v", l, at, &got[l], taper, &want[l])
				}
			}
		}
	}
}

// A series that is set again without derivatives still has the memory of the old ones.
func TestPartialsDoNotUseAnEarlierPoint(t *testing.T) {
	var s tanhsum.Series
	var byZ, byZeta [1]exact.Ball
	z, zeta := point(1), point(0.25)
	s.Set([]tanhsum.Point{at(point(0.25), zeta)}, 100, true)
	s.Set([]tanhsum.Point{at(z, zeta)}, 100, false)
	s.Partials(byZ[:], byZeta[:], []exact.Ball{*zeta}, 200)
	if wantZ, wantZeta, _ := tanh.SigmaPartials(z, zeta, 200); !byZ[0].Contains(&wantZ) || !byZeta[0].Contains(&wantZeta) {
		t.Errorf("got %v and %v, want %v and %v", &byZ[0], &byZeta[0], &wantZ, &wantZeta)
	}
}
