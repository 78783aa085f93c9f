// Package dense multiplies dense matrices.
//
// Each element of a product is one chain of fused multiply-adds, in the order of
// its terms. So it has the same bits whatever the threads, the processor and the
// other rows and columns.
package dense

import "github.com/meander/meander/internal/numeric/vec"

// Float is float32 or float64.
type Float = vec.Float

// Matrix is a view in which element (i, j) is Data[i*RowStep+j*ColStep]. One of
// the steps is 1.
type Matrix[F Float] struct {
	Rows, Cols       int
	RowStep, ColStep int
	Data             []F
}

// New returns a matrix of zeros, held row by row.
func New[F Float](rows, cols int) Matrix[F] { return Of(make([]F, rows*cols), rows, cols) }

// Of views data as a matrix that is held row by row.
func Of[F Float](data []F, rows, cols int) Matrix[F] {
	return Matrix[F]{rows, cols, cols, 1, data[:rows*cols]}
}

// T returns the transpose, without copying.
func (m Matrix[F]) T() Matrix[F] { return Matrix[F]{m.Cols, m.Rows, m.ColStep, m.RowStep, m.Data} }

// Slice returns the rows from top up to bottom and the columns from left up to
// right, without copying.
func (m Matrix[F]) Slice(top, bottom, left, right int) Matrix[F] {
	if top < 0 || bottom < top || m.Rows < bottom || left < 0 || right < left || m.Cols < right {
		panic("dense: slice out of range")
	}
	m.Rows, m.Cols, m.Data = bottom-top, right-left, m.Data[min(top*m.RowStep+left*m.ColStep, len(m.Data)):]
	return m
}

// SliceRows is [Matrix.Slice] with every column.
func (m Matrix[F]) SliceRows(top, bottom int) Matrix[F] { return m.Slice(top, bottom, 0, m.Cols) }

// SliceCols is [Matrix.Slice] with every row.
func (m Matrix[F]) SliceCols(left, right int) Matrix[F] { return m.Slice(0, m.Rows, left, right) }

// Row returns a row of a matrix whose ColStep is 1, without copying.
func (m Matrix[F]) Row(i int) []F { return m.Data[i*m.RowStep:][:m.Cols] }

// At returns an element.
func (m Matrix[F]) At(i, j int) F { return m.Data[i*m.RowStep+j*m.ColStep] }

// Set changes an element.
func (m Matrix[F]) Set(i, j int, x F) { m.Data[i*m.RowStep+j*m.ColStep] = x }

// Copy copies src into dst, which has the same shape and does not overlap it.
func Copy[F Float](dst, src Matrix[F]) {
	switch {
	case dst.Rows != src.Rows || dst.Cols != src.Cols:
		panic("dense: the shapes differ")
	case dst.Rows == 0 || dst.Cols == 0:
	case dst.ColStep != 1:
		Copy(dst.T(), src.T())
	case src.ColStep != 1:
		vec.Transpose(dst.Data, src.Data, src.Cols, src.Rows, dst.RowStep, src.ColStep)
	default:
		for i := range dst.Rows {
			copy(dst.Row(i), src.Row(i))
		}
	}
}

// Convert returns a copy, held row by row, in the precision To.
func Convert[To, From Float](m Matrix[From]) Matrix[To] {
	converted := New[To](m.Rows, m.Cols)
	for i := range m.Rows {
		row := converted.Row(i)
		for j := range row {
			row[j] = To(m.At(i, j))
		}
	}
	return converted
}

// Mirror copies the lower triangle of a square matrix over the upper.
func (m Matrix[F]) Mirror() {
	const band = 16
	for top := 0; top < m.Rows; top += band {
		bottom := min(top+band, m.Rows)
		Copy(m.Slice(0, top, top, bottom), m.Slice(top, bottom, 0, top).T())
		for i := top; i < bottom; i++ {
			for j := top; j < i; j++ {
				m.Set(j, i, m.At(i, j))
			}
		}
	}
}
