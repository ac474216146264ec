package exact

import (
	"sync"
	"sync/atomic"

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
	refuseNil(a == nil || b == nil)
	if a.Rows < minBlockSide {
		return newDotFactor(b.byColumns(), prec).Mul(a)
	}
	return FactorOf(b.byColumns(), prec).Mul(a)
}

// A Factor is the right-hand factor of matrix products, prepared once, by the
// first products that use it. It is safe for concurrent use.
type Factor struct {
	columns Lines
	prec    uint

	// In a block product:
	digits   int            // digits kept of each entry
	paired   bool           // whether they are multiplied in pairs
	panels   []panel        // the columns
	claimed  atomic.Int64   // the first panel that nobody has begun to pack
	unpacked sync.WaitGroup // counts the panels that are not ready

	// Otherwise every entry is a dot product with one of these columns.
	whole func() [][]Ball
}

// NewFactor prepares b for products at precision prec. Later changes to b do
// not affect it.
func NewFactor(b *Matrix, prec uint) *Factor {
	refuseNil(b == nil)
	return FactorOf(b.Transpose().ByRows(), prec)
}

// FactorOf is [NewFactor] for the matrix with these columns. It keeps no copy of
// them, so they must not change while it is in use.
func FactorOf(columns Lines, prec uint) *Factor {
	columns.refuseBlank()
	if columns.Len < minBlockInner || columns.Count < minBlockSide || prec > maxBlockPrec {
		return newDotFactor(columns, prec)
	}
	f := &Factor{columns: columns, prec: prec, digits: digitsFor(int64(prec) + blockGuardBits)}
	f.paired = pairsSuit(columns.Len, f.digits)
	f.panels = make([]panel, (columns.Count+limb.TileCols-1)/limb.TileCols)
	f.unpacked.Add(len(f.panels))
	return f
}

func newDotFactor(columns Lines, prec uint) *Factor {
	return &Factor{columns: columns, prec: prec, whole: sync.OnceValue(func() [][]Ball {
		var w lineWindow
		w.open(columns, 0, columns.Count)
		return w.all()
	})}
}

// prepare packs the panels. Goroutines that arrive together share the work.
func (f *Factor) prepare(w *lineWindow) {
	for {
		i := int(f.claimed.Add(1)) - 1
		if i >= len(f.panels) {
			break
		}
		w.open(f.columns, i*limb.TileCols, limb.TileCols)
		f.panels[i].pack(w, limb.TileCols, f.digits, f.paired)
		f.unpacked.Done()
	}
	f.unpacked.Wait()
}

// workspace is the scratch memory of one product.
type workspace struct {
	band  [bandPanels]panel
	tiles [bandPanels]tile

	// The lines of the band and of the panel in hand, for entries that are done again
	// as dot products. All packing reads through panelLines, which then stays in cache.
	bandLines, panelLines lineWindow
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// Mul returns a·b, where b is the prepared matrix, as described at [MatMul].
// Each row of the result depends only on that row of a, to the last bit, so
// rows may be shared out among goroutines in any way.
func (f *Factor) Mul(a *Matrix) *Matrix {
	refuseNil(f == nil || a == nil)
	c := NewMatrix(a.Rows, f.columns.Count)
	f.AddProduct(c, a.ByRows())
	return c
}

// AddProduct adds a·b to c, where a is given by its rows and shares no entry with c.
// The product is that of [Factor.Mul], and the sum is rounded like [Ball.Add].
func (f *Factor) AddProduct(c *Matrix, a Lines) {
	refuseNil(f == nil || c == nil)
	a.refuseBlank()
	if a.Len != f.columns.Len || c.Rows != a.Count || c.Cols != f.columns.Count {
		panic("exact: product of matrices whose shapes do not match")
	}
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	if f.whole != nil {
		var term Ball
		for r := range c.Rows {
			w.bandLines.open(a, r, 1)
			for j, column := range f.whole() {
				z := c.At(r, j)
				z.Add(term.Dot(w.bandLines.line(r), column, f.prec), z, f.prec)
			}
		}
		return
	}

	f.prepare(&w.panelLines)
	for first := 0; first < a.Count; first += bandPanels * limb.TileRows {
		band := w.band[:min(bandPanels, (a.Count-first+limb.TileRows-1)/limb.TileRows)]
		for i := range band {
			w.panelLines.open(a, first+i*limb.TileRows, limb.TileRows)
			band[i].pack(&w.panelLines, limb.TileRows, f.digits, f.paired)
		}
		w.bandLines.open(a, first, len(band)*limb.TileRows)
		for j := range f.panels {
			w.panelLines.open(f.columns, f.panels[j].first, limb.TileCols)
			multiplyTiles(w.tiles[:len(band)], band, &f.panels[j], f.digits)
			for i := range band {
				f.addTile(c, w, &w.tiles[i])
			}
		}
	}
}

// addTile adds the entries of the product where a panel of rows meets one of columns.
func (f *Factor) addTile(c *Matrix, w *workspace, t *tile) {
	rows, cols := t.rows, t.cols
	var term Ball
	for i := range rows.lines {
		r := rows.first + i
		out := c.Row(r)[cols.first:]
		for j := range cols.lines {
			z := &term
			if out[j].IsZero() {
				z = &out[j]
			}
			if !t.usualEntry(z, &rows.lines[i], &cols.lines[j], i*limb.TileCols+j, f.prec) && !t.entry(z, i, j, f.prec) {
				z.Dot(w.bandLines.line(r), w.panelLines.line(cols.first+j), f.prec)
			}
			if z == &term {
				out[j].Add(z, &out[j], f.prec)
			}
		}
	}
}
