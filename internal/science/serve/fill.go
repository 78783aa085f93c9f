package serve

import (
	"slices"

	"github.com/meander/meander/internal/science/graph"
)

// A Filler tops up lists with the most popular of a user's candidates. It belongs to one thread.
type Filler struct {
	g       *graph.Graph
	h       *graph.Holdout
	popular []uint32 // the candidates, those with the most users first
	taken   []bool   // by item; all false between calls
}

// NewFiller returns a Filler for the users and guests of a hold-out.
func NewFiller(g *graph.Graph, h *graph.Holdout) *Filler {
	f := &Filler{g: g, h: h, taken: make([]bool, g.Items.Len())}
	f.mark(h.Barred, true)
	for item, barred := range f.taken {
		if !barred {
			f.popular = append(f.popular, uint32(item))
		}
	}
	f.mark(h.Barred, false)
	slices.SortStableFunc(f.popular, func(a, b uint32) int { return g.Items.Degree(b) - g.Items.Degree(a) })
	return f
}

func (f *Filler) mark(items []uint32, taken bool) {
	for _, item := range items {
		f.taken[item] = taken
	}
}

// Fill appends to a user's list until it has k items, or no candidate is left.
func (f *Filler) Fill(list []uint32, user uint32, k int) []uint32 {
	if len(list) >= k {
		return list
	}
	seen := f.h.Excluded(f.g, user)
	f.mark(seen, true)
	f.mark(list, true)
	for at := 0; at < len(f.popular) && len(list) < k; at++ {
		if item := f.popular[at]; !f.taken[item] {
			list = append(list, item)
		}
	}
	f.mark(seen, false)
	f.mark(list, false)
	return list
}
