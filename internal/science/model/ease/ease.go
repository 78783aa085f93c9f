// Package ease holds EASE (Steck 2019), a dense item-to-item matrix in closed form:
//
//	P = (AᵀA + l2·I)⁻¹,  B(a, i) = −P(a, i) / P(i, i),  B(i, i) = 0
package ease

import (
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/param"
)

// EASE scores the weighted sum of B's rows of the user's items.
var EASE = &model.Definition{
	Name: "ease",
	Doc:  "A dense item-to-item matrix, fitted by ridge regression.",
	Params: []param.Spec{
		{Name: "l2", Kind: param.Float, Default: "250", Min: 0.001, Max: 1e9, Search: param.LogBetween(30, 10_000), Doc: "The ridge penalty."},
		model.Recency,
		model.Strength,
	},
	Baskets: true,
	Needs:   model.WeightingNeeds,
	Share:   fitKey,
	Fits: func(s model.Spec) []model.Fit {
		r := ridge(s.Values.Float("l2"))
		return []model.Fit{{Key: fitKey(s), Inputs: []model.Fit{gramFit}, Estimate: r.estimate, Run: r.fit}}
	},
	Cost: func(_ model.Spec, g *graph.Graph) func(uint32) float64 {
		return func(user uint32) float64 { return float64(g.Items.Len()) * (0.3 + float64(g.Users.Degree(user))/20) }
	},
	Open: open,
}

func fitKey(s model.Spec) string { return "ease l2=" + s.Values["l2"] }

// band is how many of B's columns are stored together: for each band, its piece
// of every row. A band stays in the cache while a block of users sums its rows.
const band = 4 * vec.LaneCount

func padded(items int) int { return (items + band - 1) / band * band }
