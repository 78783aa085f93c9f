package walk

import (
	"math"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/model"
)

const (
	// flock is how many walks take the third step at once. Its arrays stay in the first-level cache.
	flock = 1024
	// Runs are grouped by pieces of 2^pieceShift edges of the items' rows.
	pieceShift = 13
	// edgesPerWalk is the most edges for each walk at which reading all of them in
	// order is quicker than waiting for those that the walks take.
	edgesPerWalk = 32
	// ahead is how many runs or parties early their walks' places are fetched.
	ahead = 3
)

// scratch is the sampler's room between steps.
type scratch struct {
	keys, pieces, next []uint32
	grouped            []run
	unsorted           []uint32
	factors            []float32

	edges         *[flock]uint32
	pairs, shared *[flock]float32
}

// secondStep takes the block's walks from their items to users.
func (s *sampler) secondStep() {
	s.at = array.Large(s.at, len(s.parties)*s.stride, s.size*s.stride)
	if s.forward.on() {
		s.places = array.Large(s.places, len(s.at), cap(s.at))
	}
	s.keys = s.keys[:0]
	for _, r := range s.runs {
		s.keys = append(s.keys, s.Items.Start[r.item])
	}
	s.pieces, s.grouped = array.Resize(s.pieces, len(s.Items.Edge)>>pieceShift+2), array.Resize(s.grouped, len(s.runs))
	countBuckets(s.pieces, s.keys, pieceShift)
	s.next = append(s.next[:0], s.pieces...)
	deal(s.grouped, s.runs, s.keys, s.next, pieceShift)

	for piece, to := range s.pieces[1:] {
		from := s.pieces[piece]
		s.fetchRows(s.grouped[from:to])
		for n := from; n < to; n++ {
			if s.regions > 1 {
				later := s.grouped[min(int(n+ahead), len(s.grouped)-1)]
				s.fetchWalks(int(later.from), int(min(later.to, later.from+flock)), nil)
			}
			s.pick(s.grouped[n])
		}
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
		vec.Prefetch(s.Items.Edge[from:to])
		if s.forward.on() {
			vec.Prefetch(s.forward.places[from:to])
		}
	}
}

// pick takes a run's second step. It writes over the start of its party's next
// run, which is still to come.
func (s *sampler) pick(r run) {
	random, row := &s.parties[r.party].random, s.Items.Start[r.item]
	for from := r.from; from < r.to; from += flock {
		edges := s.edges[:vec.PadLanes(int(min(flock, r.to-from)))]
		random.Draw(edges, s.Items.Start[r.item+1]-row)
		vec.Gather(s.at[from:], s.Items.Edge[row:], edges)
		if s.forward.on() {
			vec.Gather(s.places[from:], s.forward.places[row:], edges)
		}
	}
}

// thirdStep takes the block's walks from their users to items, and tallies them.
func (s *sampler) thirdStep(sink model.Sink) {
	s.bounds = array.Resize(s.bounds, len(s.parties)*(s.regions+1))
	for w := range s.weightings {
		if s.weightings[w].weighting != plain {
			s.weights[w] = array.Large(s.weights[w], len(s.at), cap(s.at))
		}
	}
	for n := range s.parties {
		s.sortByRegion(n)
	}
	if s.overlaps != nil {
		s.overlaps.begin(len(s.parties), func(n int) []uint32 { return s.histories[s.parties[n].history].Items })
	}
	for region := range s.regions {
		s.enter(region)
		for n := range s.parties {
			if s.regions > 1 {
				from, to := s.within(min(n+ahead, len(s.parties)-1), region)
				s.fetchWalks(from, to, s.weights)
			}
			for from, to := s.within(n, region); from < to; from += flock {
				s.fly(n, from, min(from+flock, to))
			}
			if region == s.regions-1 {
				s.tally(n, sink)
			}
		}
	}
}

// within returns the places of a party's walks that are in a region.
func (s *sampler) within(party, region int) (from, to int) {
	bounds := s.bounds[party*(s.regions+1)+region:]
	return party*s.stride + int(bounds[0]), party*s.stride + int(bounds[1])
}

func (s *sampler) fetchWalks(from, to int, weights [][]float32) {
	vec.Prefetch(s.at[from:to])
	if s.forward.on() {
		vec.Prefetch(s.places[from:to])
	}
	for _, some := range weights {
		if some != nil {
			vec.Prefetch(some[from:to])
		}
	}
}

// sortByRegion sorts a party's walks, and starts their weights with the first item's factor.
func (s *sampler) sortByRegion(n int) {
	p, first := &s.parties[n], n*s.stride
	at, bounds := s.at[first:][:p.walks], s.bounds[n*(s.regions+1):][:s.regions+1]
	if s.regions == 1 {
		bounds[0], bounds[1] = 0, uint32(p.walks)
	} else {
		countBuckets(bounds, at, s.shift)
	}
	for _, w := range p.needs {
		if factor := s.weightings[w].factor; factor != nil {
			for _, r := range s.runs[p.runs:p.runEnd] {
				vec.Affine(s.weights[w][r.from:r.to], s.weights[w][r.from:], 0, factor[r.item])
			}
			sortLike(s, s.weights[w][first:], &s.factors, at, bounds)
		}
	}
	if s.forward.on() {
		sortLike(s, s.places[first:], &s.unsorted, at, bounds)
	}
	sortLike(s, at, &s.unsorted, at, bounds)
	clear(s.at[first+p.walks : first+s.stride]) // the third step reads these as users
}

// sortLike sorts values by the regions of users, which it may be.
func sortLike[T any](s *sampler, values []T, room *[]T, users, bounds []uint32) {
	if s.regions > 1 {
		*room, s.next = array.Resize(*room, len(users)), append(s.next[:0], bounds...)
		deal(*room, values, users, s.next, s.shift)
		copy(values, *room)
	}
}

// enter prepares for the block's walks through a region.
func (s *sampler) enter(region int) {
	first, end, walks := uint32(region<<s.shift), uint32(min((region+1)<<s.shift, s.Users.Len())), 0
	for n := range s.parties {
		from, to := s.within(n, region)
		walks += to - from
	}
	if s.overlaps != nil {
		s.overlaps.enter(first, end)
		// So many walks meet nearly everyone.
		all := walks > 4*int(end-first)
		for n := 0; n < len(s.parties) && !all; n++ {
			from, to := s.within(n, region)
			s.overlaps.meet(s.at[from:to])
		}
		s.overlaps.count(all)
	}
	if from, to := s.Users.Start[first], s.Users.Start[end]; s.regions > 1 && int(to-from) <= edgesPerWalk*walks {
		s.ends.prefetch(from, to)
	}
}

// fly weighs a flock of a party's walks, and takes their third step.
func (s *sampler) fly(n, from, to int) {
	p, at, edges := &s.parties[n], s.at[from:to], s.edges[:to-from]
	counted := false
	for _, w := range p.needs {
		weighting, pairs := &s.weightings[w], s.pairs[:len(at)]
		if weighting.pair == nil {
			continue
		}
		if weighting.overlaps && !counted {
			s.overlaps.with(s.shared[:], n, at)
			counted = true
		}
		vec.Gather(pairs, weighting.user, at)
		m, weights := meetings{weighting.of(s.histories[p.history]), pairs, s.shared[:], s.meanJaccard}, s.weights[w][from:to]
		if weighting.factor == nil {
			weighting.pair(weights, m)
		} else {
			weighting.pair(pairs, m)
			vec.Multiply(weights, weights, pairs)
		}
	}
	if s.forward.on() {
		p.random.Skip(edges, s.places[from:to], at, s.Users.Start, s.forward.halfLife)
	} else {
		p.random.Step(edges, at, s.Users.Start)
	}
	s.ends.gather(at, edges)
}
