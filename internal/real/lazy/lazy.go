// Package lazy has matrices of balls that are computed as they are read. A ball is 72 bytes,
// and touching that much new memory costs more than converting, scaling or adding a number
// again. So a matrix that is only multiplied is never stored.
package lazy

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
)

// A Matrix is a matrix whose entries never change. It is safe for concurrent use.
type Matrix struct {
	Rows, Cols int

	// compute sets into to the entries first, first+stride, …, counted row by row.
	compute func(into []exact.Ball, first, stride int)
	once    sync.Once
	stored  atomic.Pointer[exact.Matrix]
}

// Of returns m, which must not change once the result has been read.
func Of(m *exact.Matrix) *Matrix {
	out := &Matrix{Rows: m.Rows, Cols: m.Cols}
	out.once.Do(func() { out.stored.Store(m) })
	return out
}

// Numbers returns the matrix of the numbers in data, which holds them row by row.
func Numbers(rows, cols int, data []exact.Number, prec uint) *Matrix {
	return &Matrix{Rows: rows, Cols: cols, compute: func(into []exact.Ball, first, stride int) {
		for i := range into {
			into[i].SetNumber(data[first+i*stride], prec)
		}
	}}
}

// Scaled returns s·m.
func (m *Matrix) Scaled(s *exact.Ball, prec uint) *Matrix {
	factor := *s
	return m.Changed(func(entry *exact.Ball, _ int) { entry.Mul(entry, &factor, prec) })
}

// Changed returns m with change applied to each entry, which is counted row by row.
func (m *Matrix) Changed(change func(entry *exact.Ball, index int)) *Matrix {
	return &Matrix{Rows: m.Rows, Cols: m.Cols, compute: func(into []exact.Ball, first, stride int) {
		m.read(into, first, stride)
		for i := range into {
			change(&into[i], first+i*stride)
		}
	}}
}

// Plus returns m + n.
func (m *Matrix) Plus(n *Matrix, prec uint) *Matrix {
	const run = 16 // entries of n that are held at a time
	return &Matrix{Rows: m.Rows, Cols: m.Cols, compute: func(into []exact.Ball, first, stride int) {
		m.read(into, first, stride)
		terms := make([]exact.Ball, min(run, len(into)))
		for i := 0; i < len(into); i += run {
			sums := into[i:min(i+run, len(into))]
			n.read(terms[:len(sums)], first+i*stride, stride)
			calc.Prec(prec).AddTo(sums, terms)
		}
	}}
}

// read is compute, but copies the entries if they are stored.
func (m *Matrix) read(into []exact.Ball, first, stride int) {
	stored := m.stored.Load()
	if stored == nil {
		m.compute(into, first, stride)
		return
	}
	for i := range into {
		into[i] = stored.Data[first+i*stride]
	}
}

// Stored returns all entries, and keeps them from then on.
func (m *Matrix) Stored() *exact.Matrix {
	if stored := m.stored.Load(); stored != nil {
		return stored
	}
	return m.store()
}

func (m *Matrix) store() *exact.Matrix {
	m.once.Do(func() {
		all := exact.NewMatrix(m.Rows, m.Cols)
		m.compute(all.Data, 0, 1)
		m.stored.Store(all)
	})
	return m.stored.Load()
}

// Row returns row r of the stored entries.
func (m *Matrix) Row(r int) []exact.Ball { return m.Stored().Row(r) }

// At returns one of the stored entries.
func (m *Matrix) At(r, c int) *exact.Ball { return m.Stored().At(r, c) }

// ReadRow returns row r without storing the matrix. It may use scratch, which it keeps for the next
// call. The caller must not change the result.
func (m *Matrix) ReadRow(scratch *[]exact.Ball, r int) []exact.Ball {
	if stored := m.stored.Load(); stored != nil {
		return stored.Row(r)
	}
	*scratch = slices.Grow((*scratch)[:0], m.Cols)[:m.Cols]
	m.compute(*scratch, r*m.Cols, 1)
	return *scratch
}

// ReadColumn is ReadRow for column c. It always uses scratch.
func (m *Matrix) ReadColumn(scratch *[]exact.Ball, c int) []exact.Ball {
	*scratch = slices.Grow((*scratch)[:0], m.Rows)[:m.Rows]
	m.read(*scratch, c, m.Cols)
	return *scratch
}

// ByRows presents the rows to a product.
func (m *Matrix) ByRows() exact.Lines {
	if stored := m.stored.Load(); stored != nil {
		return stored.ByRows()
	}
	return exact.Lines{Count: m.Rows, Len: m.Cols, Line: func(r int, scratch []exact.Ball) []exact.Ball {
		m.compute(scratch, r*m.Cols, 1)
		return scratch
	}}
}

// Columns presents columns from ≤ c < to of the parts, stacked one above another, to a product.
func Columns(from, to int, parts ...*Matrix) exact.Lines {
	rows := 0
	for _, m := range parts {
		rows += m.Rows
	}
	return exact.Lines{Count: to - from, Len: rows, Line: func(c int, scratch []exact.Ball) []exact.Ball {
		rest := scratch
		for _, m := range parts {
			m.read(rest[:m.Rows], from+c, m.Cols)
			rest = rest[m.Rows:]
		}
		return scratch
	}}
}
