package neighbor

import (
	"context"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/numeric/vec"
)

// Invert returns the arrays that [Open] scores with, for a model in which each
// item gets its score from the neighbours on its own list.
func Invert(ctx context.Context, lists []List, threads int) (array.Set, error) {
	t, err := invert(ctx, lists, threads)
	return t.arrays(), err
}

// invert returns the table whose row for an item has the lists that it is on. Each
// thread takes a band of places, and fills its own stretch of every row.
func invert(ctx context.Context, lists []List, threads int) (table, error) {
	const mostBands = 8
	longest := 0
	for _, list := range lists {
		longest = max(longest, len(list.Items))
	}
	bands := min(threads, mostBands)
	width := longest/bands + 1
	next := make([][]uint32, (longest+width-1)/width) // by band and row
	err := parallel.Ranges(ctx, threads, longest, width, func(_, from, to int) error {
		next[from/width] = make([]uint32, len(lists))
		for _, list := range lists {
			vec.CountAt(next[from/width], list.Items[min(from, len(list.Items)):min(to, len(list.Items))])
		}
		return nil
	})
	if err != nil {
		return table{}, err
	}
	lengths := make([]uint32, len(lists))
	for _, counts := range next {
		for row, count := range counts {
			counts[row], lengths[row] = lengths[row], lengths[row]+count
		}
	}
	t, err := newTable(lengths)
	if err != nil {
		return t, err
	}
	t.place = make([]uint16, len(t.Edge))
	return t, parallel.Ranges(ctx, threads, longest, width, func(_, from, to int) error {
		t.fill(lists, from, to, next[from/width])
		return nil
	})
}

// fill enters the places from up to to of every list. next has how far into each row they begin.
func (t table) fill(lists []List, from, to int, next []uint32) {
	open := make([]uint32, len(lists)) // the lists that go on
	for item := range open {
		open[item], next[item] = uint32(item), next[item]+t.Start[item]
	}
	for place := from; place < to; place++ {
		longer := open[:0]
		for _, item := range open {
			if list := &lists[item]; place < len(list.Items) {
				at := next[list.Items[place]]
				next[list.Items[place]]++
				t.Edge[at], t.weight[at], t.place[at] = item, list.Weights[place], uint16(min(place, lastPlace))
				longer = append(longer, item)
			}
		}
		open = longer
	}
}
