package walk

import (
	"math/bits"

	"github.com/meander/meander/internal/numeric/vec"
)

// A region is a range of users whose items stay in a core's own cache. These
// constants are part of the results, since a party's draws go region by region.
const (
	regionBytes, regionUsers = 1 << 20, 1 << 13
	// Sorting walks into more regions than this is slow.
	manyRegions = 128
	// A graph within both of these is one region.
	smallBytes, smallUsers = 4 << 20, 1 << 15
)

// The larger a block, the more of its walks share each read from memory. A few
// walks for each edge are enough, and blockBytes bounds a thread's memory.
var (
	walksPerEdge = 4
	blockBytes   = 56 << 20
	maxParties   = 1024
)

// layout says how the sampler arranges the walks of a pass. It is read-only.
type layout struct {
	walks   int  // of each history
	stride  int  // the room for a party's walks
	size    int  // the most parties in a block
	shift   uint // turns a user into a region
	regions int
	ends    itemTable // what the third step reads
}

func newLayout(p *pass, walks int) *layout {
	// The generators write and read up to a vector past a party's last walk.
	l := &layout{walks: walks, stride: vec.PadLanes(min(walks, round)) + vec.LaneCount}
	users, edges := p.Users.Len(), len(p.Users.Edge)
	l.ends = itemTable{p.Users.Edge, p.Narrow}
	bytes := 4 * edges
	if p.Items.Len() <= 1<<16 {
		bytes /= 2
	}
	l.shift = uint(bits.Len(uint(users)))
	if bytes > smallBytes || users > smallUsers {
		fitting := max(1, users*regionBytes/bytes, 2*users/manyRegions)
		l.shift = uint(bits.Len(uint(min(fitting, regionUsers))) - 1)
	}
	l.regions = (users-1)>>l.shift + 1

	arrays, wanted, most := 1, walksPerEdge*edges/l.stride, maxParties
	if p.forward.on() {
		arrays, l.ends = 2, p.forward.items
	}
	for _, w := range p.weightings {
		if w.weighting != plain {
			arrays++
		}
		if w.overlaps {
			wanted, most = max(wanted, leastOverlapBlock), overlapBlock(min(users, 1<<l.shift))
		}
	}
	l.size = max(1, min(wanted, most, blockBytes/(4*arrays*l.stride)))
	return l
}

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

func (t itemTable) prefetch(from, to uint32) {
	if len(t.narrow) > 0 {
		vec.Prefetch(t.narrow[from:to])
	} else {
		vec.Prefetch(t.wide[from:to])
	}
}

// countBuckets begins a counting sort of keys by key>>shift. It sets bounds to
// where each bucket starts, and lastly to where the last one ends.
func countBuckets(bounds, keys []uint32, shift uint) {
	clear(bounds)
	counts := bounds[1:]
	for _, key := range keys {
		counts[key>>(shift&31)]++
	}
	for n := range counts {
		counts[n] += bounds[n]
	}
}

// deal puts each of values into the bucket of its key, in order. next is a copy
// of the bounds, which it overwrites.
func deal[T any](dst, values []T, keys, next []uint32, shift uint) {
	values = values[:len(keys)]
	for n, key := range keys {
		bucket := &next[key>>(shift&31)]
		at := *bucket
		dst[at], *bucket = values[n], at+1
	}
}
