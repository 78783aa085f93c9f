package blend

import (
	"math"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/portable"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/rank"
)

// mostHeld bounds each of a thread's two tables of scores, in numbers. A larger
// block of users is scored a piece at a time.
const mostHeld = 8 << 20

// scorer scores a mix on one thread. The nominating passes go first, and their
// scores for all items are kept until the shortlist is known. Of the other
// passes' scores, only the shortlist's are kept.
type scorer struct {
	*mix
	nominatingScorers, otherScorers []model.Scorer

	whole      wholeSink
	short      shortSink
	shortlists [][]uint32 // by user of the piece
	entries    []float32  // by user of the piece, part and place on the shortlist
	// place has, for each item, 1 + its place on the shortlist at hand. It is all 0 between uses.
	place   []uint32
	ranked  [][]uint32 // by nominator
	top     rank.Top
	spare   []float32
	blended []float32
}

func newScorer(m *mix) *scorer {
	s := &scorer{mix: m, place: make([]uint32, len(m.logPopularity)), ranked: make([][]uint32, len(m.nominators))}
	s.whole.items, s.whole.parts, s.short.scorer = len(m.logPopularity), m.early, s
	for _, pass := range m.nominating {
		s.nominatingScorers = append(s.nominatingScorers, pass.newScorer())
	}
	for _, pass := range m.others {
		s.otherScorers = append(s.otherScorers, pass.newScorer())
	}
	for range model.Block {
		s.shortlists = append(s.shortlists, []uint32{}) // as a reach, nil would mean every item
	}
	return s
}

// pieceSize returns how many users fit in mostHeld, in whole vectors of users if it can.
func pieceSize(perUser int) int {
	users := min(max(1, mostHeld/perUser), model.Block)
	if users > vec.LaneCount {
		users -= users % vec.LaneCount
	}
	return users
}

func (s *scorer) score(histories []graph.History, sink model.Sink) {
	size := pieceSize(s.parts * s.candidates)
	for from := 0; from < len(histories); from += size {
		piece := histories[from:min(from+size, len(histories))]
		s.entries = array.Resize(s.entries, len(piece)*s.parts*s.candidates)
		s.nominate(piece, from, sink)
		for n, scorer := range s.otherScorers {
			s.short.first = s.others[n].first
			scorer.Score(piece, &s.short)
		}
		for at := range piece {
			sink.User(from+at, s.shortlists[at])
			s.add(at, sink)
		}
	}
}

// row returns a part's scores of a user's shortlist.
func (s *scorer) row(at, part int) []float32 {
	return s.entries[(at*s.parts+part)*s.candidates:][:len(s.shortlists[at])]
}

// nominate makes the shortlists of a piece that starts at the sink's history first.
func (s *scorer) nominate(piece []graph.History, first int, sink model.Sink) {
	size := pieceSize(s.early * s.whole.items)
	for from := 0; from < len(piece); from += size {
		some := piece[from:min(from+size, len(piece))]
		s.whole.scores = array.Resize(s.whole.scores, len(some)*s.early*s.whole.items)
		for n, scorer := range s.nominatingScorers {
			s.whole.first = s.nominating[n].first
			scorer.Score(some, &s.whole)
		}
		for n := range some {
			at := from + n
			sink.User(first+at, nil)
			for turn, part := range s.nominators {
				s.ranked[turn] = append(s.ranked[turn][:0], s.best(sink, s.whole.row(n, part))...)
			}
			s.shortlists[at] = s.takeTurns(s.shortlists[at][:0])
			for part := range s.early {
				vec.Gather(s.row(at, part), s.whole.row(n, part), s.shortlists[at])
			}
		}
	}
}

func (s *scorer) best(sink model.Sink, scores []float32) []uint32 {
	if chooser, ok := sink.(model.Chooser); ok {
		s.spare = append(s.spare[:0], scores...)
		return chooser.Best(s.spare, s.candidates)
	}
	items, _ := s.top.Best(nil, scores, s.candidates)
	return items
}

// takeTurns lists each nominator's best item, then each one's second best, and so on.
func (s *scorer) takeTurns(shortlist []uint32) []uint32 {
	for depth := 0; depth < s.candidates && len(shortlist) < s.candidates; depth++ {
		for _, ranked := range s.ranked {
			if depth < len(ranked) && len(shortlist) < s.candidates && s.place[ranked[depth]] == 0 {
				shortlist, s.place[ranked[depth]] = append(shortlist, ranked[depth]), 1
			}
		}
	}
	s.unmark(shortlist)
	return shortlist
}

func (s *scorer) unmark(shortlist []uint32) {
	for _, item := range shortlist {
		s.place[item] = 0
	}
}

// add gives the sink a user's scores under every cell.
func (s *scorer) add(at int, sink model.Sink) {
	for part := range s.parts {
		squash(s.row(at, part))
	}
	s.blended = array.Resize(s.blended, len(s.shortlists[at]))
	for _, sum := range s.sums {
		for n, item := range s.shortlists[at] {
			s.blended[n] = sum.popularity * s.logPopularity[item]
		}
		for n, part := range sum.parts {
			vec.AddScaled(s.blended, s.row(at, part), sum.weights[n])
		}
		sink.Scores(sum.cell, s.blended)
	}
}

// squash replaces each score with asinh(2·score / mean |score|). None counts as 0.
func squash(scores []float32) {
	total := 0.0
	for n, score := range scores {
		if score == model.None {
			scores[n] = 0
		}
		total += math.Abs(float64(scores[n]))
	}
	scale := 2 * float64(len(scores)) / total
	for n, score := range scores {
		if score != 0 {
			x := float64(math.Abs(float64(score)) * scale)
			scores[n] = float32(math.Copysign(portable.Log(x+math.Sqrt(1+float64(x*x))), float64(score)))
		}
	}
}
