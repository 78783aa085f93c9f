package walk

import (
	"math"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
)

// exact is the engine that computes the expectation, by spreading a user's
// chances over the graph step by step.
//
// A user who reaches little of the graph goes alone, along the edges reached.
// The others go in lanes, sixteen at a time over every edge. The two ways round
// differently, so the choice rests on the graph and the user and nothing else.
// So does that of [hubs], which spare a user alone their most popular items.
type exact struct {
	emitter
	work  exactWork
	needs []int // positions in weightings

	first  firstStep
	starts []float32
	// lesser has those of a user's items that are no hubs, with their starts.
	lesser           []uint32
	lesserStarts     []float32
	met              *sparse.Sum   // by user
	ends             []*sparse.Sum // by item, for each weighting
	shared           []float32
	factors          []float32
	startAt, carried []float32 // by item, and along one timeline; for forward walks

	lanes *lanes // made on first use
}

func newExact(p *pass, work exactWork) *exact {
	e := &exact{emitter: newEmitter(p), work: work, first: newFirstStep(p.first), met: sparse.NewSum(p.Users.Len())}
	for range p.weightings {
		e.ends = append(e.ends, sparse.NewSum(p.Items.Len()))
	}
	return e
}

func (e *exact) Score(histories []graph.History, sink model.Sink) {
	var waiting [vec.LaneCount]int
	lanes := 0
	for at, h := range histories {
		if e.work.alone(h.Items) <= e.work.inLane {
			e.emit(sink, at, h.User, e.spreadAlone(h))
		} else {
			waiting[lanes] = at
			lanes++
		}
		if lanes == len(waiting) || lanes > 0 && at == len(histories)-1 {
			e.scoreInLanes(histories, waiting[:lanes], sink)
			lanes = 0
		}
	}
}

// start returns what each of a history's items passes to every one of its users:
// the first step's chance, times the item's factor, over its popularity.
func (e *exact) start(h graph.History, w boundWeighting) []float32 {
	chances := e.first.chancesOf(h)
	e.starts = array.Resize(e.starts, len(h.Items))
	for n, item := range h.Items {
		e.starts[n] = float32(chances[n] / float64(e.Items.Degree(item)))
		if w.factor != nil {
			e.starts[n] *= w.factor[item]
		}
	}
	return e.starts
}

// spreadAlone sets a user's sums, and returns the items that they are for.
func (e *exact) spreadAlone(h graph.History) (reach []uint32) {
	var overlaps bool
	e.needs, overlaps = e.needed(e.needs[:0], h)
	if overlaps {
		e.met.CountRows(e.Items, h.Items)
		_, shared := e.met.Take()
		e.shared = append(e.shared[:0], shared...)
	}
	for _, at := range e.needs {
		w := e.weightings[at]
		items, shares := h.Items, e.start(h, w)
		lesser, lesserShares := e.withoutHubs(items, shares)
		e.met.WeighRows(e.Items, lesser, lesserShares)
		met, mass := e.met.Take()

		e.factors = array.Resize(e.factors, len(met))
		if e.forward.on() {
			vec.Affine(mass, mass, 0, 1)
		} else {
			vec.Gather(e.factors, e.inverseDegree, met)
			vec.Multiply(mass, mass, e.factors)
		}
		if w.pair != nil {
			vec.Gather(e.factors, w.user, met)
			w.pair(e.factors, meetings{w.of(h), e.factors, e.shared, e.meanJaccard})
			vec.Multiply(mass, mass, e.factors)
		}
		// All weightings must reach the same items, even where a product underflows.
		vec.Raise(mass, mass, math.SmallestNonzeroFloat32)
		if e.forward.on() {
			e.followAlone(e.ends[at], items, shares, met, mass)
		} else {
			e.ends[at].WeighRows(e.Users, met, mass)
		}
		for n, item := range items {
			if e.work.hubs.has(item) {
				e.ends[at].AddScaled(e.work.hubs.row(item), shares[n])
			}
		}
		reach, e.sums[at] = e.ends[at].Take()
	}
	return reach
}

func (e *exact) withoutHubs(items []uint32, shares []float32) ([]uint32, []float32) {
	e.lesser, e.lesserStarts = e.lesser[:0], e.lesserStarts[:0]
	for n, item := range items {
		if !e.work.hubs.has(item) {
			e.lesser, e.lesserStarts = append(e.lesser, item), append(e.lesserStarts, shares[n])
		}
	}
	return e.lesser, e.lesserStarts
}
