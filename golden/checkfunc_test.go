package golden

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rkbsverify/rkbsverify/exact"
)

// A recorder keeps a failure in place of failing.
type recorder struct {
	*testing.T
	failure string
}

func (r *recorder) Errorf(format string, args ...any) { r.failure += fmt.Sprintf(format, args...) }

func expect[F float32 | float64](t *testing.T, f func(F) F, want Want, failure string) {
	t.Helper()
	r := &recorder{T: t}
	passed := CheckFunc(r, f, want)
	if passed != (failure == "") || passed != (r.failure == "") || !strings.Contains(r.failure, failure) {
		t.Errorf("%+v: passed is %v, with %q; want %q", want, passed, r.failure, failure)
	}
}

func TestCheckFuncWithAnExpression(t *testing.T) {
	third := func(x float32) float32 { return x / 3 }
	expect(t, third, Want{Expression: "x/3", From: -7, To: 7, MaxULP: 0.5}, "")
	expect(t, third, Want{Expression: "x/3", From: 1, To: 7, MaxULP: 0.3}, "max error   0.333333")
	expect(t, math.Sqrt, Want{Expression: "sqrt", MaxULP: 0.5}, "")
	expect(t, func(x float64) float64 { return math.Sqrt(math.Abs(x)) }, Want{Expression: "sqrt", From: -2, To: -1}, "expected nan")
	expect(t, func(x float32) float32 {
		if x < 0.7 || float64(x) < 0.7 || float64(x) > 1.1 {
			return 0
		}
		return x
	}, Want{Expression: "x", From: 0.7, To: 1.1}, "")
	for failure, want := range map[string]Want{
		"set Expression or File": {},
		"leave out":              {Expression: "x", File: "x.json"},
		"tahn":                   {Expression: "tahn"},
		"is empty":               {Expression: "x", From: 2, To: 1},
		"negative":               {Expression: "x", Count: -1},
		"MaxULP":                 {Expression: "x", From: 1, To: 2, MaxULP: -1},
		"absent.json":            {File: "absent.json"},
		`"kind" is "report"`:     {File: "testdata/format1.json"},
		`kind is "series"`:       {File: "../testdata/golden/series.json"},
	} {
		expect(t, third, want, failure)
	}
}

func TestCheckFuncWithAFile(t *testing.T) {
	const path = "../testdata/golden/vectors.json"
	log := func(x float32) float32 { return float32(math.Log(float64(x))) }
	expect(t, log, Want{File: path}, "")
	expect(t, func(x float32) float32 { return log(x) * 1.000001 }, Want{File: path}, "at x")
	expect(t, math.Log, Want{File: path}, "the vectors are float32, but the function is float64")

	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	wrong := filepath.Join(t.TempDir(), "wrong.json")
	if err := os.WriteFile(wrong, []byte(strings.Replace(string(text), "0x1.62e43p-1", "0x1.62e42ep-1", 1)), 0o666); err != nil {
		t.Fatal(err)
	}
	expect(t, log, Want{File: wrong}, "the file itself is wrong (y at x = 2.0")
}

func TestEquateULPs(t *testing.T) {
	for _, c := range []struct {
		a, b  float64
		steps uint64
	}{{1, 1 + 0x1p-51, 2}, {1 - 0x1p-53, 1 + 0x1p-52, 2}, {-5e-324, 1e-323, 3}, {-math.MaxFloat64, math.MaxFloat64, 0xffdffffffffffffe}} {
		if !cmp.Equal(c.a, c.b, EquateULPs(c.steps)) || cmp.Equal(c.b, c.a, EquateULPs(c.steps-1)) {
			t.Errorf("%v and %v are %d steps apart", c.a, c.b, c.steps)
		}
	}
	if a, b := []float32{1}, []float32{1 + 0x1p-22}; !cmp.Equal(a, b, EquateULPs(2)) || cmp.Equal(a, b, EquateULPs(1)) {
		t.Error("float32 values are not compared in their own steps")
	}
	special := []float64{0, math.NaN(), math.Inf(1), math.Inf(-1)}
	for i, a := range special {
		for j, b := range special {
			if cmp.Equal(a, b, EquateULPs(math.MaxUint64)) != (i == j) {
				t.Errorf("%v and %v", a, b)
			}
		}
	}
	if !cmp.Equal(0.0, math.Copysign(0, -1), EquateULPs(0)) {
		t.Error("the zeros differ")
	}
}

func TestEquateEnclosures(t *testing.T) {
	third := exact.Enclosure{Lo: "0.3", Hi: "0.4", Exact: "1/3"}
	for other, want := range map[exact.Enclosure]bool{
		{Lo: "0.3333", Hi: "0.3334"}: true,
		{Lo: "0.3334", Hi: "0.35"}:   false,
		{Lo: "-inf", Hi: "inf"}:      false,
		{Lo: "one", Hi: "two"}:       false,
		{}:                           false,
	} {
		if cmp.Equal(third, other, EquateEnclosures()) != want {
			t.Errorf("1/3 and %v: want %v", other, want)
		}
	}
	ball := func(text string, prec uint) *exact.Ball {
		return new(exact.Ball).SetNumber(exact.MustNumber(text), prec)
	}
	if !cmp.Equal(ball("1/3", 20), ball("1/3", 200), EquateEnclosures()) || cmp.Equal(ball("1/3", 60), ball("0.333333333", 60), EquateEnclosures()) {
		t.Error("balls are not compared by overlap")
	}
}
