// Package baseline holds the simplest models, which need no fit.
package baseline

import (
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
)

// Popular scores an item by its number of users.
var Popular = &model.Definition{
	Name: "popular",
	Doc:  "The items with the most users, for everyone.",
	Cost: func(model.Spec, *graph.Graph) func(uint32) float64 { return func(uint32) float64 { return 0 } },
	Open: func(pass model.Pass) func() model.Scorer {
		s := popular{pass.Graph.Items.Degrees(), len(pass.Cells)}
		return func() model.Scorer { return s }
	},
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
