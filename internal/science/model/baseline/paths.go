package baseline

import (
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
)

// Paths scores an item by the number of three-step paths from the user to it.
var Paths = &model.Definition{
	Name: "paths",
	Doc:  "The number of three-step paths to an item: p3 without its division by degrees.",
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
