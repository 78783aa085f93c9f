package distance

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/meander/meander/internal/base/array"
)

// cachedItems is the most items whose pairs a Space remembers: 64 MiB of them.
const cachedItems = 5792

// Space is one distance over one graph's items. It is safe to share.
//
// It remembers the distances among the most popular items as they are asked
// for. Those are the pairs that lists repeat and that cost the most to measure;
// any other has an item with few users, and is measured each time.
type Space struct {
	newMeasurer func() Measurer
	place       []uint32 // of each item, in order of popularity
	cached      uint32   // the places below this are remembered
	// known is a triangle of pairs of places, holding a distance plus 1, or 0.
	// Threads that race for an entry write the same value.
	known []atomic.Uint32
}

// Open returns the distance over data, which must meet its Needs.
func (def *Definition) Open(data Data) *Space { return def.openCaching(data, cachedItems) }

func (def *Definition) openCaching(data Data, most int) *Space {
	items := data.Graph.Items
	byPopularity, place := make([]uint32, items.Len()), make([]uint32, items.Len())
	for item := range byPopularity {
		byPopularity[item] = uint32(item)
	}
	slices.SortFunc(byPopularity, func(a, b uint32) int { return cmp.Compare(items.Degree(b), items.Degree(a)) })
	for at, item := range byPopularity {
		place[item] = uint32(at)
	}
	cached := min(most, items.Len())
	return &Space{
		newMeasurer: def.open(data, byPopularity),
		place:       place,
		cached:      uint32(cached),
		known:       make([]atomic.Uint32, 1+cached*(cached-1)/2),
	}
}

// nowhere is the entry of every pair that is not remembered. It stays empty.
const nowhere = 0

// entry returns where in known the distance between two places belongs.
func (s *Space) entry(a, b uint32) uint32 {
	high := max(a, b)
	entry := 1 + high*(high-1)/2 + min(a, b)
	if high >= s.cached {
		entry = nowhere
	}
	return entry
}

// Measurer returns a Measurer for one thread.
func (s *Space) Measurer() Measurer { return &remembering{Space: s, fresh: s.newMeasurer()} }

// remembering answers from a Space's memory, and measures the rest in one batch.
type remembering struct {
	*Space
	fresh Measurer

	missing  []uint32 // items
	at       []int    // their positions in the batch
	measured []D
}

// unknown is what an empty entry reads as.
const unknown = ^D(0)

func (r *remembering) From(item uint32, others []uint32, out []D) {
	out = out[:len(others)]
	// Apart, these two loops compile without branches, so that their loads overlap.
	space, from, all := *r.Space, r.place[item], D(0)
	for n, other := range others {
		out[n] = D(space.entry(from, space.place[other]))
	}
	for n, entry := range out {
		out[n] = D(space.known[entry].Load() - 1)
		all |= out[n]
	}
	if all == unknown {
		r.measureUnknown(item, others, out)
	}
}

func (r *remembering) measureUnknown(item uint32, others []uint32, out []D) {
	r.missing, r.at = r.missing[:0], r.at[:0]
	for n, d := range out {
		if d == unknown {
			r.missing, r.at = append(r.missing, others[n]), append(r.at, n)
		}
	}
	r.measured = array.Resize(r.measured, len(r.at))
	r.fresh.From(item, r.missing, r.measured)
	for m, d := range r.measured {
		out[r.at[m]] = d
		if entry := r.entry(r.place[item], r.place[r.missing[m]]); entry != nowhere {
			r.known[entry].Store(uint32(d) + 1)
		}
	}
}
