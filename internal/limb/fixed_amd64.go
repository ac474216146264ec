//go:build !purego

package limb

import "unsafe"

func fixedMulAdd(z, x, y, c *Fixed, n int) {
	if hasADX {
		mulAddADX(&z[0], &x[0], &y[0], &c[0], n)
	} else {
		fixedMulAddGo(z, x, y, c, n)
	}
}

func fixedCompound(z, x, y *Fixed, n int) {
	if hasADX {
		compoundADX(&z[0], &x[0], &y[0], n)
	} else {
		fixedCompoundGo(z, x, y, n)
	}
}

func fixedHorner(z, u *Fixed, c []Fixed, step, n, w, gain int) {
	if hasADX {
		hornerADX(&z[0], &u[0], &c[n*step][0], step*int(unsafe.Sizeof(*z)), n+1, w-gain*n, gain)
	} else {
		fixedHornerGo(z, u, c, step, n, w, gain)
	}
}
