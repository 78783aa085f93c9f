// Package baseline holds the simplest models, which need no fit.
package baseline

import (
	"github.com/meander/meander/internal/model"
)

// Popular scores an item by its number of users.
var Popular = &model.Definition{
	Name: "popular",
	Doc:  "The items with the most users, for everyone.",
	Open: func(pass model.Pass) func() model.Scorer {
		pop := pass.Graph.Items.Degrees()
		return model.EachUser(pass, func() model.UserFunc {
			return func(uint32) ([]uint32, []float32) { return nil, pop }
		})
	},
}
