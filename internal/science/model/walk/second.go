package walk

import (
	"math"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/numeric/vec"
)

// Runs are grouped by pieces of 2^pieceShift edges of the items' rows.
const pieceShift = 13

// secondStep takes the block's walks from their items to users.
func (s *sampler) secondStep() {
	s.at = array.Large(s.at, len(s.parties)*s.stride, s.size*s.stride)
	if s.forward.on() && s.byUser {
		s.places = array.Large(s.places, len(s.at), cap(s.at))
	}
	s.groupRuns()
	for piece, end := range s.pieces[1:] {
		runs := s.grouped[s.pieces[piece]:end]
		s.fetchRows(runs)
		for ; len(runs) > 0; runs = runs[min(fetchedAtOnce, len(runs)):] {
			some := runs[:min(fetchedAtOnce, len(runs))]
			for _, r := range some {
				s.fetchWalks(int(r.from), int(min(r.to, r.from+batch)), nil)
			}
			for _, r := range some {
				s.pick(r)
			}
		}
	}
}

// groupRuns sets grouped and pieces. A party's runs stay in their order.
func (s *sampler) groupRuns() {
	s.rowStarts = s.rowStarts[:0]
	for _, r := range s.runs {
		s.rowStarts = append(s.rowStarts, s.Items.Start[r.item])
	}
	s.pieces, s.grouped = array.Resize(s.pieces, len(s.Items.Edge)>>pieceShift+2), array.Resize(s.grouped, len(s.runs))
	clear(s.pieces)
	vec.CountBuckets(s.pieces, s.rowStarts, pieceShift)
	sparse.Starts(s.pieces)
	s.next = append(s.next[:0], s.pieces...)
	for n, start := range s.rowStarts {
		s.grouped[s.next[start>>pieceShift]] = s.runs[n]
		s.next[start>>pieceShift]++
	}
}

// fetchRows reads the rows of some runs' items ahead, if the runs will read much of them.
func (s *sampler) fetchRows(runs []run) {
	first, last, walks := uint32(math.MaxUint32), uint32(0), 0
	for _, r := range runs {
		first, last, walks = min(first, r.item), max(last, r.item), walks+int(r.to-r.from)
	}
	if walks == 0 {
		return
	}
	if from, to := s.Items.Start[first], s.Items.Start[last+1]; int(to-from) <= edgesPerWalk*walks {
		if s.byUser {
			s.fetched += fetch(s.Items.Edge[from:to])
		}
		if s.forward.on() {
			s.fetched += fetch(s.forward.places[from:to])
			s.fetched += fetch(s.forward.ends[from:to])
		}
	}
}

// pick takes a run's second step, and draws where a forward walk's third goes. It
// may write over the start of its party's next run, which is still to come.
func (s *sampler) pick(r run) {
	random, row := &s.parties[r.party].random, s.Items.Start[r.item]
	for from := r.from; from < r.to; from += batch {
		edges := s.edges[:min(batch, r.to-from)]
		if len(edges) > vec.LaneCount { // a few more reads cost less than a ragged end
			edges = edges[:vec.PadLanes(len(edges))]
		}
		random.Draw(edges, s.Items.Start[r.item+1]-row)
		places := s.at
		if s.byUser {
			vec.Gather(s.at[from:], s.Items.Edge[row:], edges)
			places = s.places
		}
		if s.forward.on() {
			places = places[from:][:len(edges)]
			vec.Gather(places, s.forward.places[row:], edges)
			vec.Gather(edges, s.forward.ends[row:], edges)
			random.Skip(places, edges, uint32(len(s.Users.Edge)), s.forward.halfLife)
		}
	}
}
