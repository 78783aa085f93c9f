// Package neighbor holds the models that keep each item's or user's nearest
// neighbours. They are fitted a row at a time, and never hold a dense matrix.
package neighbor

import (
	"context"
	"math"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/science/rank"
)

// matrix is square and sparse, with positive weights.
type matrix struct {
	sparse.CSR
	weight []float32
}

func (m matrix) row(r uint32) (columns []uint32, weights []float32) {
	return m.Row(r), m.weight[m.Start[r]:m.Start[r+1]]
}

func (m matrix) transposed() matrix {
	rows, weight := m.Transpose(m.Len(), m.weight)
	return matrix{rows, weight}
}

func (m matrix) arrays() array.Set {
	set := array.Set{"weight": m.weight}
	m.Put(set, "neighbors")
	return set
}

// fitted returns the matrix of a pass's only fit.
func fitted(pass model.Pass) matrix {
	set := pass.OwnFit()
	return matrix{sparse.GetCSR(set, "neighbors"), array.Get[float32](set, "weight")}
}

func neighbors(standard string) param.Spec {
	return param.Spec{
		Name: "neighbors", Kind: param.Int, Default: standard, Min: 1, Max: 1e6,
		Doc: "How many of the most similar are kept.",
	}
}

// estimate is model.Fit.Estimate for the neighbours of rows, which meet in columns.
func estimate(rows, columns sparse.CSR, keep int) model.Estimate {
	pairs := columns.SquaredDegrees()
	kept := min(float64(rows.Len())*float64(min(keep, rows.Len())), pairs)
	// At its peak a fit holds three forms of the matrix, at 8 bytes an entry.
	return model.Estimate{Memory: int64(24*kept) + 32*int64(rows.Len()), Stored: int64(8 * kept), Cost: pairs + 100*kept}
}

// rowFunc returns row r of an n × n matrix, in any order, with the help of a
// Sum of length n. The caller may reuse what it returns.
type rowFunc func(sum *sparse.Sum, r uint32) (columns []uint32, weights []float32)

// strongest builds the matrix that has each row's keep greatest weights,
// leaving out those that are model.None.
func strongest(ctx context.Context, threads, n, keep int, row rowFunc) (matrix, error) {
	const grain = 32
	m, pieces := matrix{CSR: sparse.CSR{Start: make([]uint32, n+1)}}, make([]matrix, (n+grain-1)/grain)
	sums := parallel.Scratch(threads, func() *sparse.Sum { return sparse.NewSum(n) })
	tops := parallel.Scratch(threads, func() *rank.Top { return new(rank.Top) })
	err := parallel.Ranges(ctx, threads, n, grain, func(thread, from, to int) error {
		piece := &pieces[from/grain]
		for r := from; r < to; r++ {
			columns, weights := row(sums(thread), uint32(r))
			columns, weights = tops(thread).Best(columns, weights, keep)
			piece.Edge, piece.weight = append(piece.Edge, columns...), append(piece.weight, weights...)
			m.Start[r+1] = uint32(len(columns))
		}
		return nil
	})
	if err != nil {
		return matrix{}, err
	}

	entries := 0
	for r := range n {
		if entries += int(m.Start[r+1]); entries > math.MaxUint32 {
			return matrix{}, fault.Inputf("more than 2^32 neighbours in all: lower neighbors")
		}
		m.Start[r+1] = uint32(entries)
	}
	m.Edge, m.weight = make([]uint32, 0, entries), make([]float32, 0, entries)
	for _, piece := range pieces {
		m.Edge, m.weight = append(m.Edge, piece.Edge...), append(m.weight, piece.weight...)
	}
	return m, nil
}

// openByItems scores a user by the sum of the fitted matrix's rows of their items.
func openByItems(pass model.Pass) func() model.Scorer {
	g, m := pass.Graph, fitted(pass)
	return model.EachUser(pass, func() model.UserFunc {
		sum := sparse.NewSum(g.Items.Len())
		return func(h graph.History) ([]uint32, []float32) {
			sum.Begin(sparse.Edges(m.CSR, h.Items))
			for _, item := range h.Items {
				sum.AddEach(m.row(item))
			}
			return sum.Take()
		}
	})
}

func costByItems(s model.Spec, g *graph.Graph) func(uint32) float64 {
	perItem := 2 * min(s.Values.Int("neighbors"), g.Items.Len())
	return func(user uint32) float64 { return float64(perItem * g.Users.Degree(user)) }
}
