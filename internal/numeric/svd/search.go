package svd

import (
	"context"

	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/numeric/dense"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/numeric/vec"
)

// search is a basis on its way to the top eigenvectors of a Gram matrix.
type search struct {
	gram                     sparse.Gram
	rowScale, scale, unscale []float32
	basis, spare             dense.Matrix[float32] // a vector in each column
	threads                  int
	rooms                    func(thread int) *room
}

// room is where one thread works on sixteen of the vectors.
type room struct {
	middle []vec.Lanes
	terms  [3][]vec.Lanes
}

func newSearch(a Matrix, rank, threads int) *search {
	n := a.Columns.Len()
	m := basisSize(rank, n)
	return &search{
		gram:     sparse.Gram{Rows: a.Rows, Columns: a.Columns, Through: squares(a.RowScale), Back: squares(a.ColumnScale)},
		rowScale: a.RowScale, scale: a.ColumnScale, unscale: reciprocals(a.ColumnScale),
		basis: dense.New[float32](n, m), spare: dense.New[float32](n, m),
		threads: threads,
		rooms: parallel.Scratch(threads, func() *room {
			r := &room{middle: make([]vec.Lanes, a.Rows.Len())}
			for k := range r.terms {
				r.terms[k] = make([]vec.Lanes, n)
			}
			return r
		}),
	}
}

func squares(x []float32) []float32 {
	y := make([]float32, len(x))
	vec.Multiply(y, x, x)
	return y
}

func reciprocals(x []float32) []float32 {
	y := make([]float32, len(x))
	vec.Reciprocal(y, x)
	return y
}

// load copies sixteen columns of m from left on, in the form that gram takes.
func (s *search) load(dst []vec.Lanes, m dense.Matrix[float32], left int) {
	vec.ScaleLanes(vec.Flat(dst), m.Data[left:], s.scale, vec.LaneCount, m.RowStep)
}

// store is the inverse of load.
func (s *search) store(m dense.Matrix[float32], left int, src []vec.Lanes) {
	vec.ScaleLanes(m.Data[left:], vec.Flat(src), s.unscale, m.RowStep, vec.LaneCount)
}

// multiply sets spare to the Gram matrix times the basis.
func (s *search) multiply(ctx context.Context) error {
	return parallel.Ranges(ctx, s.threads, s.basis.Cols, vec.LaneCount, func(thread, left, _ int) error {
		r := s.rooms(thread)
		s.load(r.terms[0], s.basis, left)
		s.gram.Spread(r.middle, r.terms[0])
		s.gram.Collect(r.terms[0], r.middle)
		s.store(s.spare, left, r.terms[0])
		return nil
	})
}

// project multiplies, and returns the lower triangle of the Gram matrix as the basis sees it.
func (s *search) project(ctx context.Context) (dense.Matrix[float64], error) {
	const band = 64
	if err := s.multiply(ctx); err != nil {
		return dense.Matrix[float64]{}, err
	}
	m := s.basis.Cols
	projected := dense.New[float32](m, m)
	err := parallel.Ranges(ctx, s.threads, m, band, func(_, left, right int) error {
		dense.Mul(projected.Slice(left, m, left, right), s.basis.SliceCols(left, m).T(), s.spare.SliceCols(left, right), 1)
		return nil
	})
	return dense.Convert[float64](projected), err
}

// apply filters the basis. Its first degree is the product that project left in spare.
func (s *search) apply(ctx context.Context, f filter) error {
	slope := float32(2 / f.cut)
	return parallel.Ranges(ctx, s.threads, s.basis.Cols, vec.LaneCount, func(thread, left, _ int) error {
		r := s.rooms(thread)
		before, last, next := r.terms[0], r.terms[1], r.terms[2]
		s.load(before, s.basis, left)
		s.load(last, s.spare, left)
		vec.Affine(vec.Flat(last), vec.Flat(last), slope, 0)
		vec.AddScaled(vec.Flat(last), vec.Flat(before), -1)
		for range f.degree - 1 {
			s.gram.Spread(r.middle, last)
			s.gram.Recur(next, r.middle, last, before, 2*slope, -2)
			before, last, next = last, next, before
		}
		s.store(s.basis, left, last)
		return nil
	})
}
