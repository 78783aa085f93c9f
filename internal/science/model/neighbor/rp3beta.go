package neighbor

import (
	"context"
	"fmt"
	"math"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/numeric/portable"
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
	if err := pruneColumns(ctx, rows, keep, work.Threads); err != nil {
		return nil, err
	}
	t, err := join(rows)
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

// pruneColumns drops from rows all but the keep strongest entries of each column.
func pruneColumns(ctx context.Context, rows []List, keep, threads int) error {
	const grain = 256
	columns, err := invert(ctx, rows, threads)
	if err != nil {
		return err
	}

	// The weakest entry that each column keeps. The zero value keeps all.
	weakest := make([]struct {
		weight float32
		row    uint32
	}, len(rows))
	tops := parallel.Scratch(threads, func() *rank.Top { return new(rank.Top) })
	err = parallel.Ranges(ctx, threads, len(rows), grain, func(thread, from, to int) error {
		for item := from; item < to; item++ {
			if items, weights := columns.row(uint32(item), columns.Start[1:]); len(items) > keep {
				items, weights = tops(thread).Best(items, weights, keep)
				weakest[item].weight, weakest[item].row = weights[keep-1], items[keep-1]
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return parallel.Ranges(ctx, threads, len(rows), grain, func(_, from, to int) error {
		for item := from; item < to; item++ {
			row, kept := rows[item], 0
			for n, other := range row.Items {
				weight, bar := row.Weights[n], weakest[other]
				row.Items[kept], row.Weights[kept] = other, weight
				if weight > bar.weight || weight == bar.weight && uint32(item) <= bar.row {
					kept++
				}
			}
			rows[item] = List{row.Items[:kept], row.Weights[:kept]}
		}
		return nil
	})
}

// join returns the table with the given rows.
func join(rows []List) (table, error) {
	t, err := newTable(rows)
	if err != nil {
		return t, err
	}
	for item, row := range rows {
		copy(t.Edge[t.Start[item]:], row.Items)
		copy(t.weight[t.Start[item]:], row.Weights)
	}
	return t, nil
}
