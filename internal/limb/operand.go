package limb

import (
	"math"
	"math/bits"
	"unsafe"
)

// An Operand is (±0.M ± Rad)·2^Exp. It has the layout of exact.Ball, and the
// kernels in assembly rely on the offsets of its fields.
type Operand struct {
	M    [5]uint64 // most significant limb first; its top bit is set unless all are 0
	Exp  int64     // at most 2^60 in magnitude
	Rad  float64   // 0 or in [2^-500, 2^400]
	Neg  bool
	N    uint8 // M[N:] is zero
	Form uint8 // the other fields count only if this is 0
	_    unsafe.Pointer
}

// Leading returns the first 53 bits of the fraction whose top limb is m >= 2^63.
// That is too small by less than a factor of 1 + 2^-52.
func Leading(m uint64) float64 { return math.Float64frombits(1021<<52 + m>>11) }

// Pow2 returns 2^e for -1022 <= e <= 1023.
func Pow2[E int | int64](e E) float64 { return math.Float64frombits(uint64(e+1023) << 52) }

// RadiusAbove returns a bound on the radius of an x below 1. It is exact unless x is below 2^-500.
func (x *Operand) RadiusAbove() float64 { return float64(x.Rad * Pow2(max(x.Exp, -500))) }

// SetFixed sets a z that is still 0 to x·2^e ± rad, for 2^-64 <= x < 1, |e| < 64 and rad in
// [2^-400, 2]. It keeps the whole limbs that prec <= 320 bits need. rad may have lost four roundings:
// with the two here that is a factor of (1-2^-53)^6, for which 1+2^-50 makes up.
func (z *Operand) SetFixed(x *Fixed, e int64, rad float64, prec uint) {
	n, s := limbsFor(int(prec)), uint(bits.LeadingZeros64(x[fixedLimbs-1]))&63
	for i := range n {
		z.M[i] = x[fixedLimbs-1-i]<<s | x[fixedLimbs-2-i]>>1>>(63-s)
	}
	z.Exp, z.N = e-int64(s), uint8(n)
	z.Rad = (float64(rad*Pow2(-z.Exp)) + Pow2(-64*int64(n))) * (1 + 0x1p-50)
}
