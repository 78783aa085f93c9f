// Package svd finds the top singular vectors of a sparse matrix, with the same
// bits whatever the threads and the processor.
//
// It is subspace iteration with Chebyshev filters (Zhou, Saad, Tiago and
// Chelikowsky 2006) on the Gram matrix of the shorter side. Unlike Lanczos's
// method it finds every copy of a repeated value, and its work is all in
// products with many vectors at once.
package svd

import (
	"context"
	"math"

	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/numeric/dense"
	"github.com/meander/meander/internal/numeric/rng"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/numeric/vec"
)

// Matrix is RowScale·A·ColumnScale, where A holds zeros and ones, and the scales
// are diagonal and positive.
type Matrix struct {
	Rows, Columns         sparse.CSR
	RowScale, ColumnScale []float32
}

// negligible is the share of the first eigenvalue below which float32 cannot tell one from zero.
const negligible = 1e-6

// basisSize returns how many vectors are iterated. The extra ones speed up the
// last of those wanted.
func basisSize(rank, n int) int {
	return min((rank*4/3+63)&^63, padded(n))
}

// goal returns the gain that a basis of that size is iterated to.
func goal(a sparse.CSR, size int) float64 {
	const cheap = 1 << 27 // edges × vectors; a product then takes about 10 ms
	if len(a.Edge)*size < cheap {
		return fineGain
	}
	return roughGain
}

func padded(n int) int { return (n + vec.LaneCount - 1) &^ (vec.LaneCount - 1) }

// Estimate returns the bytes at the peak and the nanoseconds of one core that [Top] takes.
func Estimate(rows, columns sparse.CSR, rank int) (memory int64, cost float64) {
	const rounds, degrees = 6, 22
	short, long := min(rows.Len(), columns.Len()), max(rows.Len(), columns.Len())
	size := basisSize(rank, short)
	n, m := float64(short), float64(size)
	products := 2 * degrees * m / vec.LaneCount * sparse.Gram{Rows: rows, Columns: columns}.Cost()
	memory = int64(8*short*size + 4*columns.Len()*min(rank, size) + 64*size*size + 512*long)
	return memory, products + rounds*(dense.Cost(2.5*n*m*m)+m*m*m)
}

// Top returns, as columns, the right singular vectors of the rank greatest
// singular values, and those values, descending. There are fewer where a has no more.
func Top(ctx context.Context, a Matrix, rank, threads int, progress func(float64)) (v dense.Matrix[float32], values []float32, err error) {
	flipped := a.Rows.Len() < a.Columns.Len()
	if flipped {
		a = Matrix{a.Columns, a.Rows, a.ColumnScale, a.RowScale}
	}
	s := newSearch(a, rank, threads)
	rank = min(rank, a.Columns.Len())
	if err := s.converge(ctx, rank, progress); err != nil {
		return v, nil, err
	}
	projected, err := s.project(ctx)
	if err != nil {
		return v, nil, err
	}
	squares, mix := eigen(projected, rank)
	for _, square := range squares[:rank] {
		if square > negligible*squares[0] {
			values = append(values, float32(math.Sqrt(square)))
		}
	}
	if flipped {
		v, err = s.leftVectors(ctx, mix, values)
		return v, values, err
	}
	v = dense.Of(s.spare.Data, s.basis.Rows, len(values))
	dense.Mul(v, s.basis, dense.Convert[float32](mix.SliceRows(0, len(values))).T(), threads)
	return v, values, nil
}

// converge leaves an orthonormal basis that spans the top rank vectors.
func (s *search) converge(ctx context.Context, rank int, progress func(float64)) error {
	// The limits of orthonormalize: enough to estimate values, and to be the answer.
	const rough, exact = 1e3, 10
	if s.basis.Cols >= s.basis.Rows {
		for i := range s.basis.Rows {
			s.basis.Set(i, i, 1)
		}
		return nil
	}
	random := rng.New("svd", 0)
	for at := range s.basis.Data {
		s.basis.Data[at] = float32(int32(random.Uint64()>>32)) * 0x1p-31
	}
	if err := s.multiply(ctx); err != nil {
		return err
	}
	s.basis, s.spare = s.spare, s.basis
	for plan := (schedule{rank: rank, goal: goal(s.gram.Rows, s.basis.Cols)}); ; {
		s.orthonormalize(rough)
		projected, err := s.project(ctx)
		if err != nil {
			return err
		}
		values, _ := eigen(projected, 0)
		f, last, done := plan.next(values)
		progress(0.1 + 0.8*done)
		if err := s.apply(ctx, f); err != nil {
			return err
		}
		if last {
			s.orthonormalize(exact)
			return nil
		}
	}
}

// leftVectors returns a·v/σ for each mix v of the basis that has a value σ.
func (s *search) leftVectors(ctx context.Context, mix dense.Matrix[float64], values []float32) (dense.Matrix[float32], error) {
	rank, rows := len(values), s.gram.Rows.Len()
	scaled := dense.New[float32](s.basis.Cols, padded(rank))
	for k, value := range values {
		for j, x := range mix.Row(k) {
			scaled.Set(j, k, float32(x/float64(value)))
		}
	}
	right, left := s.spare.SliceCols(0, scaled.Cols), dense.New[float32](rows, rank)
	dense.Mul(right, s.basis, scaled, s.threads)
	unscale := reciprocals(s.rowScale)
	return left, parallel.Ranges(ctx, s.threads, rank, vec.LaneCount, func(thread, from, to int) error {
		room := s.rooms(thread)
		s.load(room.terms[0], right, from)
		s.gram.Spread(room.middle, room.terms[0])
		flat := vec.Flat(room.middle)
		vec.ScaleLanes(flat, flat, unscale, vec.LaneCount, vec.LaneCount)
		dense.Copy(left.SliceCols(from, to), dense.Of(flat, rows, vec.LaneCount).SliceCols(0, to-from))
		return nil
	})
}
