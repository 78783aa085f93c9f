package neighbor

import (
	"context"
	"slices"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/numeric/vec"
)

// Invert returns the arrays that [Open] scores with, for a model in which each
// item gets its score from the neighbours on its own list.
func Invert(ctx context.Context, lists []List, threads int) (array.Set, error) {
	t, err := invert(ctx, lists, threads)
	return t.arrays(), err
}

// groupShift makes groups of rows whose entries are few enough to be sorted in the cache.
const groupShift = 6

// invert returns the table whose row for an item has the lists that it is on.
//
// Writing each entry straight to its row would wait for memory. So each thread deals
// a band of the lists to groups of rows, and each group is then sorted.
func invert(ctx context.Context, lists []List, threads int) (table, error) {
	const mostBands = 8
	groups, width := len(lists)>>groupShift+1, len(lists)/min(threads, mostBands)+1
	next := make([][]uint32, (len(lists)+width-1)/width) // by band and group
	t, err := newTable(lists)
	if err != nil {
		return t, err
	}
	err = parallel.Ranges(ctx, threads, len(lists), width, func(_, from, to int) error {
		next[from/width] = make([]uint32, groups)
		for _, list := range lists[from:to] {
			vec.CountBuckets(next[from/width], list.Items, groupShift)
		}
		return nil
	})
	if err != nil {
		return t, err
	}
	bounds, rows := sparse.Allot(next, groups), make([]uint8, len(t.Edge))
	t.place = make([]uint16, len(t.Edge))
	err = parallel.Ranges(ctx, threads, len(lists), width, func(_, from, to int) error {
		for item := from; item < to; item++ {
			t.deal(uint32(item), lists[item], next[from/width], rows)
		}
		return nil
	})
	if err != nil {
		return t, err
	}
	sorters := parallel.Scratch(threads, func() *groupSorter { return new(groupSorter) })
	return t, parallel.Ranges(ctx, threads, groups, 1, func(thread, group, _ int) error {
		sorters(thread).sort(&t, group<<groupShift, bounds[group], rows[bounds[group]:bounds[group+1]])
		return nil
	})
}

// deal puts each entry of an item's list at the next place of its group, and notes its row within the group.
func (t *table) deal(item uint32, list List, next []uint32, rows []uint8) {
	for place, row := range list.Items {
		at := next[row>>groupShift]
		next[row>>groupShift]++
		t.Edge[at], t.weight[at], t.place[at], rows[at] = item, list.Weights[place], uint16(min(place, lastPlace)), uint8(row%(1<<groupShift))
	}
}

// groupSorter is one thread's room for sorting groups.
type groupSorter struct {
	keys    []uint64
	items   []uint32
	weights []float32
}

// sort orders a group's entries, which begin at from, by row and place, and sets where its rows start.
func (s *groupSorter) sort(t *table, firstRow int, from uint32, rows []uint8) {
	items, weights, places := t.Edge[from:][:len(rows)], t.weight[from:][:len(rows)], t.place[from:][:len(rows)]
	s.keys, s.items, s.weights = array.Resize(s.keys, vec.PadSort(len(rows))), append(s.items[:0], items...), append(s.weights[:0], weights...)
	keys := s.keys[:len(rows)]
	for n, row := range rows {
		keys[n] = uint64(row)<<48 | uint64(places[n])<<32 | uint64(n)
	}
	vec.SortKeys(keys)
	for n, key := range keys {
		items[n], weights[n], places[n] = s.items[uint32(key)], s.weights[uint32(key)], uint16(key>>32)
	}
	for row := range min(1<<groupShift, len(t.Start)-firstRow) {
		before, _ := slices.BinarySearch(keys, uint64(row)<<48)
		t.Start[firstRow+row] = from + uint32(before)
	}
}
