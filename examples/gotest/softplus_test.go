package softplus

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rkbsverify/rkbsverify/golden"
)

func TestAgainstAnExpression(t *testing.T) {
	golden.CheckFunc(t, Softplus, golden.Want{Expression: "softplus", MaxULP: 4})
}

//go:generate go run ../../cmd/verify golden make softplus --type float32 --from 1/8 --to 100 --count 40 --digits 20 -o testdata/softplus32.json

func TestAgainstAFile(t *testing.T) {
	golden.CheckFunc(t, Softplus32, golden.Want{File: "testdata/softplus32.json", MaxULP: 0.501})
}

func TestKnownValues(t *testing.T) {
	got := []float64{Softplus(0), Softplus(20.1)}
	want := []float64{math.Ln2, 0x1.4199999a19c33p+4}
	if diff := cmp.Diff(want, got, golden.EquateULPs(1)); diff != "" {
		t.Error(diff)
	}
}
