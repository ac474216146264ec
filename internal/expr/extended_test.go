package expr

import (
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/rkbsverify/rkbsverify/internal/value"
)

// Open bounds at a low precision must hold the plain value at a high one, and leave out an exact one.
func TestRandomExtendedValuesHoldPlainOnes(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	compared := 0
	for range 5 * rounds {
		text := randomExpression(r, 1+r.IntN(4))
		x := math.Ldexp(float64(r.IntN(9)-4), []int{0, -1, -3, 4, -70, 9}[r.IntN(6)])
		e := must(Parse(text, "x"))
		got, err := e.Extended(x, 8+r.UintN(80))
		want, wantErr := e.Value([]value.Value{value.FromRat(new(big.Rat).SetFloat64(x))}, 300)
		if err != nil || wantErr != nil {
			if err == nil && errors.Is(wantErr, ErrDomain) && got.isNaN() {
				compared++
			}
			continue
		}
		compared++
		allowed := value.Zero
		if got.Open {
			allowed = value.Positive
		}
		if got.isNaN() || got.isInf() || value.Compare(want, got.Bounds.Lo, 300)&allowed == 0 || value.Compare(got.Bounds.Hi, want, 300)&allowed == 0 ||
			!want.IsZero() && outside(value.Log(value.Abs(want), 300), got.size) {
			t.Errorf("%s at %v is %v; got %v, open %v, size %v", text, x, want.Ball(64), got.Bounds.Enclosure(30), got.Open, got.size.Enclosure(30))
		}
	}
	if compared < 4*rounds {
		t.Errorf("only %d values were compared", compared)
	}
}

// A limit must be what the values far out are close to.
func TestRandomLimitsMatchFarValues(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 10))
	compared := 0
	for range 3 * rounds {
		text, side := randomExpression(r, 1+r.IntN(3)), 2*r.IntN(2)-1
		e := must(Parse(text, "x"))
		limit, err := e.Extended(math.Inf(side), 128)
		far, farErr := e.Extended(float64(side)*1e300, 128)
		near, nearErr := e.Extended(float64(side)*1e30, 128)
		if err != nil || farErr != nil || nearErr != nil || limit.isNaN() {
			continue
		}
		compared++
		var wrong bool
		if limit.isInf() {
			wrong = far.signs()&limit.signs() == 0 || far.add(near.neg(), 128).signs()&limit.signs() == 0
		} else {
			gap := far.add(limit.neg(), 128)
			wrong = below(minusOne, gap.size.Lo, 128) ||
				limit.isFloat && math.Signbit(limit.float) && far.signs()&value.Negative == 0
		}
		if wrong || far.isNaN() {
			t.Errorf("%s at %d·∞: the limit is %v %v, a far value %v %v", text, side, limit.float, limit.Bounds.Enclosure(5), far.float, far.Bounds.Enclosure(5))
		}
	}
	if compared < 2*rounds {
		t.Errorf("only %d limits were compared", compared)
	}
}
