package neighbor

import (
	"context"
	"math"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/fault"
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
const groupShift = 8

// invert returns the table whose row for an item has the lists that it is on.
//
// Writing each entry straight to its row would wait for memory. So each thread deals
// a band of the lists to groups of rows, and each group is then sorted.
func invert(ctx context.Context, lists []List, threads int) (table, error) {
	const mostBands = 8
	groups, width := len(lists)>>groupShift+1, len(lists)/min(threads, mostBands)+1
	next := make([][]uint32, (len(lists)+width-1)/width) // by band and group
	entries, longest := 0, 0
	for _, list := range lists {
		entries, longest = entries+len(list.Items), max(longest, len(list.Items))
	}
	if entries > math.MaxUint32 {
		return table{}, fault.Inputf("more than 2^32 neighbours in all: lower neighbors")
	}
	t := table{Start: make([]uint32, len(lists)+1), Edge: make([]uint32, entries), weight: make([]float32, entries), place: make([]uint16, entries)}
	err := parallel.Ranges(ctx, threads, len(lists), width, func(_, from, to int) error {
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
	err = parallel.Ranges(ctx, threads, len(lists), width, func(_, from, to int) error {
		for item := from; item < to; item++ {
			t.deal(uint32(item), lists[item], next[from/width], rows)
		}
		return nil
	})
	if err != nil {
		return t, err
	}
	sorters := parallel.Scratch(threads, func() *groupSorter { return &groupSorter{next: make([]uint32, min(longest, lastPlace+1))} })
	return t, parallel.Ranges(ctx, threads, groups, 1, func(thread, group, _ int) error {
		sorters(thread).sort(&t, group<<groupShift, bounds[group], rows[bounds[group]:bounds[group+1]])
		return nil
	})
}

// deal puts each entry of an item's list at the next place of its group, and notes its row within the group.
func (t *table) deal(item uint32, list List, next []uint32, rows []uint8) {
	items, weights, places, own := t.Edge[:len(rows)], t.weight[:len(rows)], t.place[:len(rows)], list.Weights[:len(list.Items)]
	for place, row := range list.Items {
		at := next[row>>groupShift]
		next[row>>groupShift]++
		items[at], weights[at], places[at], rows[at] = item, own[place], uint16(min(place, lastPlace)), uint8(row%(1<<groupShift))
	}
}

// groupSorter is one thread's room for sorting groups.
type groupSorter struct {
	entries []entry
	next    []uint32 // by place
}

type entry struct {
	item   uint32
	weight float32
	place  uint16
	row    uint8
}

// sort orders a group's entries, which begin at from, by row and place, and sets where its
// rows start. It is a counting sort by place, and then one by row.
func (s *groupSorter) sort(t *table, firstRow int, from uint32, rows []uint8) {
	items, weights, places := t.Edge[from:][:len(rows)], t.weight[from:][:len(rows)], t.place[from:][:len(rows)]
	var byRow [1 << groupShift]uint32
	byPlace := s.next
	clear(byPlace)
	for n, row := range rows {
		byRow[row]++
		byPlace[places[n]]++
	}
	sparse.Starts(byPlace)
	sparse.Starts(byRow[:])
	for row, start := range byRow[:min(len(byRow), len(t.Start)-firstRow)] {
		t.Start[firstRow+row] = from + start
	}
	entries := array.Resize(s.entries, len(rows))
	for n, place := range places {
		e := &entries[byPlace[place]]
		byPlace[place]++
		e.item, e.weight, e.place, e.row = items[n], weights[n], place, rows[n]
	}
	for n := range entries {
		e := &entries[n]
		at := byRow[e.row]
		byRow[e.row]++
		items[at], weights[at], places[at] = e.item, e.weight, e.place
	}
	s.entries = entries
}
