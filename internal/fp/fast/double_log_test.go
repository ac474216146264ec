package fast

import (
	"testing"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
)

func TestWideLn2(t *testing.T) {
	want := wideOf(new(exact.Ball).Log(calc.Int(2), uint(wideMath)))
	if wideLn2 != want {
		t.Errorf("ln 2 is %x, want %x", wideLn2, want)
	}
}
