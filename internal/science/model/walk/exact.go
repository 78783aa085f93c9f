package walk

import (
	"math"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
)

// exact is the engine that computes the expectation, by spreading a history's
// chances over the graph step by step.
//
// A history that reaches little of the graph goes alone, along the edges reached.
// The others go in lanes, sixteen at a time over every edge. The two ways round
// differently, so the choice rests on the graph and the history and nothing else.
// So does that of [hubs], which spare a history alone its most popular items.
type exact struct {
	emitter
	hubs  hubs
	work  exactWork
	needs []int // positions in weightings

	first  firstStep
	starts []float32
	// lesser has those of a history's items that are no hubs, with their starts.
	lesser       []uint32
	lesserStarts []float32
	met          *sparse.Sum   // by user
	ends         []*sparse.Sum // by item, for each weighting
	shared       []float32
	factors      []float32
	// Forward walks need the starts by item, and what is carried along a timeline.
	startAt, carried []float32

	lanes *lanes // made on first use
}

func newExact(p *pass, h hubs, work exactWork) *exact {
	e := &exact{emitter: newEmitter(p), hubs: h, work: work, first: newFirstStep(p.first), met: sparse.NewSum(p.Users.Len())}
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
			e.scoreAlone(h, at, sink)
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

func (e *exact) scoreAlone(h graph.History, at int, sink model.Sink) {
	var overlaps bool
	if e.needs, overlaps = e.needed(e.needs[:0], h); overlaps {
		e.met.CountRows(e.Items, h.Items)
		_, shared := e.met.Take()
		e.shared = append(e.shared[:0], shared...)
	}
	additions := 0
	for _, w := range e.needs {
		additions = e.spreadAlone(e.ends[w], h, e.weightings[w])
	}
	e.emitSums(sink, at, h.User, e.ends, e.needs, additions)
}

// spreadAlone begins a sum of where a history's walks end, and returns how many
// additions it took.
func (e *exact) spreadAlone(ends *sparse.Sum, h graph.History, w boundWeighting) (additions int) {
	shares := e.start(h, w)
	e.lesser, e.lesserStarts = e.lesser[:0], e.lesserStarts[:0]
	for n, item := range h.Items {
		if e.work.isHub(item) {
			additions += int(e.work.hubSizes[item])
		} else {
			e.lesser, e.lesserStarts = append(e.lesser, item), append(e.lesserStarts, shares[n])
		}
	}
	met, mass := e.meet(h, w)
	additions += sparse.Edges(e.Users, met)
	ends.Begin(additions)
	if e.forward.on() {
		e.followAlone(ends, h.Items, shares, met, mass)
		return additions
	}
	for n, other := range met {
		ends.Add(e.Users.Row(other), mass[n])
	}
	for n, item := range h.Items {
		if e.work.isHub(item) {
			e.hubs.addTo(ends, item, shares[n])
		}
	}
	return additions
}

// meet returns the users of the lesser items, and what each passes to every one
// of their own items or, in a forward walk, the weight of walks through them.
func (e *exact) meet(h graph.History, w boundWeighting) (met []uint32, mass []float32) {
	e.met.WeighRows(e.Items, e.lesser, e.lesserStarts)
	met, mass = e.met.Take()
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
	return met, mass
}
