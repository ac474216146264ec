package limb

import "math/bits"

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

func laneDotGo(z, a, b *LaneFixed, x, y []LaneFixed, shift, k, lanes int) {
	for lane := range lanes {
		lane &= Lanes - 1
		var digits [LaneDigits + 2]int64
		var high, low, carry uint64 // a signed sum of products of digits
		for c := k + 1; c >= 0; c-- {
			// Each factor with a floor in it is below 2^54 in size.
			if c <= k {
				floors := a[0][lane] * b[c][lane]
				if c > 0 {
					floors += a[c][lane] * b[0][lane]
				}
				low, carry = bits.Add64(low, uint64(floors), 0)
				high += uint64(floors>>63) + carry
			}
			for i := max(1, c-k); i < c && i <= k; i++ {
				h, l := bits.Mul64(uint64(a[i][lane]), uint64(b[c-i][lane]))
				low, carry = bits.Add64(low, l, 0)
				high += h + carry
			}
			if len(x) > 0 {
				h, l := laneColumn(x, y, lane, c, k)
				low, carry = bits.Add64(low, l<<shift, 0)
				high += (h<<shift | l>>63&uint64(shift)) + carry
			}
			if digits[c] = int64(low); c > 0 {
				digits[c] &= LaneDigitMask
				high, low = uint64(int64(high)>>LaneDigitBits), high<<(64-LaneDigitBits)|low>>LaneDigitBits
			}
		}
		for i, digit := range digits[:k+1] {
			z[i][lane] = digit
		}
	}
}

// laneColumn returns the signed sum of the products of digits i and c − i of x[n] and y[len−1−n].
func laneColumn(x, y []LaneFixed, lane, c, k int) (high, low uint64) {
	lane, y = lane&(Lanes-1), y[:len(x)]
	var carry uint64
	for i := max(0, c-k); i <= min(c, k); i++ {
		i, j := i&LaneDigits, (c-i)&LaneDigits
		if i == 0 || j == 0 {
			var floors int64 // 500 products below 2^54
			for n := range x {
				floors += x[n][i][lane] * y[len(y)-1-n][j][lane]
			}
			low, carry = bits.Add64(low, uint64(floors), 0)
			high += uint64(floors>>63) + carry
			continue
		}
		for n := range x {
			h, l := bits.Mul64(uint64(x[n][i][lane]), uint64(y[len(y)-1-n][j][lane]))
			low, carry = bits.Add64(low, l, 0)
			high, _ = bits.Add64(high, h, carry)
		}
	}
	return high, low
}
