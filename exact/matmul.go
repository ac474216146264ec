package exact

import (
	"sync"

	"github.com/rkbsverify/rkbsverify/internal/limb"
)

// Limits of the block product. Outside them every entry is a dot product.
const (
	minBlockInner = 6    // below this, converting an entry back costs more than its terms
	minBlockSide  = 3    // below this, most of a tile is padding
	maxBlockPrec  = 4096 // work grows with the square of the precision
)

const (
	// blockGuardBits is how far the digits reach below the precision. It lets
	// the terms of an entry be about 2^-10 of the largest possible on average
	// before the entry has to be done again as a dot product.
	blockGuardBits = 12

	// bandPanels is how many panels of rows meet a panel of columns while that
	// is in cache.
	bandPanels = 8
)

// MatMul returns the product a·b, computed on one thread. It panics unless a
// has as many columns as b has rows.
//
// The radius of an entry is what the radii in a and b cause, overstated by at
// most a part in a million, plus a few times 2^-prec·Σ|a[i,k]·b[k,j]|. So small
// entries are as accurate as large ones, and a sum of exact zeros is exactly 0.
// A value that is not finite affects only the entries it is a factor of.
func MatMul(a, b *Matrix, prec uint) *Matrix {
	if a.Rows < minBlockSide {
		return (&Factor{columns: b.Transpose(), prec: prec}).Mul(a)
	}
	return NewFactor(b, prec).Mul(a)
}

// A Factor is the right-hand factor of matrix products, prepared once. It is
// safe for concurrent use.
type Factor struct {
	columns *Matrix // the transpose
	prec    uint
	digits  int     // digits kept of each entry
	panels  []panel // the columns; nil if entries are dot products
}

// NewFactor prepares b for products at precision prec. Later changes to b do
// not affect it.
func NewFactor(b *Matrix, prec uint) *Factor {
	f := &Factor{columns: b.Transpose(), prec: prec}
	if b.Rows < minBlockInner || b.Cols < minBlockSide || prec > maxBlockPrec {
		return f
	}
	f.digits = digitsFor(int64(prec) + blockGuardBits)
	f.panels = make([]panel, (b.Cols+limb.TileCols-1)/limb.TileCols)
	for i := range f.panels {
		f.panels[i].pack(f.columns, i*limb.TileCols, limb.TileCols, f.digits)
	}
	return f
}

// workspace is the scratch memory of one product.
type workspace struct {
	band [bandPanels]panel
	tile tile
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// Mul returns a·b, where b is the prepared matrix, as described at [MatMul].
// Each row of the result depends only on that row of a, to the last bit, so
// rows may be shared out among goroutines in any way.
func (f *Factor) Mul(a *Matrix) *Matrix {
	if a.Cols != f.columns.Cols {
		panic("exact: product of matrices whose shapes do not match")
	}
	c := NewMatrix(a.Rows, f.columns.Rows)
	if f.panels == nil {
		for r := range c.Rows {
			for j := range c.Cols {
				c.At(r, j).Dot(a.Row(r), f.columns.Row(j), f.prec)
			}
		}
		return c
	}

	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	for first := 0; first < a.Rows; first += bandPanels * limb.TileRows {
		band := w.band[:min(bandPanels, (a.Rows-first+limb.TileRows-1)/limb.TileRows)]
		for i := range band {
			band[i].pack(a, first+i*limb.TileRows, limb.TileRows, f.digits)
		}
		for j := range f.panels {
			for i := range band {
				f.fill(c, a, &w.tile, &band[i], &f.panels[j])
			}
		}
	}
	return c
}

// fill sets the entries of c = a·b where a panel of rows meets one of columns.
func (f *Factor) fill(c, a *Matrix, t *tile, rows, cols *panel) {
	t.multiply(rows, cols, f.digits)
	for i := range rows.lines {
		r := rows.first + i
		out := c.Row(r)[cols.first:]
		for j := range cols.lines {
			if !t.entry(&out[j], i, j, f.prec) {
				out[j].Dot(a.Row(r), f.columns.Row(cols.first+j), f.prec)
			}
		}
	}
}
