package walk

import (
	"math"

	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/science/graph"
)

const (
	// maxLaneNodes bounds the memory of a thread's lanes, at 128 bytes a node or more.
	maxLaneNodes = 640_000
	// rowCost is that of each item in a hub's row, which comes from memory.
	rowCost = 0.375
	// visitCost is that of turning to another user's items: a cache miss and a wrongly predicted branch.
	visitCost = 40
)

// exactWork estimates what a user costs the exact engine either way, in
// nanoseconds. It chooses between ways that round differently, so its constants
// are part of the results.
type exactWork struct {
	*graph.Graph
	hubs                  hubs
	reachedDegree, inLane float64
}

func newExactWork(g *graph.Graph, h hubs) exactWork {
	nodes := g.Users.Len() + g.Items.Len()
	work := exactWork{g, h, g.Users.ReachedDegree(), float64(len(g.Users.Edge)/6 + 6*nodes)}
	if sparse.Tiles(g.Users, g.Items.Len()) {
		work.inLane = float64(len(g.Users.Edge)/24 + 2*nodes)
	}
	if nodes > maxLaneNodes {
		work.inLane = math.Inf(1)
	}
	return work
}

func (w exactWork) alone(items []uint32) float64 {
	var met, rows float64
	for _, item := range items {
		if w.hubs.has(item) {
			rows += float64(w.Items.Len())
		} else {
			met += float64(w.Items.Degree(item))
		}
	}
	visits := min(met, float64(w.Users.Len()))
	return float64(rows*rowCost) + met + float64(visits*visitCost) + min(float64(met*w.reachedDegree), float64(len(w.Users.Edge)))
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
