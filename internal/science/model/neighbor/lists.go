// Package neighbor holds the models that keep each item's or user's nearest
// neighbours. They work a row at a time, and never hold a dense matrix.
package neighbor

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/science/rank"
)

// List is one item's neighbours with their positive weights, the strongest first.
type List struct {
	Items   []uint32
	Weights []float32
}

// Count returns the parameter neighbors with the given default.
func Count(standard string) param.Spec {
	return param.Spec{
		Name: "neighbors", Kind: param.Int, Default: standard, Min: 1, Max: 1e6, Search: param.LogBetween(20, 500),
		Doc: "How many nearest neighbours are kept.",
	}
}

// Fitted returns how many neighbours are found for a setting: the first of 80,
// 200, 500, 1,250 and so on that is enough. Settings on one rung of this ladder share
// the work, and each uses the start of every list.
func Fitted(s model.Spec) int {
	wanted, rung := s.Values.Int("neighbors"), 80
	for rung < wanted {
		rung = rung * 5 / 2
	}
	if rung > lastPlace {
		return wanted
	}
	return rung
}

// searcher is one thread's room for finding neighbours.
type searcher struct {
	sum      *sparse.Sum
	top      rank.Top
	gathered []float32
}

func newSearcher(n int) *searcher { return &searcher{sum: sparse.NewSum(n)} }

// gather returns the values of others.
func (s *searcher) gather(values []float32, others []uint32) []float32 {
	s.gathered = array.Resize(s.gathered, len(others))
	vec.Gather(s.gathered, values, others)
	return s.gathered
}

// hide takes away the weight of self, if it is among others.
func hide(weights []float32, others []uint32, self uint32) {
	at, found := slices.BinarySearch(others, self)
	if !found {
		at = slices.Index(others, self) // a short sum is in no order
	}
	if at >= 0 {
		weights[at] = model.None
	}
}

// best returns the n strongest of others.
func (s *searcher) best(others []uint32, weights []float32, n int) List {
	others, weights = s.top.Best(others, weights, n)
	return List{others, weights}
}

// eachList returns a copy of what nearest finds for each of the graph's items.
func eachList(ctx context.Context, work model.Work, nearest func(s *searcher, item uint32) List) ([]List, error) {
	const grain = 32
	lists := make([]List, work.Graph.Items.Len())
	searchers := parallel.Scratch(work.Threads, func() *searcher { return newSearcher(len(lists)) })
	stores := parallel.Scratch(work.Threads, func() *listStore { return new(listStore) })
	var done atomic.Int64
	return lists, parallel.Ranges(ctx, work.Threads, len(lists), grain, func(thread, from, to int) error {
		for item := from; item < to; item++ {
			lists[item] = stores(thread).copy(nearest(searchers(thread), uint32(item)))
		}
		work.Progress(float64(done.Add(int64(to-from))) / float64(len(lists)))
		return nil
	})
}

// listStore holds many lists in few allocations.
type listStore struct{ free List }

func (s *listStore) copy(list List) List {
	const chunk = 1 << 16
	n := len(list.Items)
	if len(s.free.Items) < n {
		s.free = List{make([]uint32, max(4*n, chunk)), make([]float32, max(4*n, chunk))}
	}
	kept := List{s.free.Items[:n:n], s.free.Weights[:n:n]}
	s.free = List{s.free.Items[n:], s.free.Weights[n:]}
	copy(kept.Items, list.Items)
	copy(kept.Weights, list.Weights)
	return kept
}
