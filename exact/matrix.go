package exact

import (
	"math"
	"unsafe"
)

// A Matrix is a dense matrix of balls. Data holds its Rows·Cols entries row by row.
type Matrix struct {
	Rows, Cols int
	Data       []Ball
}

// NewMatrix returns a matrix of exact zeros. It panics if a dimension is negative.
func NewMatrix(rows, cols int) *Matrix {
	if rows < 0 || cols < 0 || cols > 0 && rows > math.MaxInt/cols {
		panic("exact: matrix dimensions out of range")
	}
	// A new page that is read before it is written faults twice, and stalls the other threads. So each gets
	// a word here. Storing a whole ball would not do: during a collection that reads its old pointer.
	const perPage = 4096 / unsafe.Sizeof(Ball{})
	data := make([]Ball, rows*cols)
	for i := 0; i < len(data); i += int(perPage) {
		data[i].exp = 0
	}
	return &Matrix{Rows: rows, Cols: cols, Data: data}
}

// At returns the entry in row r and column c, counted from 0. It points into m,
// and panics if there is no such entry.
func (m *Matrix) At(r, c int) *Ball {
	refuseNil(m == nil)
	if uint(c) >= uint(m.Cols) {
		panic("exact: matrix column out of range")
	}
	return &m.Row(r)[c]
}

// Row returns row r, counted from 0. It shares its storage with m, and panics if
// there is no such row.
func (m *Matrix) Row(r int) []Ball {
	refuseNil(m == nil)
	if uint(r) >= uint(m.Rows) {
		panic("exact: matrix row out of range")
	}
	end := (r + 1) * m.Cols
	return m.Data[r*m.Cols : end : end]
}

// Transpose returns the transpose of m as a new matrix.
func (m *Matrix) Transpose() *Matrix {
	refuseNil(m == nil)
	const band = 16 // rows read together, so that reads and writes both stay in cache
	t := NewMatrix(m.Cols, m.Rows)
	for first := 0; first < m.Rows; first += band {
		for c := range m.Cols {
			for r := first; r < min(first+band, m.Rows); r++ {
				t.Data[c*m.Rows+r] = m.Data[r*m.Cols+c]
			}
		}
	}
	return t
}
