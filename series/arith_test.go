package series_test

import (
	"fmt"
	"testing"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/series"
)

func ExampleSeries_Quo() {
	const prec = 128
	x := series.Variable(exact.NewInt(0), 5)
	for _, c := range x.Sin(prec).Quo(x, prec) { // the common zero is divided out
		fmt.Println(c.Text(10))
	}
	// Output:
	// 1
	// 0
	// -0.1666666667
	// 0
	// 0.008333333333
}

func TestSeriesIdentities(t *testing.T) {
	const prec, order = 200, 12
	x := series.Variable(new(exact.Ball).SetFloat64(0.75), order)
	u := x.Mul(x, prec).Add(x, prec)
	composed := func(name string) series.Series {
		a, err := series.Lookup(name)
		if err != nil {
			t.Fatal(err)
		}
		return series.Series(a.Coefficients(&u[0], order, prec)).Compose(u, prec)
	}
	cube := u.Mul(u, prec).Mul(u, prec)
	for name, sides := range map[string][2]series.Series{
		"tanh":         {u.Tanh(prec), composed("tanh")},
		"atan":         {u.Atan(prec), composed("atan")},
		"sin":          {u.Sin(prec), composed("sin")},
		"double angle": {u.Add(u, prec).Sin(prec).Quo(u.Cos(prec), prec).Sub(u.Sin(prec), prec), u.Sin(prec)},
		"exp of log":   {u.Log(prec).Exp(prec), u},
		"power":        {u.Mul(u, prec).Pow(new(exact.Ball).SetFloat64(1.5), prec), cube},
	} {
		for l := range order + 1 {
			if gap := new(exact.Ball).Sub(&sides[0][l], &sides[1][l], prec); gap.Sign() != 0 || gap.Exponent() > -120 {
				t.Errorf("%s: coefficient %d differs by %v", name, l, gap)
			}
		}
	}
}

func TestSeriesWhereNotAnalytic(t *testing.T) {
	const prec = 64
	x, negative := series.Variable(exact.NewInt(0), 3), series.Variable(exact.NewInt(-1), 3)
	for name, s := range map[string]series.Series{
		"log(0)": x.Log(prec), "log(-1)": negative.Log(prec), "pole": negative.Quo(x, prec),
		"root": x.Pow(new(exact.Ball).SetFloat64(0.5), prec),
	} {
		for l := 1; l <= 3; l++ {
			if s[l].IsFinite() {
				t.Errorf("%s: coefficient %d is %v", name, l, &s[l])
			}
		}
	}
}
