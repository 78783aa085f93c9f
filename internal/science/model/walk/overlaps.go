package walk

import (
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
)

const (
	// overlapBytes bounds the counts for one region.
	overlapBytes = 16 << 20
	// leastOverlapBlock histories make the counting cheap beside their walks on a small graph.
	leastOverlapBlock = 128
)

// overlapBlock returns the most histories that [overlaps] takes, for regions of that many users.
func overlapBlock(users int) int { return min(vec.SetCount, overlapBytes/4/users&^(vec.LaneCount-1)) }

// overlaps counts the items that each of a block of histories shares with each
// user of a region. One pass over a user's items serves the whole block, so an
// item that nearly everyone has costs no more than any other.
type overlaps struct {
	*graph.Graph
	sets int // the histories, rounded up to whole lanes
	// members has which histories hold each of items, after an empty entry.
	members []vec.Members
	items   []uint32
	slot    []uint32 // by item: its place in members

	first  uint32 // the region's first user
	step   int    // from one user's lanes in counts to their next
	counts []vec.Lanes
	met    []bool
	shared []float32
}

func newOverlaps(g *graph.Graph) *overlaps {
	return &overlaps{Graph: g, slot: make([]uint32, g.Items.Len())}
}

// begin starts on a block of histories.
func (o *overlaps) begin(histories int, itemsOf func(history int) []uint32) {
	for _, item := range o.items {
		o.slot[item] = 0
	}
	o.sets, o.items, o.members = vec.PadLanes(histories), o.items[:0], append(o.members[:0], vec.Members{})
	for history := range histories {
		for _, item := range itemsOf(history) {
			if o.slot[item] == 0 {
				o.slot[item], o.items, o.members = uint32(len(o.members)), append(o.items, item), append(o.members, vec.Members{})
			}
			o.members[o.slot[item]].Add(history)
		}
	}
}

// enter starts on the users from first up to end.
func (o *overlaps) enter(first, end uint32) {
	users := int(end - first)
	// An odd step spreads a user's lanes over the cache.
	o.first, o.step = first, users|1
	o.counts, o.met = array.Resize(o.counts, o.sets/vec.LaneCount*o.step), array.Resize(o.met, users)
	clear(o.met)
}

// count counts for the region's users that were met, or for all of them.
func (o *overlaps) count(all bool) {
	for n, met := range o.met {
		if all || met {
			vec.Overlap(o.counts[n:], o.step, o.sets, o.members, o.slot, o.Users.Row(o.first+uint32(n)))
		}
	}
}

func (o *overlaps) meet(users []uint32) {
	for _, user := range users {
		o.met[user-o.first] = true
	}
}

// with returns the items that a history shares with each of users, whom its walks
// met, or with each user of the region for nil. It is valid until the next call.
func (o *overlaps) with(history int, users []uint32) []float32 {
	counts, lane, first := o.counts[history/vec.LaneCount*o.step:], uint(history)%vec.LaneCount, o.first
	if users == nil {
		o.shared = array.Resize(o.shared, len(o.met))
		for n := range o.shared {
			o.shared[n] = counts[n][lane]
		}
		return o.shared
	}
	o.shared = array.Resize(o.shared, len(users))
	shared := o.shared
	for n, user := range users {
		shared[n] = counts[user-first][lane]
	}
	return shared
}
