// Package ease holds EASE (Steck 2019), a dense item-to-item matrix in closed form:
//
//	P = (AᵀA + l2·I)⁻¹,  B(a, i) = −P(a, i) / P(i, i),  B(i, i) = 0
package ease

import (
	"context"
	"math"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/param"
)

// EASE scores the sum of B's rows of the user's items.
var EASE = &model.Definition{
	Name: "ease",
	Doc:  "A dense item-to-item matrix by ridge regression; fitting takes 8 bytes for each pair of items.",
	Params: []param.Spec{
		{Name: "l2", Kind: param.Float, Default: "250", Min: 0.001, Max: 1e9, Doc: "The ridge penalty."},
	},
	Fits: model.OneFit(estimate, fit),
	Cost: func(_ model.Spec, g *graph.Graph) func(uint32) float64 {
		return func(user uint32) float64 { return float64(g.Items.Len()) * (1 + float64(g.Users.Degree(user))/8) }
	},
	Open: open,
}

func estimate(_ param.Values, g *graph.Graph) model.Estimate {
	// Half of P in float64, all of B in float32, and two columns of tiles.
	n := float64(g.Items.Len() + vec.TileSize)
	return model.Estimate{Memory: int64(8 * n * (n + 2*vec.TileSize)), Stored: int64(4 * n * n), Cost: n*n*n/30 + g.Users.SquaredDegrees()}
}

// fit stores B in bands of vec.LaneCount columns: for each band, its piece of
// every row. A band is small enough to stay in the cache while users sum it.
func fit(ctx context.Context, v param.Values, work model.Work) (array.Set, error) {
	g, threads := work.Graph, work.Threads
	m, err := gram(ctx, g, v.Float("l2"), threads)
	if err != nil {
		return nil, err
	}
	if err := m.invert(ctx, threads); err != nil {
		return nil, err
	}

	items := g.Items.Len()
	weights := make([]float32, bands(items)*items*vec.LaneCount)
	err = parallel.Ranges(ctx, threads, items, vec.LaneCount, func(_, from, to int) error {
		var scale [vec.LaneCount]float64
		for i := from; i < to; i++ {
			scale[i-from] = -1 / *m.at(i, i)
		}
		band := vec.Grouped[vec.Lanes](weights[from*items:])[:items]
		for first := 0; first < items; first += vec.TileSize {
			m.scaleColumns(band[first:min(first+vec.TileSize, items)], first, from, &scale)
		}
		for i := from; i < to; i++ {
			band[i][i-from] = 0
		}
		return nil
	})
	return array.Set{"weights": weights}, err
}

func bands(items int) int { return (items + vec.LaneCount - 1) / vec.LaneCount }

// gram returns AᵀA + l2·I.
func gram(ctx context.Context, g *graph.Graph, l2 float64, threads int) (*symmetric, error) {
	items := g.Items.Len()
	m := newSymmetric(items)
	sums := parallel.Scratch(threads, func() *sparse.Sum { return sparse.NewSum(items) })
	return m, parallel.Ranges(ctx, threads, items, vec.TileSize, func(thread, from, to int) error {
		for a := from; a < to; a++ {
			sums(thread).CountRows(g.Users, g.Items.Row(uint32(a)))
			others, shared := sums(thread).Take()
			for n, i := range others {
				if int(i) < to {
					*m.at(a, int(i)) = float64(shared[n])
				}
			}
			*m.at(a, a) += l2
		}
		return nil
	})
}

func open(pass model.Pass) func() model.Scorer {
	g, weights := pass.Graph, vec.Grouped[vec.Lanes](array.Get[float32](pass.OwnFit(), "weights"))
	return func() model.Scorer {
		s := &scorer{Repeater: model.Repeater{Cells: len(pass.Cells)}, graph: g, weights: weights}
		for n := range s.scores {
			s.scores[n] = make([]float32, bands(g.Items.Len())*vec.LaneCount)
		}
		return s
	}
}

type scorer struct {
	model.Repeater
	graph   *graph.Graph
	weights []vec.Lanes

	rows    sparse.CSR // of the users at hand
	touched uint32     // keeps the compiler from dropping touch
	sums    [model.Block]vec.Lanes
	scores  [model.Block][]float32
}

func (s *scorer) Score(histories []graph.History, sink model.Sink) {
	s.rows = sparse.CSR{Start: append(s.rows.Start[:0], 0), Edge: s.rows.Edge[:0]}
	for _, h := range histories {
		s.rows.Edge = append(s.rows.Edge, h.Items...)
		s.rows.Start = append(s.rows.Start, uint32(len(s.rows.Edge)))
	}
	items, sums := s.graph.Items.Len(), s.sums[:len(histories)]
	for band := range bands(items) {
		weights := s.weights[band*items:][:items]
		if len(s.rows.Edge) > items { // most rows will be needed, and come faster in order
			s.touched = touch(weights)
		}
		vec.SumRows(sums, weights, s.rows.Start, s.rows.Edge)
		for n := range sums {
			*(*vec.Lanes)(s.scores[n][band*vec.LaneCount:]) = sums[n]
		}
	}
	for n := range histories {
		s.Give(sink, n, nil, s.scores[n][:items])
	}
}

// touch reads rows into the cache.
func touch(rows []vec.Lanes) (bits uint32) {
	for n := range rows {
		bits |= math.Float32bits(rows[n][0])
	}
	return bits
}
