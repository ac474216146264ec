// Package softplus is a small numerical library, here to show how one is tested with
// package golden.
package softplus

import "math"

// Softplus returns log(1 + eˣ). The exponential is taken only of −|x|, so it never
// overflows, and no threshold cuts the tail off.
func Softplus(x float64) float64 {
	return max(x, 0) + math.Log1p(math.Exp(-math.Abs(x)))
}

// Softplus32 is Softplus in float32.
func Softplus32(x float32) float32 { return float32(Softplus(float64(x))) }
