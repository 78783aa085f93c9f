package svd

import (
	"math"

	"github.com/meander/meander/internal/numeric/dense"
)

// orthonormalize replaces the basis by an orthonormal one, in which each column
// is made from those up to it. A column that adds nothing to them becomes zero.
//
// A pass divides by the Cholesky factor of the Gram matrix, which magnifies
// rounding errors as far as the columns are alike. Passes repeat until that
// growth is within the limit.
func (s *search) orthonormalize(limit float64) {
	const mostPasses, band = 5, 128
	m := s.basis.Cols
	gram := dense.New[float32](m, m)
	for pass := 1; pass <= mostPasses; pass++ {
		dense.Gram(gram, s.basis, s.threads)
		mix, growth := unmix(dense.Convert[float64](gram), pass >= mostPasses-1)
		upper := dense.Convert[float32](mix).T()
		for left := 0; left < m; left += band {
			right := min(left+band, m)
			dense.Mul(s.spare.SliceCols(left, right), s.basis.SliceCols(0, right), upper.Slice(0, right, left, right), s.threads)
		}
		s.basis, s.spare = s.spare, s.basis
		if growth <= limit {
			return
		}
	}
}

// unmix returns the inverse of gram's lower Cholesky factor, which it builds in
// gram: row j mixes the columns into a unit one that is orthogonal to those
// before j. It also returns by how much errors in gram grow.
//
// Where too little of a column is new to be measured, the row leaves that
// remainder for the next pass or, with drop, is zero.
func unmix(gram dense.Matrix[float64], drop bool) (mix dense.Matrix[float64], growth float64) {
	const leastNew = 1e-4 // of a squared length; gram's entries are good to about 1e-6
	m := gram.Rows
	mix = dense.New[float64](m, m)
	squares, inverses := make([]float64, m), make([]float64, m)
	for j := range m {
		factor, row := gram.Row(j)[:j], mix.Row(j)[:j+1]
		squares[j], row[j] = gram.At(j, j), 1
		for k := range factor {
			factor[k] = (factor[k] - dot(factor[:k], gram.Row(k))) * inverses[k]
			addScaled(row, mix.Row(k)[:k+1], -factor[k])
		}
		scale := 0.0
		if rest := squares[j] - dot(factor, factor); rest > leastNew*squares[j] {
			inverses[j] = 1 / math.Sqrt(rest)
			scale = inverses[j]
		} else if squares[j] > 0 && !drop {
			scale, growth = 1/math.Sqrt(leastNew*squares[j]), math.Inf(1)
		}
		spread := 0.0
		for k := range row {
			row[k] *= scale
			spread += float64(row[k] * row[k] * squares[k])
		}
		growth = max(growth, spread)
	}
	return mix, growth
}
