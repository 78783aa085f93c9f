package baseline

import (
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
)

// Paths scores an item by the number of three-step paths from the user to it.
var Paths = &model.Definition{
	Name:    "paths",
	Doc:     "The number of three-step paths to an item: p3 without its division by degrees.",
	Cost:    pathsCost,
	Baskets: true,
	Open: func(pass model.Pass) func() model.Scorer {
		g := pass.Graph
		return model.EachUser(pass, func() model.UserFunc {
			met, ends := sparse.NewSum(g.Users.Len()), sparse.NewSum(g.Items.Len())
			return func(h graph.History) ([]uint32, []float32) {
				met.CountRows(g.Items, h.Items)
				others, paths := met.Take()
				ends.WeighRows(g.Users, others, paths)
				return ends.Take()
			}
		})
	},
}

// pathsCost counts the edges of a user's items, and those of the users met there.
func pathsCost(_ model.Spec, g *graph.Graph) func(uint32) float64 {
	edges, onward := float64(len(g.Users.Edge)), make([]float64, g.Items.Len())
	for item := range onward {
		onward[item] = float64(sparse.Edges(g.Users, g.Items.Row(uint32(item))))
	}
	perEdge := 0.4 + 10*float64(g.Users.Len())/edges // starting on a user costs as much as 25 edges
	return func(user uint32) float64 {
		paths := 0.0
		for _, item := range g.Users.Row(user) {
			paths += onward[item]
		}
		// A user who is met again is not read again.
		return float64(sparse.Edges(g.Items, g.Users.Row(user))) + perEdge*paths*edges/(paths+edges)
	}
}
