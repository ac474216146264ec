package check

import (
	"errors"
	"math/big"
	"slices"
	"testing"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
)

func TestVerdicts(t *testing.T) {
	third := func(p *Pass) *exact.Ball { return calc.Prec(p.Prec).Frac(1, 3) }
	plus := func(p *Pass, exp int64) *exact.Ball {
		return calc.Prec(p.Prec).Add(third(p), calc.Prec(p.Prec).PowInt(calc.Int(10), exp))
	}
	zero := func(p *Pass) *exact.Ball { return calc.Prec(p.Prec).Sub(third(p), third(p)) }
	here := At("here")
	for name, c := range map[string]struct {
		run   func(*Pass)
		want  Verdict
		tight bool
	}{
		"equal":              {func(p *Pass) { p.Equal(here, third(p), third(p)) }, Holds, false},
		"last digit":         {func(p *Pass) { p.Equal(here, plus(p, -30), third(p)) }, Fails, false},
		"tiny margin":        {func(p *Pass) { p.Less(here, third(p), plus(p, -500)) }, Holds, false},
		"tiny excess":        {func(p *Pass) { p.Less(here, plus(p, -500), third(p)) }, Fails, false},
		"strict, equal":      {func(p *Pass) { p.Less(here, third(p), third(p)) }, Undecided, false},
		"strict, same point": {func(p *Pass) { p.Less(here, calc.Int(1), calc.Int(1)) }, Fails, false},
		"tight":              {func(p *Pass) { p.LessEq(here, third(p), third(p)) }, Holds, true},
		"bare zero":          {func(p *Pass) { p.Equal(here, zero(p), calc.Int(0)) }, Undecided, false},
		"cancelled terms":    {func(p *Pass) { p.EqualSum(here, zero(p), zero(p), func() *exact.Ball { return third(p) }) }, Holds, false},
		"small, not zero": {func(p *Pass) {
			p.EqualSum(here, calc.Prec(p.Prec).Sub(plus(p, -100), third(p)), calc.Prec(p.Prec).Sub(plus(p, -101), third(p)), func() *exact.Ball { return third(p) })
		}, Fails, false},
		"undefined": {func(p *Pass) { p.LessEq(here, new(exact.Ball).SetUndefined(), third(p)) }, Undecided, false},
		"unbounded": {func(p *Pass) { p.Equal(here, new(exact.Ball).SetUnbounded(), new(exact.Ball).SetUnbounded()) }, Undecided, false},
		"rationals": {func(p *Pass) {
			tiny := new(big.Rat).SetFrac(big.NewInt(1), new(big.Int).Lsh(big.NewInt(7), 5000))
			p.EqualRat(here, big.NewRat(1, 3), tiny.Add(tiny, big.NewRat(1, 3)))
		}, Fails, false},
		"nothing": {func(*Pass) {}, Undecided, false},
	} {
		d := Driver{Digits: 30, MaxBits: 4000, Jobs: 1}
		if r := d.Decide(t.Context(), name, false, func(p *Pass) error { c.run(p); return nil }); r.Verdict != c.want || r.Tight != c.tight {
			t.Errorf("%s: %s, tight %v: %s", name, r.Verdict, r.Tight, r.Detail)
		}
	}
}

func TestValuesGetTheirDigits(t *testing.T) {
	var heard []uint
	d := Driver{Digits: 20, MaxBits: 4000, Meter: Meter{Listen: func(p Progress) { heard = append(heard, p.Bits) }}}
	r := d.Decide(t.Context(), "small", false, func(p *Pass) error {
		c := calc.Prec(p.Prec)
		small := c.Sub(c.Add(c.Frac(1, 3), c.PowInt(calc.Int(10), -30)), c.Frac(1, 3))
		p.Less(At("here"), calc.Int(0), small)
		p.Report(Value{Name: "small", Rows: [][]exact.Ball{{*small}}})
		return nil
	})
	if got := &r.Values[0].Rows[0][0]; r.Verdict != Holds || !got.HasDigits(20) || len(heard) != 2 || heard[1] != r.Bits {
		t.Errorf("%s with %v, after passes at %v bits", r.Verdict, got, heard)
	}
}

func TestARefutationOutlastsAnError(t *testing.T) {
	for right, want := range map[int64]Verdict{1: Undecided, 2: Fails} {
		d := Driver{Digits: 20, MaxBits: 4000}
		if r := d.Decide(t.Context(), "", false, func(p *Pass) error {
			p.Equal(At("here"), calc.Int(1), calc.Int(right))
			return errors.New("too much work")
		}); r.Verdict != want {
			t.Errorf("1 = %d is %s", right, r.Verdict)
		}
	}
}

func TestScreen(t *testing.T) {
	// Each pair of sides is 1/3, and 1/3 plus a margin. The rough ones have 64 bits.
	for name, c := range map[string]struct {
		margins []string
		want    Verdict
		stated  []int
		shown   string
	}{
		"wide":          {[]string{"2", "1e-3", "1"}, Holds, []int{1}, "pair 1"},
		"narrow":        {[]string{"2", "1e-25", "1"}, Holds, []int{1, 2}, "pair 1"},
		"nearly tied":   {[]string{"1.000001e-15", "1", "1e-15", "1.000002e-15"}, Holds, []int{0, 2, 3}, "pair 2"},
		"a small fault": {[]string{"2", "-1e-25", "1"}, Fails, []int{1, 2}, "pair 1"},
		"a large fault": {[]string{"-1", "1"}, Fails, []int{0, 1}, "pair 0"},
	} {
		var stated []int
		d := Driver{Digits: 30, MaxBits: 4000, Jobs: 1}
		r := d.Decide(t.Context(), name, false, func(p *Pass) error {
			var s Screen
			for i, margin := range c.margins {
				sides := func(c calc.Prec) (left, right *exact.Ball) {
					return c.Frac(1, 3), c.Add(c.Frac(1, 3), c.Number(exact.MustNumber(margin)))
				}
				left, right := sides(64)
				s.Less(left, right, func() {
					left, right := sides(calc.Prec(p.Prec))
					p.LessEq(At("pair %d", i), left, right)
					stated = append(stated, i)
				})
			}
			s.Close()
			return nil
		})
		if r.Verdict != c.want || !slices.Equal(stated, c.stated) || r.Witness.Place != c.shown || !r.Witness.Right.HasDigits(30) {
			t.Errorf("%s: %s after stating %v, with %v", name, r.Verdict, stated, r.Witness)
		}
	}
}

// The sides barely overlap, so they are as far apart as their radii allow.
func TestEqualSidesAreWithinTheDigits(t *testing.T) {
	const c = calc.Prec(300)
	for digits := 1; digits < 40; digits++ {
		p, agreed := &Pass{}, 0
		p.Tolerance.PowInt(exact.NewInt(10), -int64(digits), 64)
		for e := p.Tolerance.Exponent() - 10; e < p.Tolerance.Exponent(); e++ {
			r := new(exact.Ball).Ldexp(c.Frac(99, 100), e)
			left, right := new(exact.Ball).AddError(calc.Int(1), r), new(exact.Ball).AddError(c.Add(calc.Int(1), r, r), r)
			if p.bitsToAgree(left, right, nil) == 0 {
				if agreed++; !c.Mul(r, calc.Int(4)).Less(c.Mul(&p.Tolerance, c.Frac(11, 10))) {
					t.Errorf("%v and %v agree to %d digits", left, right, digits)
				}
			}
		}
		if agreed < 7 {
			t.Errorf("only %d radii agree to %d digits", agreed, digits)
		}
	}
}

// The second margin is the smaller, by less than floats can tell.
func TestTheClosestOfNearlyEqualMargins(t *testing.T) {
	d := Driver{Digits: 30, MaxBits: 4000, Jobs: 1}
	r := d.Decide(t.Context(), "closest", false, func(p *Pass) error {
		c := calc.Prec(p.Prec)
		for i, margin := range []string{"2e-20", "1e-20", "3e-20"} {
			p.Less(At("pair %d", i), c.Frac(1, 3), c.Add(c.Frac(1, 3), c.Number(exact.MustNumber(margin))))
		}
		return nil
	})
	if r.Verdict != Holds || r.Witness.Place != "pair 1" {
		t.Errorf("%s, with %v", r.Verdict, r.Witness)
	}
}
