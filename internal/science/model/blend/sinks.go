package blend

import (
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/model"
)

// wholeSink keeps the parts' scores of every item.
type wholeSink struct {
	items, parts int
	scores       []float32 // by user, part and item

	first int // the part that is the scorer's cell 0
	at    int
	reach []uint32
}

func (w *wholeSink) row(at, part int) []float32 {
	return w.scores[(at*w.parts+part)*w.items:][:w.items]
}

func (w *wholeSink) User(at int, reach []uint32) { w.at, w.reach = at, reach }

func (w *wholeSink) Scores(cell int, scores []float32) {
	row := w.row(w.at, w.first+cell)
	if w.reach == nil {
		copy(row, scores)
		return
	}
	none := model.None
	for item := range row {
		row[item] = none
	}
	for n, item := range w.reach {
		row[item] = scores[n]
	}
}

func (w *wholeSink) Common(cell int, scores []float32) { w.Scores(cell, scores) }

// shortSink keeps the parts' scores of the shortlist.
type shortSink struct {
	*scorer
	first int // the part that is the scorer's cell 0
	at    int
	dense bool
	// matches pairs a position in the reach with a place on the shortlist.
	matches [][2]uint32
}

func (s *shortSink) User(at int, reach []uint32) {
	s.at, s.dense, s.matches = at, reach == nil, s.matches[:0]
	if s.dense {
		return
	}
	for n, item := range s.shortlists[at] {
		s.place[item] = uint32(n + 1)
	}
	for n, item := range reach {
		if place := s.place[item]; place != 0 {
			s.matches = append(s.matches, [2]uint32{uint32(n), place - 1})
		}
	}
	s.unmark(s.shortlists[at])
}

func (s *shortSink) Scores(cell int, scores []float32) {
	row := s.row(s.at, s.first+cell)
	if s.dense {
		vec.Gather(row, scores, s.shortlists[s.at])
		return
	}
	clear(row)
	for _, match := range s.matches {
		row[match[1]] = scores[match[0]]
	}
}

func (s *shortSink) Common(cell int, scores []float32) { s.Scores(cell, scores) }
