// Package repeat holds the "buy again" model.
package repeat

import (
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/param"
)

// Model scores a user's own items by their weight in the history, and no others.
var Model = &model.Definition{
	Name:    "repeat",
	Doc:     "Recommends the user's own items again. It needs evaluate.seen: allow or target.",
	Params:  []param.Spec{model.Strength, model.Recency},
	Baskets: true,
	Needs:   func(s model.Spec) model.Needs { return model.WeightingNeeds(s).Or(model.Needs{Repeats: true}) },
	Share:   func(model.Spec) string { return "repeat" },
	Cost: func(_ model.Spec, g *graph.Graph) func(uint32) float64 {
		return func(user uint32) float64 { return 10 * float64(g.Users.Degree(user)) }
	},
	Open: func(pass model.Pass) func() model.Scorer {
		return func() model.Scorer {
			s := make(scorer, len(pass.Cells))
			for n, cell := range pass.Cells {
				s[n].Weighting = cell.Weighting()
			}
			return s
		}
	},
}

// scorer has a weigher for each cell.
type scorer []model.Weigher

func (s scorer) Score(histories []graph.History, sink model.Sink) {
	for at, h := range histories {
		sink.User(at, h.Items)
		for cell := range s {
			sink.Scores(cell, s[cell].Of(h))
		}
	}
}
