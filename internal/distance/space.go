package distance

import (
	"cmp"
	"slices"
	"sync/atomic"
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
		known:       make([]atomic.Uint32, cached*(cached-1)/2),
	}
}

// entry returns where the distance between two places is remembered, or nil.
func (s *Space) entry(a, b uint32) *atomic.Uint32 {
	high := max(a, b)
	if high >= s.cached {
		return nil
	}
	return &s.known[high*(high-1)/2+min(a, b)]
}

// Measurer returns a Measurer for one thread.
func (s *Space) Measurer() Measurer { return &remembering{Space: s, fresh: s.newMeasurer()} }

// remembering answers from a Space's memory, and measures the rest in one batch.
type remembering struct {
	*Space
	fresh Measurer

	missing  []uint32 // items
	measured []D
}

// unknown is what an empty entry reads as.
const unknown = ^D(0)

func (r *remembering) From(item uint32, others []uint32, out []D) {
	out = out[:len(others)]
	from, missing := r.place[item], r.missing[:0]
	for n, other := range others {
		d := unknown
		if entry := r.entry(from, r.place[other]); entry != nil {
			d = D(entry.Load() - 1)
		}
		out[n] = d
		if d == unknown {
			missing = append(missing, other)
		}
	}
	if len(missing) == 0 {
		return
	}
	r.missing, r.measured = missing, slices.Grow(r.measured[:0], len(missing))
	measured := r.measured[:len(missing)]
	r.fresh.From(item, missing, measured)
	for n, other := range others {
		if out[n] != unknown {
			continue
		}
		out[n], measured = measured[0], measured[1:]
		if entry := r.entry(from, r.place[other]); entry != nil {
			entry.Store(uint32(out[n]) + 1)
		}
	}
}
