package neighbor

import (
	"context"
	"math"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/portable"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/param"
)

// RP3Beta is the pruned item-to-item form of the three-step walk:
//
//	W(a, i) = pop(a)^−alpha · (sum of deg(v)^−alpha over shared users v) · pop(i)^−beta
var RP3Beta = &model.Definition{
	Name: "rp3beta",
	Doc:  "The three-step walk as a pruned item-to-item matrix, as other toolkits compute it.",
	Params: []param.Spec{
		neighbors("100"),
		{Name: "alpha", Kind: param.Float, Default: "1", Max: 4, Doc: "Each step's chance is raised to this power."},
		{Name: "beta", Kind: param.Float, Default: "0.6", Max: 4, Doc: "Weights are divided by popularity to this power."},
		{Name: "normalize", Kind: param.Bool, Default: "true", Doc: "Scale each item's kept weights to sum to 1."},
	},
	Fits: model.OneFit(
		func(v param.Values, g *graph.Graph) model.Estimate {
			return estimate(g.Items, g.Users, v.Int("neighbors"))
		},
		fitRP3Beta),
	Cost: costByItems,
	Open: openByItems,
}

func fitRP3Beta(ctx context.Context, v param.Values, work model.Work) (array.Set, error) {
	g, threads := work.Graph, work.Threads
	power := func(name string) func(float64) float64 {
		exponent := -v.Float(name)
		return func(degree float64) float64 { return portable.Pow(degree, exponent) }
	}
	items, keep := g.Items.Len(), v.Int("neighbors")
	through, penalty := g.Users.ByDegree(power("alpha")), g.Items.ByDegree(power("beta"))

	// pop(a)^−alpha is the same along a row, so it can wait until after the pruning.
	byRow, err := strongest(ctx, threads, items, keep, func(sum *sparse.Sum, item uint32) ([]uint32, []float32) {
		users := g.Items.Row(item)
		sum.Begin(sparse.Edges(g.Users, users))
		for _, user := range users {
			sum.Add(g.Users.Row(user), through[user])
		}
		others, weights := sum.Take()
		for n, other := range others {
			if weights[n] *= penalty[other]; other == item {
				weights[n] = model.None
			}
		}
		return others, weights
	})
	if err != nil {
		return nil, err
	}
	scaleRows(byRow, g.Items.ByDegree(power("alpha")), v.Bool("normalize"))

	columns := byRow.transposed()
	byColumn, err := strongest(ctx, threads, items, keep, func(_ *sparse.Sum, item uint32) ([]uint32, []float32) {
		return columns.row(item)
	})
	return byColumn.transposed().arrays(), err
}

// scaleRows multiplies each row by its factor or, to normalize, makes it sum to 1.
func scaleRows(m matrix, factors []float32, normalize bool) {
	for r, factor := range factors {
		_, weights := m.row(uint32(r))
		scale := float64(factor)
		if normalize {
			total := math.SmallestNonzeroFloat32 // never 0, even if every weight underflowed
			for _, weight := range weights {
				total += float64(weight)
			}
			scale = 1 / total
		}
		for n, weight := range weights {
			weights[n] = float32(float64(weight) * scale)
		}
	}
}
