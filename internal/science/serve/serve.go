// Package serve decides who gets a list and which items it may have, for lists that
// are put to use and not evaluated.
//
// Each choice is a change to a graph's hold-out. So the same ranking makes these
// lists as any others, and a barred item is gone before the top k is taken.
package serve

import (
	"slices"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/catalog"
	"github.com/meander/meander/internal/science/graph"
)

// Filter limits the items that can be listed, by id. The zero value allows all.
type Filter struct {
	// Allow, unless nil, has the only items that can be listed, and Deny those that never are.
	Allow, Deny *array.Strings
}

// Active reports whether the filter has a list.
func (f Filter) Active() bool { return f != Filter{} }

// Barred is a filter's verdict on each of a data set's items. Nil bars none.
type Barred []bool

// Count returns how many items are barred.
func (b Barred) Count() (n int) {
	for _, barred := range b {
		if barred {
			n++
		}
	}
	return n
}

// Apply judges a data set's items. It refuses a filter that leaves none.
func (f Filter) Apply(items array.Strings) (Barred, error) {
	if !f.Active() {
		return nil, nil
	}
	barred := make(Barred, items.Len())
	set := func(ids array.Strings, verdict bool) {
		for _, item := range catalog.Match(ids, items) {
			if item != catalog.Unlisted {
				barred[item] = verdict
			}
		}
	}
	if f.Allow != nil {
		barred = slices.Repeat(Barred{true}, items.Len())
		set(*f.Allow, false)
		if !slices.Contains(barred, false) {
			return nil, fault.Inputf("none of the %d ids of --allow is an item of the data set, whose ids look like %q", f.Allow.Len(), items.At(0))
		}
	}
	if f.Deny != nil {
		set(*f.Deny, true)
	}
	if !slices.Contains(barred, false) {
		return nil, fault.Inputf("--deny has every item that could be listed")
	}
	return barred, nil
}

// Restrict takes the barred items from h's candidates.
func (b Barred) Restrict(g *graph.Graph, h *graph.Holdout) {
	if b == nil {
		return
	}
	h.Barred = slices.Clone(h.Barred)
	for item, ref := range h.ItemRef[:g.Items.Len()] {
		if b[ref] {
			h.Barred = append(h.Barred, uint32(item))
		}
	}
	slices.Sort(h.Barred)
	h.Barred = slices.Compact(h.Barred)
}
