package walk

import (
	"slices"

	"github.com/meander/meander/internal/numeric/rng"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
)

// These two are part of the results: other values draw other walks.
const (
	// round is the most walks whose weights are added one by one, so that float32's
	// rounding stays far below the sampling noise.
	round = 1 << 16
	// batch is how many walks draw a step at once. Its array stays in the first-level cache.
	batch = 1024
)

// maxRuns ends a block of long histories early, before its runs take much memory.
const maxRuns = 1 << 18

// sampler is the engine that draws walks.
//
// A walk's steps read the graph at random, and on a large graph they would wait
// for memory. So the walks of a whole block of histories take each step together,
// in the order of where they are in the graph (after FlashMob, Yang et al. 2021):
// the second step item by item, and the third region by region.
//
// The walks are still independent. Each party draws from generators of its own,
// in an order that depends on the graph and itself alone.
type sampler struct {
	emitter
	*layout
	stream rng.Stream
	first  firstStep

	// The block at hand. Each of its arrays has layout.stride places for each party.
	histories []graph.History
	parties   []party
	runs      []run
	at        []uint32    // where each walk is: at a user or a place, and later at an item
	places    []uint32    // the place that a forward walk goes to, where at has its user
	weights   [][]float32 // for each weighting but the plain one
	bounds    []uint32    // for each party, where each region's walks start, and where the last one's end

	scratch
	overlaps *overlaps
	// tallies has a sum for each weighting, and totals that of its rounds.
	tallies, totals []*sparse.Sum
}

// scratch is the sampler's room within a step.
type scratch struct {
	edges             *[batch]uint32
	rowStarts, pieces []uint32
	starts, next      []uint32 // of a counting sort's buckets
	grouped           []run
	unsorted          []uint32
	fetched           uint32 // see [fetch]
	factors, pairs    []float32
}

// party is the walks of one history, or one round of them.
type party struct {
	random       vec.Random
	history      int // in sampler.histories
	done, walks  int // those of the history's earlier rounds, and of this one
	needs        []int
	runs, runEnd int // in sampler.runs
}

// run is those of a party's walks that start with one item.
type run struct{ party, item, from, to uint32 }

func newSampler(p *pass, l *layout, seed int) *sampler {
	s := &sampler{
		emitter: newEmitter(p), layout: l, stream: rng.New("walk", seed), first: newFirstStep(p.first),
		edges:   new([batch]uint32),
		weights: make([][]float32, len(p.weightings)),
	}
	for _, w := range p.weightings {
		// Lost forward walks end past the last item.
		s.tallies = append(s.tallies, sparse.NewSum(p.Items.Len()+vec.LaneCount))
		if l.walks > round {
			s.totals = append(s.totals, sparse.NewSum(p.Items.Len()))
		}
		if w.overlaps && s.overlaps == nil {
			s.overlaps = newOverlaps(p.Graph)
		}
	}
	return s
}

func (s *sampler) Block() int { return s.size / s.rounds() }

func (s *sampler) Score(histories []graph.History, sink model.Sink) {
	s.histories = histories
	// Blocks of equal size share the most.
	left := len(histories) * s.rounds()
	blocks := max(1, (left+s.size-1)/s.size)
	size := (left + blocks - 1) / blocks
	for at := range histories {
		for done := 0; done < s.walks; done += round {
			s.addParty(at, done)
			left--
			if len(s.parties) == size || len(s.runs) > maxRuns || left == 0 {
				s.secondStep()
				s.thirdStep(sink)
				s.parties, s.runs = s.parties[:0], s.runs[:0]
			}
		}
	}
}

// addParty takes the first step of a history's next round.
func (s *sampler) addParty(history, done int) {
	n, h := len(s.parties), s.histories[history]
	s.parties = slices.Grow(s.parties, 1)[:n+1]
	p := &s.parties[n]
	p.history, p.done, p.walks, p.runs = history, done, min(round, s.walks-done), len(s.runs)
	p.needs, _ = s.needed(p.needs[:0], h)
	own := s.stream.For(h.Key).For(uint64(done))
	p.random.Seed(own.For(0))
	from := uint32(n * s.stride)
	for at, count := range s.first.draw(h, p.walks, &own, &p.random) {
		if count > 0 {
			s.runs = append(s.runs, run{uint32(n), h.Items[at], from, from + count})
			from += count
		}
	}
	p.runEnd = len(s.runs)
}

// tally adds up a party whose walks have ended, and gives sink the scores if it
// is its history's last.
func (s *sampler) tally(n int, sink model.Sink) {
	p, items := &s.parties[n], s.Items.Len()
	ends, sums := s.at[n*s.stride:][:p.walks], s.tallies
	for _, w := range p.needs {
		tally := s.tallies[w]
		tally.Begin(p.walks)
		if s.weightings[w].weighting == plain {
			tally.Add(ends, 1)
		} else {
			tally.AddEach(ends, s.weightsOf(w, n))
		}
		clear(tally.Values()[items:])
		if s.walks > round {
			if sums = s.totals; p.done == 0 {
				sums[w].Begin(s.walks)
			}
			sums[w].AddEach(tally.Take())
		}
	}
	if p.done+p.walks == s.walks {
		s.emitSums(sink, p.history, s.histories[p.history].User, sums, p.needs, s.walks)
	}
}
