package walk

import (
	"math"
	"math/bits"

	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
)

const (
	// maxLaneNodes bounds the memory of a thread's lanes, at 128 bytes a node or more.
	maxLaneNodes = 640_000
	// These are the costs of each value in a hub's row, which comes from memory.
	fullRowCost, sparseRowCost = 0.25, 0.75
	// visitCost is that of turning to another user's items: a cache miss and a wrongly predicted branch.
	visitCost = 40
)

// exactWork estimates what a history costs the exact engine either way, in
// nanoseconds. It chooses between ways that round differently, so its constants
// are part of the results.
type exactWork struct {
	*graph.Graph
	hubSizes              []uint32 // as [hubs.sizes] has them
	reachedDegree, inLane float64
}

func newExactWork(g *graph.Graph, hubSizes []uint32) exactWork {
	nodes := g.Users.Len() + g.Items.Len()
	work := exactWork{g, hubSizes, g.Users.ReachedDegree(), float64(len(g.Users.Edge)/10 + 3*nodes)}
	if sparse.Tiles(g.Users, g.Items.Len()) {
		work.inLane = float64(len(g.Users.Edge)/24 + 2*nodes)
	}
	if nodes > maxLaneNodes {
		work.inLane = math.Inf(1)
	}
	return work
}

func (w exactWork) isHub(item uint32) bool { return w.hubSizes != nil && w.hubSizes[item] != 0 }

func (w exactWork) alone(items []uint32) float64 {
	var met, full, values int
	for _, item := range items {
		switch {
		case !w.isHub(item):
			met += w.Items.Degree(item)
		case int(w.hubSizes[item]) == w.Items.Len():
			full += w.Items.Len()
		default:
			values += int(w.hubSizes[item])
		}
	}
	rows := float64(float64(full)*fullRowCost) + float64(float64(values)*sparseRowCost)
	return rows + float64(met+min(met, w.Users.Len())*visitCost) + min(float64(float64(met)*w.reachedDegree), float64(len(w.Users.Edge)))
}

func (w exactWork) least(user uint32) float64 { return min(w.alone(w.Users.Row(user)), w.inLane) }

// total estimates the work for all users from evenly spaced ones.
func (w exactWork) total() (sum float64) {
	users := w.Users.Len()
	samples := min(users, 512)
	for n := range samples {
		sum += w.least(uint32(n * users / samples))
	}
	return float64(sum*float64(users)) / float64(samples)
}

// payingHubs is [foreseeHubs], but gives nil unless the hubs halve the work and
// save more than another task takes.
func payingHubs(g *graph.Graph) (sizes []uint32) {
	const task = 1e9
	without := newExactWork(g, nil).total()
	if without < 2*task {
		return nil
	}
	sizes, estimate := foreseeHubs(g)
	if with := newExactWork(g, sizes).total() + estimate.Cost; with+with > without {
		return nil
	}
	return sizes
}

// foreseeHubs estimates [hubs.sizes] and their fit.
func foreseeHubs(g *graph.Graph) (sizes []uint32, estimate model.Estimate) {
	sizes = make([]uint32, g.Items.Len())
	reachedDegree, room := g.Users.ReachedDegree(), int64(hubBytes(g))
	var reachedBy [65]int // by the logarithm of a number of steps
	for _, hub := range hubCandidates(g) {
		steps := float64(float64(g.Items.Degree(hub)) * reachedDegree)
		log := bits.Len64(uint64(steps))
		if reachedBy[log] == 0 {
			reachedBy[log] = 1 + int(reached(g, math.Ldexp(0.7, log)))
		}
		size, bytes := reachedBy[log], 8*int64(reachedBy[log])
		if fullRow*size >= g.Items.Len() {
			size, bytes = g.Items.Len(), 4*int64(g.Items.Len())
		}
		if estimate.Stored+bytes > room {
			break
		}
		// Storing and checking a byte takes about 2 ns.
		estimate.Cost += steps + float64(int64(g.Items.Degree(hub))*visitCost+2*bytes)
		sizes[hub], estimate.Stored = uint32(size), estimate.Stored+bytes
	}
	estimate.Memory = 2 * estimate.Stored
	return sizes, estimate
}

// reached estimates how many different items that many last steps end at.
func reached(g *graph.Graph, steps float64) (items float64) {
	perEdge := steps / float64(len(g.Items.Edge))
	for item := range uint32(g.Items.Len()) {
		expected := float64(perEdge * float64(g.Items.Degree(item)))
		items += expected / (1 + expected)
	}
	return items
}
