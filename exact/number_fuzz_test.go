package exact

import (
	"math/big"
	"strings"
	"testing"
)

// FuzzParseNumber requires that a number survives printing, and that math/big reads
// the same value.
func FuzzParseNumber(f *testing.F) {
	for _, seed := range []string{"0.1", "-1/3", "+.5E-3", "0x1.8p-3", "1e400000000000000000", "123456789012345678901234.50", "010/1", "nan"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		n, err := ParseNumber(text)
		if err != nil {
			return
		}
		// Printing moves the point, which can take an exponent at the limit past it.
		again, err := ParseNumber(n.String())
		if err != nil && !strings.Contains(err.Error(), "exponent") || err == nil && again.Cmp(n) != 0 {
			t.Fatalf("printed as %s, which reads as %v (%v)", n, again, err)
		}
		got, ok := n.Rat()
		if !ok || strings.Contains(text, "/") { // math/big reads 010/1 as octal
			return
		}
		if want, ok := new(big.Rat).SetString(text); ok && got.Cmp(want) != 0 {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}
