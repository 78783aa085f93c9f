package split

import (
	"context"
	"math/bits"
	"slices"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/parallel"
)

// userGrain is how many users a thread takes at a time.
const userGrain = 256

// order keeps one of each user's repeated items, sorts the row by time and then
// by item, and drops the times.
func (t *table) order(ctx context.Context, threads int) error {
	items := len(t.popularity)
	sorters := parallel.Scratch(threads, func() *sorter {
		return &sorter{t: t, itemBits: bits.Len(uint(items)), best: make([]uint32, items)}
	})
	err := parallel.Ranges(ctx, threads, len(t.degree), userGrain, func(thread, from, to int) error {
		for user := from; user < to; user++ {
			t.degree[user] = sorters(thread).sort(t.Start[user], t.Start[user+1])
		}
		return nil
	})
	t.time = nil
	array.Recycle(len(t.Edge))
	return err
}

// sorter is one thread's space for [table.order].
type sorter struct {
	t        *table
	itemBits int
	// best has, for each item of the row at hand, 1 + the edge that is kept. What
	// earlier rows left in it is lower than any edge of this one, as rows ascend.
	best          []uint32
	items         []uint32
	keys, scratch []uint64
	ratings       []float32
	parts         []Part
}

// sort orders the edges from start up to end, and returns how many are distinct.
func (s *sorter) sort(start, end uint32) uint32 {
	s.distinct(start, end)
	s.timeKeys()
	for n, item := range s.items {
		s.keys[n] = s.keys[n]<<s.itemBits | uint64(item)
	}
	s.scratch = append(s.scratch[:0], s.keys...)
	mergeSort(s.scratch, s.keys)
	row := s.t.Edge[start:][:len(s.keys)]
	for n, key := range s.scratch {
		row[n] = uint32(key & (1<<s.itemBits - 1))
	}
	s.ratings = follow(s.t.rating, start, row, s.best, s.ratings)
	s.parts = follow(s.t.part, start, row, s.best, s.parts)
	return uint32(len(row))
}

// follow puts a column in the new order of its row, and returns its scratch space.
func follow[T any](column []T, start uint32, row, best []uint32, scratch []T) []T {
	if column == nil {
		return nil
	}
	scratch = scratch[:0]
	for _, item := range row {
		scratch = append(scratch, column[best[item]-1])
	}
	copy(column[start:], scratch)
	return scratch
}

// distinct fills items and best.
func (s *sorter) distinct(start, end uint32) {
	s.items = s.items[:0]
	for edge := start; edge < end; edge++ {
		item := s.t.Edge[edge]
		if s.best[item] <= start {
			s.items = append(s.items, item)
		} else if !s.t.beats(edge, s.best[item]-1) {
			continue
		}
		s.best[item] = edge + 1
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

// timeKeys fills keys with numbers that ascend with the items' times, and leave
// room for an item below them.
func (s *sorter) timeKeys() {
	s.keys = array.Resize(s.keys, len(s.items))
	if s.t.time == nil {
		clear(s.keys)
		return
	}
	first := int64(never)
	for n, item := range s.items {
		time := s.t.time[s.best[item]-1]
		s.keys[n], first = uint64(time), min(first, time)
	}
	used := uint64(0)
	for n := range s.keys {
		s.keys[n] -= uint64(first)
		used |= s.keys[n]
	}
	// Whole seconds end in six zero bits, which lets 30 years and a million items fit.
	if zeros := bits.TrailingZeros64(used); bits.Len64(used)-zeros+s.itemBits <= 64 {
		for n := range s.keys {
			s.keys[n] >>= zeros
		}
		return
	}
	s.scratch = append(s.scratch[:0], s.keys...)
	slices.Sort(s.scratch)
	for n, key := range s.keys {
		rank, _ := slices.BinarySearch(s.scratch, key)
		s.keys[n] = uint64(rank)
	}
}
