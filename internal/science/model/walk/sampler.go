package walk

import (
	"github.com/meander/meander/internal/numeric/rng"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
)

// These two are part of the results: other values draw other walks.
const (
	// flock is how many walks move together. Its arrays stay in the first-level cache.
	flock = 1024
	// round is the most walks whose weights are added one by one, so that
	// float32's rounding stays far below the sampling noise.
	round = 1 << 16
)

// sampler is the engine that draws walks.
//
// It first counts the walks that start with each item. Then it moves a flock of
// walks one step at a time, each step a short loop of its own: the loads of
// different walks overlap, and all those through one item read the same row.
// The walks are still independent, only sorted by their first step.
type sampler struct {
	emitter
	walks  int
	stream rng.Stream
	random vec.Random
	first  firstStep

	history  graph.History
	own      rng.Stream
	needs    []int // positions in weightings
	overlaps *overlaps
	// tallies has a sum for each weighting, and totals that of its rounds.
	tallies, totals []*sparse.Sum

	// The flock: its runs of walks with one first item, and where each walk is.
	runs            []run
	via, end        []uint32
	shared, weights []float32
}

type run struct {
	item     uint32
	from, to int
}

// newSampler takes the graph's Users.ReachedDegree.
func newSampler(p *pass, walks, seed int, reachedDegree float64) *sampler {
	const room = flock + 8 // a draw may write a vector past its end
	s := &sampler{
		emitter: newEmitter(p), walks: walks, first: firstStep{weigher: model.Weigher{Weighting: p.first}}, stream: rng.New("walk", seed),
		via: make([]uint32, room), end: make([]uint32, room),
		shared: make([]float32, flock), weights: make([]float32, flock),
	}
	for _, w := range p.weightings {
		s.tallies = append(s.tallies, sparse.NewSum(p.Items.Len()+vec.LaneCount))
		if walks > round {
			s.totals = append(s.totals, sparse.NewSum(p.Items.Len()+vec.LaneCount))
		}
		if w.overlaps && s.overlaps == nil {
			s.overlaps = newOverlaps(p.Graph, float64(min(walks, p.Users.Len()))*reachedDegree)
		}
	}
	return s
}

func (s *sampler) Score(histories []graph.History, sink model.Sink) {
	for at, h := range histories {
		s.emit(sink, at, h.User, s.sample(h))
	}
}

// sample draws a user's walks, sets sums, and returns the items that they are for.
func (s *sampler) sample(h graph.History) (reach []uint32) {
	var overlaps bool
	s.history = h
	s.needs, overlaps = s.needed(s.needs[:0], h)
	if overlaps {
		s.overlaps.begin(h.Items)
		defer s.overlaps.finish()
	}
	s.own = s.stream.For(h.Key)
	s.random.Seed(s.own.For(0))
	if s.walks <= round {
		s.walk(s.walks)
		return s.take(s.tallies)
	}
	for _, w := range s.needs {
		s.totals[w].Begin(s.walks)
	}
	for left := s.walks; left > 0; left -= round {
		s.walk(min(left, round))
		for _, w := range s.needs {
			s.totals[w].AddEach(s.tallies[w].Take())
		}
	}
	return s.take(s.totals)
}

// take sets sums. Every weight is positive, so all weightings reach the same items.
func (s *sampler) take(from []*sparse.Sum) (reach []uint32) {
	for _, w := range s.needs {
		reach, s.sums[w] = s.withoutLost(from[w].Take())
	}
	return reach
}

// walk draws that many walks into tallies.
func (s *sampler) walk(walks int) {
	for _, w := range s.needs {
		s.tallies[w].Begin(walks)
	}
	items, size := s.history.Items, 0
	for n, count := range s.first.draw(s.history, walks, &s.own, &s.random) {
		item := items[n]
		for left := int(count); left > 0; {
			r := run{item, size, min(size+left, flock)}
			s.random.Draw(s.via[r.from:r.to], s.Items.Start[item], uint32(s.Items.Degree(item)))
			s.runs, left, size = append(s.runs, r), left-(r.to-r.from), r.to
			if size == flock {
				s.fly(size)
				size = 0
			}
		}
	}
	s.fly(size)
}

// fly takes a flock, which holds the edges of its second step, to its end.
func (s *sampler) fly(size int) {
	via, end := s.via[:size], s.end[:size]
	if s.forward.on() {
		vec.Gather(end, s.forward.places, via)
		vec.Gather(via, s.Items.Edge, via)
		s.random.Skip(end, via, s.Users.Start, s.forward.halfLife)
		vec.Gather(end, s.forward.items, end)
	} else {
		s.random.Step(via, end, s.Items.Edge, s.Users.Start)
		if len(s.Narrow) > 0 {
			vec.GatherNarrow(end, s.Narrow, end)
		} else {
			vec.Gather(end, s.Users.Edge, end)
		}
	}

	for _, at := range s.needs {
		if w := s.weightings[at]; w.weighting == plain {
			s.tallies[at].Add(end, 1)
		} else {
			s.tallies[at].AddEach(end, s.weigh(w, via))
		}
	}
	s.runs = s.runs[:0]
}

// weigh returns the weight of each of the flock's walks, given the users that they met.
func (s *sampler) weigh(w boundWeighting, met []uint32) []float32 {
	weights := s.weights[:len(met)]
	vec.Gather(weights, w.user, met)
	if w.overlaps {
		s.overlaps.with(s.shared, met)
	}
	w.pair(weights, meetings{w.of(s.history), weights, s.shared, s.meanJaccard})
	if w.factor != nil {
		for _, r := range s.runs {
			vec.Affine(weights[r.from:r.to], weights[r.from:], w.factor[r.item], 0)
		}
	}
	return weights
}

// withoutLost drops the sums of the forward walks that ran past the end of a timeline.
func (s *sampler) withoutLost(reach []uint32, sums []float32) ([]uint32, []float32) {
	kept := 0
	for n, item := range reach {
		if int(item) < s.Items.Len() {
			reach[kept], sums[kept] = item, sums[n]
			kept++
		}
	}
	return reach[:kept], sums[:kept]
}
