package walk

import (
	"context"
	"math"
	"slices"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/portable"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
)

// forward is a last step that follows time. A user's timeline is their items in
// the order of Graph.Recent. A walk that comes to v through a ends g places after
// a in v's timeline, with the chance (1 − decay)·decay^(g−1). One that runs past
// the end is lost.
//
// The zero value is the uniform last step.
type forward struct {
	halfLife, decay float32
	// Only the sampler has the rest. items is Graph.Recent, and then vec.LaneCount
	// numbers past the last item's, at which lost walks end.
	items itemTable
	// For each of Items.Edge, places has where it is in items, and ends where its timeline ends.
	places, ends []uint32
}

func newForward(halfLife float64, timelines array.Set) forward {
	if halfLife == 0 {
		return forward{}
	}
	halfLife = max(halfLife, 1.0/64) // any less is a step of one place as well
	f := forward{halfLife: float32(halfLife), decay: float32(portable.Exp2(-1 / halfLife))}
	if timelines != nil {
		f.places, f.ends = array.Get[uint32](timelines, "places"), array.Get[uint32](timelines, "ends")
		f.items = itemTable{array.Get[uint32](timelines, "wide"), array.Get[uint16](timelines, "narrow")}
	}
	return f
}

func (f forward) on() bool { return f.halfLife > 0 }

var timelinesFit = model.Fit{
	Key: "timelines",
	Estimate: func(g *graph.Graph) model.Estimate {
		edges := int64(len(g.Users.Edge))
		return model.Estimate{Memory: 12 * edges, Stored: 11 * edges, Cost: 25 * float64(edges)}
	},
	Run: func(_ context.Context, work model.Work) (array.Set, error) {
		g := work.Graph
		places, ends, next := make([]uint32, len(g.Recent)), make([]uint32, len(g.Recent)), slices.Clone(g.Items.Start)
		for place, item := range g.Recent { // by ascending user, as an item's row is
			places[next[item]] = uint32(place)
			next[item]++
		}
		vec.Gather(ends, g.Users.Start[1:], g.Items.Edge)
		set := array.Set{"places": places, "ends": ends}
		if g.Items.Len()+vec.LaneCount <= 1<<16 {
			set["narrow"] = timelines[uint16](g)
		} else {
			set["wide"] = timelines[uint32](g)
		}
		return set, nil
	},
}

func timelines[T uint16 | uint32](g *graph.Graph) []T {
	items := make([]T, len(g.Recent)+vec.LaneCount)
	for place, item := range g.Recent {
		items[place] = T(item)
	}
	for lost := range vec.LaneCount {
		items[len(g.Recent)+lost] = T(g.Items.Len() + lost)
	}
	return items
}

// followAlone is [vec.Carry] for one history, whose items have shares, along the
// timelines of the users that it met.
func (e *exact) followAlone(ends *sparse.Sum, items []uint32, shares []float32, met []uint32, weights []float32) {
	e.startAt = array.Resize(e.startAt, e.Items.Len())
	for n, item := range items {
		e.startAt[item] = shares[n]
	}
	for n, other := range met {
		timeline := e.Recent[e.Users.Start[other]:e.Users.Start[other+1]]
		for e.startAt[timeline[0]] == 0 {
			timeline = timeline[1:]
		}
		e.carried = array.Resize(e.carried, len(timeline)-1)
		var carry float32
		for place := range e.carried {
			carry = vec.Fade(carry, e.forward.decay) + e.startAt[timeline[place]]
			e.carried[place] = max(carry*weights[n], math.SmallestNonzeroFloat32)
		}
		ends.AddEach(timeline[1:], e.carried)
	}
	for _, item := range items {
		e.startAt[item] = 0
	}
}
