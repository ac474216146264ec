//go:build !purego

package limb

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

var hasADX = cpu.X86.HasADX && cpu.X86.HasBMI2 && cpu.X86.HasAVX

func (a *Accumulator) addProducts(xs, ys []Operand, first, step, n int) bool {
	if !hasADX {
		return a.addProductsGo(xs, ys, first, step, n)
	}
	sum, x, y := (*uint64)(unsafe.Pointer(a)), &xs[0].M[0], &ys[first].M[0]
	switch n {
	case 2:
		return addProducts2ADX(sum, x, y, len(xs), step)
	case 3:
		return addProducts3ADX(sum, x, y, len(xs), step)
	case 4:
		return addProducts4ADX(sum, x, y, len(xs), step)
	case 5:
		return addProducts5ADX(sum, x, y, len(xs), step)
	}
	return addProducts6ADX(sum, x, y, len(xs), step)
}
