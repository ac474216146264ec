package exact

import "testing"

// In use the series are long enough for rounding to hide their tails. Here they are
// cut short, and compared with 4·atan 1 and with logarithms.
func TestErrorTermsOfShortSeriesOfConstants(t *testing.T) {
	var want Ball
	want.Ldexp(want.Atan(NewInt(1), 300), 2)
	for n := int64(2); n <= 4; n++ {
		if got := piFromTerms(n, 300); !got.Contains(&want) || int64(got.Accuracy()) < 47*n-70 {
			t.Errorf("π from %d terms is %v, to %d bits", n, got, got.Accuracy())
		}
	}
	for _, m := range []int64{26, 4801, 8749} {
		want.Log(want.QuoInt(NewInt(m+1), m-1, 300), 300)
		want.Ldexp(want.MulInt(&want, m, 300), -1)
		if got := scaledAtanh(m, 60, 300); !got.Contains(&want) || got.Accuracy() < 58 {
			t.Errorf("%d·atanh(1/%[1]d) is %v, to %d bits", m, got, got.Accuracy())
		}
	}
}
