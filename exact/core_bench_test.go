package exact

import (
	"fmt"
	"testing"
)

func BenchmarkArithmetic(b *testing.B) {
	for _, prec := range []uint{128, 256, 1024, 4096} {
		x, y := new(Ball).Sqrt(NewInt(2), prec), new(Ball).Sqrt(NewInt(7), prec)
		for _, op := range []struct {
			name string
			run  func(z, x, y *Ball, prec uint) *Ball
		}{{"Add", (*Ball).Add}, {"Sub", (*Ball).Sub}, {"Mul", (*Ball).Mul}, {"Quo", (*Ball).Quo}} {
			b.Run(fmt.Sprint(op.name, "/", prec), func(b *testing.B) {
				var z Ball
				for b.Loop() {
					op.run(&z, x, y, prec)
				}
			})
		}
	}
}
