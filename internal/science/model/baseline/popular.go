// Package baseline holds the simplest models, which need no fit.
package baseline

import (
	"github.com/meander/meander/internal/numeric/portable"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/param"
)

// Popular scores an item by its number of users, or of recent ones.
var Popular = &model.Definition{
	Name: "popular",
	Doc:  "The items with the most users, for everyone.",
	Params: []param.Spec{{
		Name: "half_life", Kind: param.Float, Default: "0", Max: 1e6, Search: param.LogBetween(1, 365).OrZero(),
		Doc: "Favours what is popular now: an interaction counts half after this many days. 0 turns it off.",
	}},
	Needs:   func(s model.Spec) model.Needs { return model.Needs{Days: s.Values.Float("half_life") > 0} },
	Baskets: true,
	Cost:    func(model.Spec, *graph.Graph) func(uint32) float64 { return func(uint32) float64 { return 0 } },
	Open: func(pass model.Pass) func() model.Scorer {
		s := popular{pass.Graph.Items.Degrees(), len(pass.Cells)}
		if halfLife := pass.Cells[0].Values.Float("half_life"); halfLife > 0 {
			s.pop = recentUsers(pass.Graph, halfLife)
		}
		return func() model.Scorer { return s }
	},
}

// recentUsers returns the sum of 0.5^(days/halfLife) over each item's edges.
func recentUsers(g *graph.Graph, halfLife float64) []float32 {
	sums := make([]float64, g.Items.Len())
	for edge, item := range g.Users.Edge {
		sums[item] += portable.Exp2(-float64(g.Days[edge]) / halfLife)
	}
	scores := make([]float32, len(sums))
	for item, sum := range sums {
		scores[item] = float32(sum)
	}
	return scores
}

type popular struct {
	pop   []float32
	cells int
}

func (p popular) Score(histories []graph.History, sink model.Sink) {
	for at := range histories {
		sink.User(at, nil)
		for cell := range p.cells {
			sink.Common(cell, p.pop)
		}
	}
}
