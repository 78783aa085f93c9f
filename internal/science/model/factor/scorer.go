package factor

import (
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/dense"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
)

// A thread scores a group of users by one product, which reads every item's
// vector once. The group is smaller where its scores would take more than mostBytes.
const (
	mostUsers = 11 * vec.PanelRows
	mostBytes = 32 << 20
)

// Scorer returns a scorer for one thread.
func (m *Model) Scorer() model.Scorer {
	s := &scorer{Model: m, padded: m.Items.Padded(), group: max(1, min(mostUsers, mostBytes/(4*max(1, m.Items.Cols))))}
	if m.Stranger != nil {
		s.stranger = m.Stranger()
	}
	return s
}

type scorer struct {
	*Model
	padded                 *dense.Packed[float32] // Items
	group                  int
	stranger               func(dst []float32, h graph.History)
	vectors, scores, spare []float32
}

func (s *scorer) Score(histories []graph.History, sink model.Sink) {
	for first := 0; first < len(histories); first += s.group {
		scores := s.multiply(histories[first:min(first+s.group, len(histories))])
		for n := range scores.Rows {
			sink.User(first+n, nil)
			s.give(sink, scores.Row(n))
		}
	}
}

// multiply returns a row of scores for each history.
func (s *scorer) multiply(histories []graph.History) Table {
	// Rows a power of two apart would compete for the same places in the caches.
	users, length, stride := len(histories), s.Items.Rows, s.padded.Cols+vec.LaneCount
	s.vectors, s.scores = array.Resize(s.vectors, users*length), array.Resize(s.scores, users*stride)
	vectors, scores := dense.Of(s.vectors, users, length), dense.Of(s.scores, users, stride).SliceCols(0, s.padded.Cols)
	for n, h := range histories {
		if h.User == graph.Stranger {
			s.stranger(vectors.Row(n), h)
		} else {
			copy(vectors.Row(n), s.Users.Row(int(h.User)))
		}
	}
	s.padded.Mul(scores, vectors)
	return scores.SliceCols(0, s.Items.Cols)
}

// give hands each cell its scores. The last one gets them without a copy.
func (s *scorer) give(sink model.Sink, scores []float32) {
	for cell, scale := range s.Scales {
		own := scores
		if cell < len(s.Scales)-1 {
			s.spare = append(s.spare[:0], scores...)
			own = s.spare
		}
		if scale != nil {
			vec.Multiply(own, own, scale)
		}
		sink.Scores(cell, own)
	}
}
