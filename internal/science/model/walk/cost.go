package walk

import (
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
)

// cost is [model.Definition.Cost], in nanoseconds.
func cost(s model.Spec, g *graph.Graph) func(user uint32) float64 {
	if s.Values["engine"] == engineExact {
		return exactCost(s, g)
	}
	w, walks := variantsOf[s.Definition].similar, s.Values.Float("walks")
	l := layout{walks: int(walks), byUser: true}
	l.cut(g, l.regionShift(g))
	edges := float64(len(g.Users.Edge))
	perWalk, fixed := 1.2+min(edges/2e6, 1), 500.0
	if l.regions > 1 {
		// The fewer walks there are to each edge, the more of them wait for memory.
		perWalk, fixed = 3.5+min(edges/walks/4000, 8), fixed+float64(50*min(l.regions, l.walks))
	}
	if w != plain || goesForward(s) || !s.Weighting().Uniform() {
		perWalk *= 1.5
	}
	inBlock := 0.0
	if w.overlaps {
		block := overlapBlock(min(g.Users.Len(), 1<<l.shift))
		inBlock = blockOverlapCost(g, g.Users.ReachedDegree(), block, block*int(walks)) / float64(block)
	}
	return func(user uint32) float64 {
		items := g.Users.Row(user)
		cost := fixed + float64(perWalk*walks) + float64(60*min(len(items), l.walks))
		if w.overlaps {
			cost += min(inBlock, singleOverlapCost(g, items))
		}
		return cost
	}
}

func exactCost(s model.Spec, g *graph.Graph) func(user uint32) float64 {
	v := variantsOf[s.Definition]
	var hubSizes []uint32
	if v.usesHubs(s) {
		hubSizes = payingHubs(g)
	}
	work := newExactWork(g, hubSizes)
	alone, inLane := 1.0, work.inLane
	if goesForward(s) {
		alone, inLane = 3, float64(len(g.Users.Edge)/12+2*g.Items.Len())
	}
	if v.similar != plain {
		inLane += float64(g.Users.Len())
	}
	if v.similar.overlaps {
		inLane += float64(work.inLane / 2)
	}
	return func(user uint32) float64 {
		if cost := work.alone(g.Users.Row(user)); cost <= work.inLane {
			return alone * cost
		}
		return inLane
	}
}

// room is [model.Definition.Room]: a block of walks, or the exact engine's lanes.
func room(s model.Spec, g *graph.Graph) int64 {
	if s.Values["engine"] == engineWalk {
		return min(4*int64(len(g.Users.Edge)), blockBytes)
	}
	if g.Users.Len()+g.Items.Len() > maxLaneNodes {
		return 0
	}
	return 4 * vec.LaneCount * int64(3*g.Items.Len()+2*g.Users.Len())
}
