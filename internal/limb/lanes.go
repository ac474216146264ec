package limb

// A LaneFixed has this many digits after the point, of this many bits.
const (
	LaneDigits    = 7
	LaneDigitBits = 52
	LaneDigitMask = 1<<LaneDigitBits - 1
)

// A LaneFixed is a number Σ x[i]·2^(−52i) in each lane. x[0] is its floor, from −4 to 3, and the
// other digits are from 0 to LaneDigitMask.
type LaneFixed [1 + LaneDigits][Lanes]int64

// LaneDot sets the first lanes of z to ab + 2^shift·Σ x[n]·y[len−1−n], to k ≥ 1 digits after the
// point. shift is 0 or 1, and there are at most 500 terms. The operands are cut to k digits, the products of digits i and j
// with i + j > k + 1 are left out, and the sum is rounded down.
//
// z may be an operand. Its later digits stay as they are, and its other lanes get any value.
func LaneDot(z, a, b *LaneFixed, x, y []LaneFixed, shift, k, lanes int) {
	if y = y[:len(x)]; !hasWide {
		laneDotGo(z, a, b, x, y, shift, k, lanes)
	} else if len(x) == 0 {
		laneDotWide(z, a, b, nil, nil, 0, 0, k)
	} else {
		laneDotWide(z, a, b, &x[0], &y[len(y)-1], len(x), shift, k)
	}
}
