package floats

import (
	"math"
	"strconv"
	"testing"
)

// FuzzParse requires a value of the type, and the same one as strconv's.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"0.1", "-0", "1/3", "0x1.8p-149", "65519.999999999999999", "1.00000005960464477539062500001", "1e-400", "-Infinity", "nan"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, typ := range []Type{Float64, Float32, Float16, BFloat16} {
			v, err := typ.Parse(text)
			if err != nil || math.IsNaN(v) {
				continue
			}
			if again, err := typ.Parse(Hex(v)); err != nil || Hex(again) != Hex(v) || typ.RoundFloat(v) != v {
				t.Fatalf("%s: %v is not a value of the type (%v)", typ.Name, v, err)
			}
			// strconv loses the point's place in a number of more than 800 digits.
			if typ.Bits < 32 || len(text) > 800 {
				continue
			}
			if want, err := strconv.ParseFloat(text, typ.Bits); err == nil && Hex(want) != Hex(v) {
				t.Fatalf("%s: got %v, want %v", typ.Name, v, want)
			}
		}
	})
}
