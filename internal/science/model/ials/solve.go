package ials

import (
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/dense"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/model/factor"
)

// problem is the loss with one side's vectors q fixed. A vector x of the other
// side is then best where this gradient, over its edges with weights w, is zero:
//
//	sum of w·(q·x − 1)·q  +  pull·x  +  reg·(edges + unobserved·others)·x
type problem struct {
	setting
	fixed  factor.Table
	others int // how many fixed vectors the model has
	pull   *dense.Packed[float32]
}

// solver holds one thread's room for conjugate gradients. Several rows go in
// step, so that their products with pull are one product of matrices.
type solver struct {
	room    []float32
	squares []float32 // of each row's gradient; 0 once the row is solved
}

// solve improves the vectors of free from row from up to to, by at most that many steps.
func (s *solver) solve(p *problem, free side, from, to, steps int) {
	x := free.vectors.SliceRows(from, to)
	size := x.Rows * x.Cols
	s.room, s.squares = array.Resize(s.room, 3*size), array.Resize(s.squares, x.Rows)
	table := func(n int) factor.Table { return dense.Of(s.room[n*size:], x.Rows, x.Cols) }
	gradient, direction, change := table(0), table(1), table(2)

	p.pull.Mul(gradient, x)
	for n := range x.Rows {
		p.addOwnTerms(free, from+n, gradient.Row(n), x.Row(n), 1)
		s.squares[n] = vec.Dot(gradient.Row(n), gradient.Row(n))
	}
	copy(direction.Data, gradient.Data)
	for range steps {
		p.pull.Mul(change, direction)
		for n, square := range s.squares {
			if square > negligible {
				p.addOwnTerms(free, from+n, change.Row(n), direction.Row(n), 0)
				s.squares[n] = step(x.Row(n), gradient.Row(n), direction.Row(n), change.Row(n), square)
			}
		}
	}
}

// negligible is the squared length of a gradient that counts as zero.
const negligible = 1e-24

// addOwnTerms adds to dst the terms of a row's gradient at x, all but pull·x.
// With a target of 0 for the 1, they say how the gradient changes along x.
func (p *problem) addOwnTerms(free side, row int, dst, x []float32, target float32) {
	first, end := int(free.edges.Start[row]), int(free.edges.Start[row+1])
	vec.AddScaled(dst, x, float32(p.reg*(float64(end-first)+float64(p.unobserved*float64(p.others)))))
	vec.AddErrors(dst, x, p.fixed.Data, free.edges.Edge[first:end], free.weights[first:], target)
}

// step moves x to the lowest loss along direction, and turns direction for the
// next step. It takes and returns the gradient's squared length.
func step(x, gradient, direction, change []float32, square float32) float32 {
	curvature := vec.Dot(direction, change)
	if curvature <= 0 {
		return 0
	}
	vec.AddScaled(x, direction, -square/curvature)
	vec.AddScaled(gradient, change, -square/curvature)
	next := vec.Dot(gradient, gradient)
	vec.Affine(direction, direction, next/square, 0)
	vec.AddScaled(direction, gradient, 1)
	return next
}
