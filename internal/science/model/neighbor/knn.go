package neighbor

import (
	"context"
	"math"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/param"
)

var knnParams = []param.Spec{
	neighbors("80"),
	{Name: "shrink", Kind: param.Float, Default: "0", Max: 1e6, Doc: "Added to the cosine's divisor, to distrust small overlaps."},
}

// ItemKNN is WI-knn of Brenner 2015: an item scores its similarity to those of
// its neighbours that the user has.
var ItemKNN = &model.Definition{
	Name:   "itemknn",
	Doc:    "Nearest items by cosine similarity.",
	Params: knnParams,
	Fits: model.OneFit(
		func(v param.Values, g *graph.Graph) model.Estimate {
			return estimate(g.Items, g.Users, v.Int("neighbors"))
		},
		func(ctx context.Context, v param.Values, work model.Work) (array.Set, error) {
			g, threads := work.Graph, work.Threads
			nearest, err := cosine(ctx, v, g.Items, g.Users, threads)
			return nearest.transposed().arrays(), err
		}),
	Cost: costByItems,
	Open: openByItems,
}

// UserKNN is WU-knn of Brenner 2015: an item scores the similarity of those of
// the user's neighbours who have it.
var UserKNN = &model.Definition{
	Name:   "userknn",
	Doc:    "Nearest users by cosine similarity.",
	Params: knnParams,
	Fits: model.OneFit(
		func(v param.Values, g *graph.Graph) model.Estimate {
			return estimate(g.Users, g.Items, v.Int("neighbors"))
		},
		func(ctx context.Context, v param.Values, work model.Work) (array.Set, error) {
			g, threads := work.Graph, work.Threads
			nearest, err := cosine(ctx, v, g.Users, g.Items, threads)
			return nearest.arrays(), err
		}),
	Cost: costByItems,
	Open: func(pass model.Pass) func() model.Scorer {
		g, nearest := pass.Graph, fitted(pass)
		return model.EachUser(pass, func() model.UserFunc {
			sum := sparse.NewSum(g.Items.Len())
			return func(h graph.History) ([]uint32, []float32) {
				others, similarity := nearest.row(h.User)
				sum.WeighRows(g.Users, others, similarity)
				return sum.Take()
			}
		})
	},
}

// cosine returns the nearest others of each of rows, by
// shared columns / (sqrt(degree · degree) + shrink).
func cosine(ctx context.Context, v param.Values, rows, columns sparse.CSR, threads int) (matrix, error) {
	// In float64, similarities that are equal still tie once they are rounded.
	root, shrink := make([]float64, rows.Len()), v.Float("shrink")
	for r := range root {
		root[r] = math.Sqrt(float64(rows.Degree(uint32(r))))
	}
	return strongest(ctx, threads, rows.Len(), v.Int("neighbors"), func(sum *sparse.Sum, r uint32) ([]uint32, []float32) {
		sum.CountRows(columns, rows.Row(r))
		others, shared := sum.Take()
		for n, other := range others {
			shared[n] = float32(float64(shared[n]) / (float64(root[r]*root[other]) + shrink))
			if other == r {
				shared[n] = model.None
			}
		}
		return others, shared
	})
}
