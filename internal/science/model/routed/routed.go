// Package routed holds the conclusion of Brenner 2015: one model for the users
// who seek diversity, and another for the rest.
package routed

import (
	"fmt"

	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/segment"
)

var parts = []model.Part{
	{Name: segment.Seeking, Doc: "The model for the seeking group."},
	{Name: segment.Others, Doc: "The model for everyone else."},
}

// Routed gives each user the scores of their group's model.
var Routed = &model.Definition{
	Name:    "routed",
	Doc:     "One model for the users who seek variety, and another for the rest.",
	Parts:   parts,
	Baskets: true,
	Needs:   func(model.Spec) model.Needs { return model.Needs{Segments: true} },
	Share: func(s model.Spec) string {
		return fmt.Sprintf("routed (%s) (%s)", s.Nested[segment.Seeking].PassKey(), s.Nested[segment.Others].PassKey())
	},
	Cost: func(s model.Spec, g *graph.Graph) func(uint32) float64 {
		seeking, others := s.Nested[segment.Seeking].UserCost(g), s.Nested[segment.Others].UserCost(g)
		return func(user uint32) float64 { return max(seeking(user), others(user)) }
	},
	Open: open,
}

func open(pass model.Pass) func() model.Scorer {
	var makers []func() model.Scorer
	for _, part := range parts {
		inner := pass
		inner.Cells = nil
		for _, cell := range pass.Cells {
			inner.Cells = append(inner.Cells, model.Cell{Spec: cell.Nested[part.Name], Groups: cell.Groups})
		}
		makers = append(makers, inner.Cells[0].Open(inner))
	}
	return func() model.Scorer {
		var s scorer
		for n, newScorer := range makers {
			s = append(s, &route{group: parts[n].Name, cells: pass.Cells, scorer: newScorer()})
		}
		return s
	}
}

type scorer []*route

func (s scorer) Block() int { return min(model.BlockOf(s[0].scorer), model.BlockOf(s[1].scorer)) }

func (s scorer) Score(histories []graph.History, sink model.Sink) {
	for _, r := range s {
		r.score(histories, sink)
	}
}

// route is one group's model. It scores those who are in the group under any
// cell's segmentation, and passes on their scores for just those cells.
type route struct {
	group  string
	cells  []model.Cell
	scorer model.Scorer

	sink      model.Sink
	histories []graph.History
	positions []int // of histories among those of the sink
	user      uint32
	// choosing stands in for the route where its sink is a model.Chooser.
	choosing struct {
		*route
		model.Chooser
	}
}

func (r *route) score(histories []graph.History, sink model.Sink) {
	r.sink, r.histories, r.positions = sink, r.histories[:0], r.positions[:0]
	for at, h := range histories {
		for _, cell := range r.cells {
			if cell.Groups.Group(h.User) == r.group {
				r.histories, r.positions = append(r.histories, h), append(r.positions, at)
				break
			}
		}
	}
	if chooser, ok := sink.(model.Chooser); ok {
		r.choosing.route, r.choosing.Chooser = r, chooser
		r.scorer.Score(r.histories, &r.choosing)
		return
	}
	r.scorer.Score(r.histories, r)
}

func (r *route) User(at int, reach []uint32) {
	r.user = r.histories[at].User
	r.sink.User(r.positions[at], reach)
}

func (r *route) Scores(cell int, scores []float32) {
	if r.cells[cell].Groups.Group(r.user) == r.group {
		r.sink.Scores(cell, scores)
	}
}

func (r *route) Common(cell int, scores []float32) {
	if r.cells[cell].Groups.Group(r.user) == r.group {
		r.sink.Common(cell, scores)
	}
}
