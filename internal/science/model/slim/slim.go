// Package slim holds SLIM (Ning and Karypis 2011). For each item i it finds the
// weights w ≥ 0, with w(i) = 0, that minimise
//
//	½·|A(:,i) − A·w|² + l1·sum of w + ½·l2·|w|²
package slim

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/neighbor"
	"github.com/meander/meander/internal/science/param"
)

// SLIM scores an item by the sum of its weights on the history's items.
var SLIM = &model.Definition{
	Name: "slim",
	Doc:  "A sparse item-to-item matrix, by regressing each item on the others.",
	Params: []param.Spec{
		{
			Name: "l1", Kind: param.Float, Default: "1", Max: 1e6, Search: param.LogBetween(0.3, 10),
			Doc: "The lasso penalty: two items need more than this many shared users to be neighbours.",
		},
		{Name: "l2", Kind: param.Float, Default: "500", Max: 1e9, Search: param.LogBetween(30, 3000), Doc: "The ridge penalty."},
		neighbor.Count("500"), model.Recency, model.Strength,
	},
	Needs:   model.WeightingNeeds,
	Baskets: true,
	Fits: func(s model.Spec) []model.Fit {
		return []model.Fit{settings{s.Values.Float("l1"), s.Values.Float("l2"), neighbor.Fitted(s)}.table()}
	},
	Cost: neighbor.Cost,
	Open: neighbor.Open,
}

type settings struct {
	l1, l2 float64
	keep   int
}

func (s settings) key(name string) string {
	return fmt.Sprintf("%s l1=%g l2=%g neighbors=%d", name, s.l1, s.l2, s.keep)
}

// table is the fit that turns each item's weights into the form that scoring reads.
func (s settings) table() model.Fit {
	return model.Fit{
		Key: s.key("slim-table"), Inputs: []model.Fit{s.regressions()},
		Estimate: func(g *graph.Graph) model.Estimate {
			_, kept := newProblem(g, s).measure()
			return model.Estimate{Memory: int64((8+neighbor.EntryBytes)*kept) + 64*int64(g.Items.Len()), Stored: int64(neighbor.EntryBytes * kept), Cost: 15 * kept}
		},
		Run: func(ctx context.Context, work model.Work) (array.Set, error) {
			set, lists := work.Inputs[0], make([]neighbor.List, work.Graph.Items.Len())
			others, weights, counts := array.Get[uint32](set, "others"), array.Get[float32](set, "weights"), array.Get[uint32](set, "counts")
			for n, item := range slices.Concat(groups(work.Graph)...) {
				lists[item] = neighbor.List{Items: others[:counts[n]], Weights: weights[:counts[n]]}
				others, weights = others[counts[n]:], weights[counts[n]:]
			}
			return neighbor.Invert(ctx, lists, work.Threads)
		},
	}
}

// regressions is the fit that finds the weights. Each of its rows is one of [groups].
func (s settings) regressions() model.Fit {
	return model.Fit{
		Key:  s.key("slim"),
		Rows: func(g *graph.Graph) int { return (g.Items.Len() + vec.LaneCount - 1) / vec.LaneCount },
		Estimate: func(g *graph.Graph) model.Estimate {
			cost, kept := newProblem(g, s).measure()
			// The weights are held twice, beside a few threads' residuals.
			return model.Estimate{Memory: int64(16*kept) + 256*int64(g.Users.Len()+g.Items.Len()), Stored: int64(8 * kept), Cost: cost}
		},
		Run: func(ctx context.Context, work model.Work) (array.Set, error) {
			mine, p := groups(work.Graph)[work.From:work.To], newProblem(work.Graph, s)
			found, solvers := make([][]neighbor.List, len(mine)), parallel.Scratch(work.Threads, p.newSolver)
			var done atomic.Int64
			err := parallel.Ranges(ctx, work.Threads, len(mine), 1, func(thread, n, _ int) error {
				found[n] = solvers(thread).solve(mine[n])
				work.Progress(float64(done.Add(1)) / float64(len(mine)))
				return nil
			})
			var counts []uint32
			var others [][]uint32
			var weights [][]float32
			for _, list := range slices.Concat(found...) {
				counts, others, weights = append(counts, uint32(len(list.Items))), append(others, list.Items), append(weights, list.Weights)
			}
			return array.Set{"counts": counts, "others": slices.Concat(others...), "weights": slices.Concat(weights...)}, err
		},
	}
}
