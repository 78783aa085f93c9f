package ease

import (
	"math"
	"slices"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/dense"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
)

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
	touched               uint32 // keeps the compiler from dropping touch
}

// Block is large, as each block of users reads most of B from memory.
func (s *scorer) Block() int {
	const mostUsers, mostBytes = 768, 32 << 20
	return min(mostUsers, mostBytes/(4*max(1, s.items)))
}

func (s *scorer) Score(histories []graph.History, sink model.Sink) {
	for first := range s.weighers {
		same := func(w model.Weigher) bool { return w.Weighting == s.weighers[first].Weighting }
		if slices.IndexFunc(s.weighers, same) < first {
			continue
		}
		scores := s.sum(histories, &s.weighers[first])
		for n := range histories {
			sink.User(n, nil)
			for cell, w := range s.weighers {
				if same(w) {
					s.spare = append(s.spare[:0], scores.Row(n)...)
					sink.Scores(cell, s.spare)
				}
			}
		}
	}
}

// sum returns a row of scores for each history.
func (s *scorer) sum(histories []graph.History, weigher *model.Weigher) dense.Matrix[float32] {
	s.shares = s.shares[:0]
	for _, h := range histories {
		s.shares = append(s.shares, weigher.Of(h)...)
	}
	stride := padded(s.items) + vec.LaneCount // so that a band's sums spread over the cache
	s.scores = array.Resize(s.scores, len(histories)*stride)
	for left := 0; left < s.items; left += band {
		rows, shares := s.weights[left*s.items:][:band*s.items], s.shares
		if len(shares) > s.items { // most rows will be needed, and come faster in order
			s.touched = touch(rows)
		}
		for n, h := range histories {
			sums := s.scores[n*stride+left:][:band]
			clear(sums)
			vec.AddRows(sums, rows, h.Items, shares)
			shares = shares[len(h.Items):]
		}
	}
	return dense.Of(s.scores, len(histories), stride).SliceCols(0, s.items)
}

// touch reads values into the cache.
func touch(values []float32) (bits uint32) {
	for n := 0; n < len(values); n += vec.LaneCount {
		bits |= math.Float32bits(values[n])
	}
	return bits
}
