// Package ease holds EASE (Steck 2019), a dense item-to-item matrix in closed form:
//
//	P = (AᵀA + l2·I)⁻¹,  B(a, i) = −P(a, i) / P(i, i),  B(i, i) = 0
package ease

import (
	"slices"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/param"
)

// EASE scores the weighted sum of B's rows of the user's items.
var EASE = &model.Definition{
	Name: "ease",
	Doc:  "A dense item-to-item matrix by ridge regression; fitting takes 6 to 8 bytes for each pair of items.",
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
		return func(user uint32) float64 { return float64(g.Items.Len()) * (0.3 + float64(g.Users.Degree(user))/25) }
	},
	Open: open,
}

func fitKey(s model.Spec) string { return "ease l2=" + s.Values["l2"] }

// band is how many of B's columns are stored together: for each band, its piece
// of every row. A band stays in the cache while a block of users sums its rows.
const band = 4 * vec.LaneCount

func padded(items int) int { return (items + band - 1) / band * band }

func open(pass model.Pass) func() model.Scorer {
	weights := array.Get[float32](pass.Fitted[fitKey(pass.Cells[0].Spec)], "weights")
	return func() model.Scorer {
		s := &scorer{items: pass.Graph.Items.Len(), weights: weights}
		for _, cell := range pass.Cells {
			s.weighers = append(s.weighers, model.Weigher{Weighting: cell.Weighting()})
		}
		return s
	}
}

type scorer struct {
	items    int
	weights  []float32
	weighers []model.Weigher // of each cell

	shares, scores, spare []float32
}

func (s *scorer) Score(histories []graph.History, sink model.Sink) {
	for first := range s.weighers {
		same := func(w model.Weigher) bool { return w.Weighting == s.weighers[first].Weighting }
		if slices.IndexFunc(s.weighers, same) < first {
			continue
		}
		s.sum(histories, &s.weighers[first])
		for n := range histories {
			sink.User(n, nil)
			for cell, w := range s.weighers {
				if same(w) {
					s.spare = append(s.spare[:0], s.scores[n*padded(s.items):][:s.items]...)
					sink.Scores(cell, s.spare)
				}
			}
		}
	}
}

// sum sets scores to a padded row for each history.
func (s *scorer) sum(histories []graph.History, weigher *model.Weigher) {
	s.shares = s.shares[:0]
	for _, h := range histories {
		s.shares = append(s.shares, weigher.Of(h)...)
	}
	stride := padded(s.items)
	s.scores = array.Resize(s.scores, len(histories)*stride)
	for left := 0; left < stride; left += band {
		rows, shares := s.weights[left*s.items:][:band*s.items], s.shares
		for n, h := range histories {
			sums := s.scores[n*stride+left:][:band]
			clear(sums)
			vec.AddRows(sums, rows, h.Items, shares)
			shares = shares[len(h.Items):]
		}
	}
}
