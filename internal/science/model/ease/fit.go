package ease

import (
	"context"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/numeric/dense"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
)

// ridge is the fit for one value of l2.
type ridge float64

// mostCondition is the largest condition number at which float32 is accurate enough.
const mostCondition = 1 << 13

// single reports whether the inverse can be taken in float32, at twice the
// speed. No eigenvalue of AᵀA is above its largest row sum.
func (l2 ridge) single(g *graph.Graph) bool {
	for item := range uint32(g.Items.Len()) {
		if float64(sparse.Edges(g.Users, g.Items.Row(item))) > mostCondition*float64(l2) {
			return false
		}
	}
	return true
}

func (l2 ridge) estimate(g *graph.Graph) model.Estimate {
	n, size := float64(g.Items.Len()+tile), 8.0
	if l2.single(g) {
		size = 4
	}
	// Half of P and one column of tiles, and all of B in float32.
	return model.Estimate{
		Memory: int64(size*n*(n/2+2*tile) + 4*n*n),
		Stored: 4 * int64(g.Items.Len()) * int64(padded(g.Items.Len())),
		Cost:   dense.Cost(n*n*n/2)*size/4 + 4*n*n,
	}
}

func (l2 ridge) fit(ctx context.Context, work model.Work) (array.Set, error) {
	if l2.single(work.Graph) {
		return regress[float32](ctx, work, float64(l2))
	}
	return regress[float64](ctx, work, float64(l2))
}

func regress[F dense.Float](ctx context.Context, work model.Work, l2 float64) (array.Set, error) {
	items := work.Graph.Items.Len()
	m := make(symmetric[F], (items+tile-1)/tile)
	err := parallel.Ranges(ctx, work.Threads, items, tile, func(_, left, right int) error {
		strip := dense.New[F](items-left, right-left)
		for row := range strip.Rows {
			readShared(strip.Row(row)[:min(row+1, strip.Cols)], work.Inputs[0], left+row, left)
		}
		for i := range strip.Cols {
			strip.Row(i)[i] += F(l2)
		}
		strip.SliceRows(0, strip.Cols).Mirror()
		m[left/tile] = strip
		return nil
	})
	if err != nil {
		return nil, err
	}
	if err := m.invert(ctx, work.Threads, work.Progress); err != nil {
		return nil, err
	}
	weights := make([]float32, items*padded(items))
	err = parallel.Ranges(ctx, work.Threads, items, band, func(_, left, right int) error {
		fillBand(dense.Of(weights[left*items:], items, band).SliceCols(0, right-left), m, left)
		return nil
	})
	return array.Set{"weights": weights}, err
}

// fillBand sets dst to B's columns from left on, given a multiple of P.
func fillBand[F dense.Float](dst dense.Matrix[float32], p symmetric[F], left int) {
	column, first := left/tile, left%tile
	scales, room := make([]F, dst.Cols), dense.New[F](tile, dst.Cols)
	for i := range scales {
		scales[i] = -1 / p.tile(column, column).At(first+i, first+i)
	}
	for n := range p {
		piece := p.tile(n, column).SliceCols(first, first+dst.Cols)
		dense.Copy(room.SliceRows(0, piece.Rows), piece)
		for r := range piece.Rows {
			from, to := room.Row(r)[:len(scales)], dst.Row(n*tile + r)[:len(scales)]
			for i, scale := range scales {
				to[i] = float32(from[i] * scale)
			}
		}
	}
	for i := range dst.Cols {
		dst.Set(left+i, i, 0)
	}
}
