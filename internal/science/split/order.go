package split

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/numeric/rng"
)

// userGrain is how many users a thread takes at a time.
const userGrain = 256

// tieKey orders a user's items whose times are equal, given rng.ID of both ids.
// Going by item id instead would hold out each user's highest ids.
func tieKey(user, item uint64) uint64 {
	stream := rng.Stream(user ^ item)
	return stream.Uint64()
}

// hashes returns rng.ID of each id.
func hashes(ids array.Strings) []uint64 {
	all := make([]uint64, ids.Len())
	for n := range all {
		all[n] = rng.ID(ids.At(uint32(n)))
	}
	return all
}

// order keeps one of each user's repeated items, and sorts the row by time and
// then by tie key or, without times, by item.
func (t *table) order(ctx context.Context, userIDs, itemIDs array.Strings, threads int) error {
	itemHash := hashes(itemIDs)
	sorters := parallel.Scratch(threads, func() *sorter {
		return &sorter{t: t, itemHash: itemHash, place: make([]uint32, len(itemHash))}
	})
	return parallel.Ranges(ctx, threads, len(t.degree), userGrain, func(thread, from, to int) error {
		s := sorters(thread)
		for user := uint32(from); user < uint32(to); user++ {
			s.userHash = rng.ID(userIDs.At(user))
			t.degree[user] = s.sort(t.Start[user], t.Start[user+1])
		}
		return nil
	})
}

// sorter is one thread's space for [table.order].
type sorter struct {
	t        *table
	userHash uint64
	itemHash []uint64
	// place has, for each item of the row at hand, 1 + the row's start + its place
	// in edges. What earlier rows left in it is at most that start, as rows ascend.
	place []uint32
	edges []uint32 // those that are kept

	keys, sorted []uint64
	items        []uint32
	times        []int64
	ratings      []float32
	parts        []Part
}

// sort orders the edges from start up to end, and returns how many are distinct.
func (s *sorter) sort(start, end uint32) uint32 {
	s.distinct(start, end)
	s.arrange(start, end)
	s.items = follow(s.t.Edge, start, s.edges, s.items)
	s.times = follow(s.t.time, start, s.edges, s.times)
	s.ratings = follow(s.t.rating, start, s.edges, s.ratings)
	s.parts = follow(s.t.part, start, s.edges, s.parts)
	return uint32(len(s.edges))
}

// follow copies a column's values at edges to start, and returns its scratch space.
func follow[T any](column []T, start uint32, edges []uint32, scratch []T) []T {
	if column == nil {
		return nil
	}
	scratch = array.Resize(scratch, len(edges))
	for n, edge := range edges {
		scratch[n] = column[edge]
	}
	copy(column[start:], scratch)
	return scratch
}

// distinct fills edges with the one that is kept of each item.
func (s *sorter) distinct(start, end uint32) {
	s.edges = s.edges[:0]
	for edge := start; edge < end; edge++ {
		place := &s.place[s.t.Edge[edge]]
		if *place <= start {
			s.edges = append(s.edges, edge)
			*place = start + uint32(len(s.edges))
		} else if kept := &s.edges[*place-start-1]; s.t.beats(edge, *kept) {
			*kept = edge
		}
	}
}

// beats reports whether edge a is kept over b, a repeat of it: training before
// held out, then the earlier, then the higher rating, so that row order is never asked.
func (t *table) beats(a, b uint32) bool {
	switch {
	case t.part != nil && t.part[a] != t.part[b]:
		return t.part[a] < t.part[b]
	case t.time != nil && t.time[a] != t.time[b]:
		return t.time[a] < t.time[b]
	}
	return t.rating != nil && t.rating[a] > t.rating[b]
}

// arrange sorts edges. A sort key has the edge's place in the row in its low
// bits, and above them as much of its order as fits; compare settles the rest.
func (s *sorter) arrange(start, end uint32) {
	s.leadingKeys()
	low := uint64(1)<<bits.Len32(end-start) - 1
	for n, edge := range s.edges {
		s.keys[n] = s.keys[n]&^low | uint64(edge-start)
	}
	s.sorted = append(s.sorted[:0], s.keys...)
	mergeSort(s.sorted, s.keys)
	run := 0
	for n, key := range s.sorted {
		s.edges[n] = start + uint32(key&low)
		if n+1 < len(s.sorted) && key^s.sorted[n+1] <= low {
			continue
		}
		if n > run {
			slices.SortFunc(s.edges[run:n+1], s.compare)
		}
		run = n + 1
	}
}

func (s *sorter) tie(edge uint32) uint64 { return tieKey(s.userHash, s.itemHash[s.t.Edge[edge]]) }

func (s *sorter) compare(a, b uint32) int {
	t := s.t
	return cmp.Or(cmp.Compare(t.time[a], t.time[b]), cmp.Compare(s.tie(a), s.tie(b)), cmp.Compare(t.Edge[a], t.Edge[b]))
}

// leadingKeys fills keys with the first 64 bits of each edge's order: the bits in
// which the row's times differ, and then the tie key.
func (s *sorter) leadingKeys() {
	s.keys = array.Resize(s.keys, len(s.edges))
	if s.t.time == nil {
		for n, edge := range s.edges {
			s.keys[n] = uint64(s.t.Edge[edge]) << 32
		}
		return
	}
	first, used := int64(never), uint64(0)
	for _, edge := range s.edges {
		first = min(first, s.t.time[edge])
	}
	for n, edge := range s.edges {
		s.keys[n] = uint64(s.t.time[edge] - first)
		used |= s.keys[n]
	}
	lead := bits.LeadingZeros64(used)
	width := max(0, 64-lead-bits.TrailingZeros64(used))
	for n, edge := range s.edges {
		s.keys[n] = s.keys[n]<<lead | s.tie(edge)>>width
	}
}

// ordered reports whether some user has two different times.
func (t *table) ordered() bool {
	for user, degree := range t.degree {
		if first := t.Start[user]; t.time != nil && degree > 1 && t.time[first] != t.time[first+degree-1] {
			return true
		}
	}
	return false
}
