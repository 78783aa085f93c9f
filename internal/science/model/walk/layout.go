package walk

import (
	"math"
	"math/bits"

	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
)

// A region is a range of users whose items stay in a core's own cache. These
// constants are part of the results, since a party's draws go region by region.
const (
	regionBytes, regionUsers = 1 << 20, 1 << 13
	// Sorting walks into more regions than this is slow.
	manyRegions = 128
	// Regions grow, up to maxRegionUsers, until a party has this many walks in each.
	walksInRegion, maxRegionUsers = 64, 1 << 18
	// A graph within both of these is one region.
	smallBytes, smallUsers = 4 << 20, 1 << 15
)

// The larger a block, the more of its walks share each read from memory. One
// walk for each edge is enough, and blockBytes bounds a thread's memory.
const (
	leastParties = 16
	blockBytes   = 80 << 20
	maxParties   = 4096
)

// layout says how the sampler arranges the walks of a pass. It is read-only.
type layout struct {
	walks  int // of each history
	stride int // the room for a party's walks
	size   int // the most parties in a block
	// byUser is false where a walk's third step needs no user: in a forward walk of
	// weight 1. Regions are then ranges of places, and their size changes no result.
	byUser  bool
	shift   uint // turns a user, or a place, into a region
	regions int
	ends    itemTable // what the third step reads
}

func newLayout(p *pass, walks int) *layout {
	// The generators write and read up to a vector past a party's last walk.
	l := &layout{walks: walks, stride: vec.PadLanes(min(walks, round)) + vec.LaneCount}
	weighted, overlaps := 0, false
	for _, w := range p.weightings {
		if w.weighting != plain {
			weighted, overlaps = weighted+1, overlaps || w.overlaps
		}
	}
	arrays := 1
	l.byUser, l.ends = !p.forward.on() || weighted > 0, itemTable{p.Users.Edge, p.Narrow}
	if p.forward.on() {
		arrays, l.ends = arrays+min(weighted, 1), p.forward.items
	}
	l.cut(p.Graph, l.regionShift(p.Graph))
	if l.regions > 1 {
		arrays += weighted
	}

	wanted, most, bytes := max(leastParties, len(p.Users.Edge)/l.stride), maxParties, blockBytes
	if overlaps {
		wanted, most = max(wanted, leastOverlapBlock), overlapBlock(min(p.Users.Len(), 1<<l.shift))
		bytes -= overlapBytes
	}
	l.size = max(1, min(wanted, most, bytes/(4*arrays*l.stride)))
	return l
}

// keys returns the number of users or places.
func (l *layout) keys(g *graph.Graph) int {
	if l.byUser {
		return g.Users.Len()
	}
	return len(g.Users.Edge) + vec.LaneCount
}

func (l *layout) regionShift(g *graph.Graph) uint {
	keys, bytes := l.keys(g), 4*len(g.Users.Edge)
	if g.Items.Len() <= 1<<16 {
		bytes /= 2
	}
	if bytes <= smallBytes && (keys <= smallUsers || !l.byUser) {
		return uint(bits.Len(uint(keys)))
	}
	fitting := max(1, keys*regionBytes/bytes, 2*keys/manyRegions)
	if l.byUser {
		fitting = min(fitting, regionUsers)
	}
	fitting = max(fitting, 2*keys*walksInRegion/min(l.walks, round))
	if l.byUser {
		fitting = min(fitting, maxRegionUsers)
	}
	return uint(bits.Len(uint(min(fitting, math.MaxUint32))) - 1)
}

func (l *layout) cut(g *graph.Graph, shift uint) { l.shift, l.regions = shift, (l.keys(g)-1)>>shift+1 }

// rounds returns the number of parties that each history has.
func (l *layout) rounds() int { return (l.walks + round - 1) / round }

// itemTable is a list of items, in half the bytes unless narrow is empty.
type itemTable struct {
	wide   []uint32
	narrow []uint16
}

func (t itemTable) gather(dst, at []uint32) {
	if len(t.narrow) > 0 {
		vec.GatherNarrow(dst, t.narrow, at)
	} else {
		vec.Gather(dst, t.wide, at)
	}
}

func (t itemTable) fetch(from, to uint32) uint32 {
	if len(t.narrow) > 0 {
		return fetch(t.narrow[from:to])
	}
	return fetch(t.wide[from:to])
}
