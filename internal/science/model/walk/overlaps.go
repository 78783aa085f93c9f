package walk

import (
	"math"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/sparse"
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
func overlapBlock(users int) int { return min(vec.SetCount, overlapBytes/2/users&^(vec.GroupSets-1)) }

// These estimate the nanoseconds of counting overlaps for one history alone, and
// for a block of histories with that many walks in all.

func singleOverlapCost(g *graph.Graph, items []uint32) float64 {
	perEdge := min(0.5+float64(g.Users.Len())/4e5, 3)
	return float64(perEdge * float64(sparse.Edges(g.Items, items)))
}

func blockOverlapCost(g *graph.Graph, reachedDegree float64, histories, walks int) float64 {
	perUser := 20 + histories/3
	return min(float64(len(g.Users.Edge)+perUser*g.Users.Len()), float64(walks)*(reachedDegree+float64(perUser)))
}

// overlaps counts the items that each of a block of histories shares with the
// users whom its walks meet. It takes the cheaper of two ways to the same counts.
//
// A single history goes through the rows of its items. That suits a sparse graph.
// Otherwise the block goes region by region, and one pass over a user's items
// serves all of it, so that an item that nearly everyone has costs no more than any other.
type overlaps struct {
	*graph.Graph
	reachedDegree float64
	histories     [][]uint32
	shared        []float32

	singly bool
	single *sparse.Sum // by user

	// members has which histories hold each of items, after an empty entry.
	members []vec.Members
	items   []uint32
	slot    []uint32 // by item: its place in members
	slots   []uint32 // those of a stretch of edges

	first  uint32 // the region's first user
	step   int    // from one user's groups in counts to their next
	counts []vec.Counts
	met    []bool
}

func newOverlaps(g *graph.Graph) *overlaps {
	return &overlaps{
		Graph: g, reachedDegree: g.Users.ReachedDegree(), single: sparse.NewSum(g.Users.Len()), slot: make([]uint32, g.Items.Len()),
	}
}

// choose starts on the block that histories has, with that many walks in all.
func (o *overlaps) choose(walks int) {
	cost, longest := 0.0, 0
	for _, items := range o.histories {
		cost, longest = cost+singleOverlapCost(o.Graph, items), max(longest, len(items))
	}
	// A block counts in 16 bits.
	o.begin(longest > math.MaxUint16 || cost < blockOverlapCost(o.Graph, o.reachedDegree, len(o.histories), walks))
}

func (o *overlaps) begin(singly bool) {
	o.singly = singly
	if singly {
		return
	}
	for _, item := range o.items {
		o.slot[item] = 0
	}
	o.items, o.members = o.items[:0], append(o.members[:0], vec.Members{})
	for history, items := range o.histories {
		for _, item := range items {
			if o.slot[item] == 0 {
				o.slot[item], o.items, o.members = uint32(len(o.members)), append(o.items, item), append(o.members, vec.Members{})
			}
			o.members[o.slot[item]].Add(history)
		}
	}
}

// byRegion reports whether each region needs enter, meet and count before with.
func (o *overlaps) byRegion() bool { return o != nil && !o.singly }

// enter starts on the users from first up to end.
func (o *overlaps) enter(first, end uint32) {
	users := int(end - first)
	// An odd step spreads a user's groups over the cache.
	o.first, o.step = first, users|1
	o.counts, o.met = array.Resize(o.counts, o.groups()*o.step), array.Resize(o.met, users)
	clear(o.met)
}

func (o *overlaps) groups() int { return (len(o.histories) + vec.GroupSets - 1) / vec.GroupSets }

// count counts for the region's users that were met, or for all of them.
func (o *overlaps) count(all bool) {
	const stretch = 2048  // edges whose slots are looked up at once, if all are wanted
	var first, end uint32 // the edges that slots is for
	for n, met := range o.met {
		if !all && !met {
			continue
		}
		from, to := o.Users.Start[o.first+uint32(n)], o.Users.Start[o.first+uint32(n)+1]
		if to > end {
			if first, end = from, to; all {
				end = max(to, uint32(min(int(from)+stretch, len(o.Users.Edge))))
			}
			o.slots = array.Resize(o.slots, int(end-first)+vec.OverlapAhead)
			vec.Gather(o.slots, o.slot, o.Users.Edge[first:end])
		}
		vec.Overlap(o.counts[n:], o.step, o.groups(), o.members, o.slots[from-first:to-first])
	}
}

func (o *overlaps) meet(users []uint32) {
	for _, user := range users {
		o.met[user-o.first] = true
	}
}

// with returns the items that a history shares with each of users, whom its walks
// met, or with every user for nil. It is valid until the next call.
func (o *overlaps) with(history int, users []uint32) []float32 {
	if o.singly {
		o.single.Clear()
		o.single.CountRows(o.Items, o.histories[history])
		if users == nil {
			return o.single.Values()
		}
		o.shared = array.Resize(o.shared, len(users))
		o.single.At(o.shared, users)
		return o.shared
	}
	counts, lane, first := o.counts[history/vec.GroupSets*o.step:], uint(history)%vec.GroupSets, o.first
	if users == nil {
		o.shared = array.Resize(o.shared, len(o.met))
		for n := range o.shared {
			o.shared[n] = float32(counts[n][lane])
		}
		return o.shared
	}
	o.shared = array.Resize(o.shared, len(users))
	shared := o.shared
	for n, user := range users {
		shared[n] = float32(counts[user-first][lane])
	}
	return shared
}
