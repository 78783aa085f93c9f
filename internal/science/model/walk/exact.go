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

	users   []uint32
	chances []float64
	starts  []float32
	// lesser has those of a user's items that are no hubs, with their starts.
	lesser       []uint32
	lesserStarts []float32
	met          *sparse.Sum   // by user
	ends         []*sparse.Sum // by item, for each weighting
	shared       []float32
	factors      []float32

	lanes *lanes // made on first use
}

func newExact(p *pass, work exactWork) *exact {
	e := &exact{emitter: newEmitter(p), work: work, met: sparse.NewSum(p.Users.Len())}
	for range p.weightings {
		e.ends = append(e.ends, sparse.NewSum(p.Items.Len()))
	}
	return e
}

func (e *exact) Score(histories []graph.History, sink model.Sink) {
	e.users = e.users[:0]
	for _, h := range histories {
		e.users = append(e.users, h.User)
	}
	users := e.users
	var waiting [vec.LaneCount]int
	lanes := 0
	for at, user := range users {
		if e.work.alone(user) <= e.work.inLane {
			e.emit(sink, at, user, e.spreadAlone(user))
		} else {
			waiting[lanes] = at
			lanes++
		}
		if lanes == len(waiting) || lanes > 0 && at == len(users)-1 {
			e.scoreInLanes(users, waiting[:lanes], sink)
			lanes = 0
		}
	}
}

// start returns a user's items, and what each passes to every one of its users:
// the first step's chance, times the item's factor, over its popularity.
func (e *exact) start(user uint32, w boundWeighting) (items []uint32, shares []float32) {
	items = e.firstItems(user)
	e.chances, e.starts = array.Resize(e.chances, len(items)), array.Resize(e.starts, len(items))
	e.firstChances(e.chances)
	for n, item := range items {
		e.starts[n] = float32(e.chances[n] / float64(e.Items.Degree(item)))
		if w.factor != nil {
			e.starts[n] *= w.factor[item]
		}
	}
	return items, e.starts
}

// spreadAlone sets a user's sums, and returns the items that they are for.
func (e *exact) spreadAlone(user uint32) (reach []uint32) {
	var overlaps bool
	e.needs, overlaps = e.needed(e.needs[:0], user)
	if overlaps {
		e.met.CountRows(e.Items, e.firstItems(user))
		_, shared := e.met.Take()
		e.shared = append(e.shared[:0], shared...)
	}
	for _, at := range e.needs {
		w := e.weightings[at]
		items, shares := e.start(user, w)
		lesser, lesserShares := e.withoutHubs(items, shares)
		e.met.WeighRows(e.Items, lesser, lesserShares)
		met, mass := e.met.Take()

		e.factors = array.Resize(e.factors, len(met))
		vec.Gather(e.factors, e.inverseDegree, met)
		vec.Multiply(mass, mass, e.factors)
		if w.pair != nil {
			vec.Gather(e.factors, w.user, met)
			w.pair(e.factors, meetings{w.user[user], e.factors, e.shared, e.meanJaccard})
			vec.Multiply(mass, mass, e.factors)
		}
		// All weightings must reach the same items, even where a product underflows.
		vec.Raise(mass, mass, math.SmallestNonzeroFloat32)
		e.ends[at].WeighRows(e.Users, met, mass)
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
