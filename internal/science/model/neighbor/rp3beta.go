package neighbor

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/numeric/portable"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/science/rank"
)

// RP3Beta is the pruned item-to-item form of the three-step walk:
//
//	W(a, i) = pop(a)^−alpha · (sum of deg(v)^−alpha over shared users v) · pop(i)^−beta
var RP3Beta = &model.Definition{
	Name: "rp3beta",
	Doc:  "The three-step walk as a pruned item-to-item matrix, as other toolkits compute it.",
	Params: []param.Spec{
		Count("100"),
		{
			Name: "alpha", Kind: param.Float, Default: "1", Max: 4, Search: param.Between(0, 1.5),
			Doc: "Each step's chance is raised to this power.",
		},
		{
			Name: "beta", Kind: param.Float, Default: "0.6", Min: -1, Max: 4, Search: param.Between(0, 0.9),
			Doc: "Weights are divided by popularity to this power.",
		},
		{
			Name: "normalize", Kind: param.Bool, Default: "true", Search: param.OneOf("false", "true"),
			Doc: "Scale each item's kept weights to sum to 1.",
		},
		model.Recency, model.Strength,
	},
	Needs: model.WeightingNeeds,
	Fits: func(s model.Spec) []model.Fit {
		v := s.Values
		return []model.Fit{{
			Key:      fmt.Sprintf("rp3beta neighbors=%s alpha=%s beta=%s normalize=%s", v["neighbors"], v["alpha"], v["beta"], v["normalize"]),
			Estimate: func(g *graph.Graph) model.Estimate { return estimate(g, v.Int("neighbors")) },
			Run:      func(ctx context.Context, work model.Work) (array.Set, error) { return fitRP3Beta(ctx, v, work) },
		}}
	},
	Baskets: true,
	Cost:    Cost,
	Open:    Open,
}

func fitRP3Beta(ctx context.Context, v param.Values, work model.Work) (array.Set, error) {
	power := func(name string) func(float64) float64 {
		exponent := -v.Float(name)
		return func(degree float64) float64 { return portable.Pow(degree, exponent) }
	}
	g, keep, normalize := work.Graph, v.Int("neighbors"), v.Bool("normalize")
	first, penalty := g.Items.ByDegree(power("alpha")), g.Items.ByDegree(power("beta"))
	overlaps := newOverlaps(g.Users, g.Users.ByDegree(power("alpha")), penalty, keep)

	rows, err := eachList(ctx, work, func(room *searcher, item uint32) List {
		others, weights := overlaps.With(room.sum, g.Items.Row(item))
		vec.Multiply(weights, weights, room.gather(penalty, others))
		hide(weights, others, item)
		// pop(a)^−alpha is the same along a row, so it can wait until after the pruning.
		row := room.best(others, weights, keep)
		scale(row.Weights, first[item], normalize)
		return row
	})
	if err != nil {
		return nil, err
	}
	t, err := pruneColumns(ctx, rows, keep, work.Threads)
	return t.arrays(), err
}

// scale multiplies weights by factor or, to normalize, makes them sum to 1.
func scale(weights []float32, factor float32, normalize bool) {
	by := float64(factor)
	if normalize {
		total := math.SmallestNonzeroFloat32 // never 0, even if every weight underflowed
		for _, weight := range weights {
			total += float64(weight)
		}
		by = 1 / total
	}
	for n, weight := range weights {
		weights[n] = float32(float64(weight) * by)
	}
}

// pruneColumns returns the table of rows, with only the keep strongest entries of each column.
func pruneColumns(ctx context.Context, rows []List, keep, threads int) (table, error) {
	const grain = 256
	t, err := invert(ctx, rows, threads)
	if err != nil {
		return t, err
	}
	// The rank.Key of the weakest entry that each column keeps.
	weakest := slices.Repeat([]uint64{math.MaxUint64}, len(rows))
	tops := parallel.Scratch(threads, func() *rank.Top { return new(rank.Top) })
	err = parallel.Ranges(ctx, threads, len(rows), grain, func(thread, from, to int) error {
		for item := from; item < to; item++ {
			if items, weights := t.row(uint32(item), t.Start[1:]); len(items) > keep {
				items, weights = tops(thread).Best(items, weights, keep)
				weakest[item] = rank.Key(weights[keep-1], items[keep-1])
			}
		}
		return nil
	})
	if err != nil {
		return t, err
	}
	err = parallel.Ranges(ctx, threads, len(rows), grain, func(_, from, to int) error {
		for item := from; item < to; item++ {
			rows[item] = rows[item].within(weakest, uint32(item))
			t.Start[item] = uint32(len(rows[item].Items))
		}
		return nil
	})
	if err != nil {
		return t, err
	}
	// The rows take the place of the columns.
	sparse.Starts(t.Start)
	t.Edge, t.weight, t.place = t.Edge[:t.Start[len(rows)]], t.weight[:t.Start[len(rows)]], nil
	return t, parallel.Ranges(ctx, threads, len(rows), grain, func(_, from, to int) error {
		for item := from; item < to; item++ {
			copy(t.Edge[t.Start[item]:], rows[item].Items)
			copy(t.weight[t.Start[item]:], rows[item].Weights)
		}
		return nil
	})
}

// within drops the entries of an item's list that are weaker than their column's weakest.
func (l List) within(weakest []uint64, item uint32) List {
	items, weights, kept := l.Items, l.Weights[:len(l.Items)], 0
	for n, other := range items {
		weight := weights[n]
		items[kept], weights[kept] = other, weight
		if rank.Key(weight, item) <= weakest[other] {
			kept++
		}
	}
	return List{items[:kept], weights[:kept]}
}
