package split

import (
	"context"
	"slices"

	"github.com/meander/meander/internal/science/graph"
)

// census is who and what a request's graph has.
type census struct {
	roles                            []role
	users                            []uint32 // those with a training edge
	trainStart, heldStart, seenStart []uint32
	dropped, droppedPairs, tied      int
	// uses has, for each of the history's items, every role in which it occurs.
	uses []role
}

func (f *Fold) census(ctx context.Context, r Request, threads int) (c *census, err error) {
	c = &census{trainStart: []uint32{0}, heldStart: []uint32{0}, seenStart: []uint32{0}, uses: make([]role, f.History.ItemIDs.Len())}
	users := r.Users
	if users == nil {
		users = everyone(f.History.Rows.Len())
	}
	if c.roles, err = f.roles(ctx, r, users, threads); err != nil {
		return nil, err
	}
	for _, user := range users {
		c.add(f, user, r)
	}
	return c, nil
}

// row returns a user's items in time order, and their roles.
func (c *census) row(f *Fold, user uint32) ([]uint32, []role) {
	from, to := f.History.Span(user)
	return f.History.Rows.Edge[from:to], c.roles[from:to]
}

func (c *census) add(f *Fold, user uint32, r Request) {
	items, roles := c.row(f, user)
	var train, held, seen uint32
	for _, role := range roles {
		train, held, seen = train+uint32(role&trained/trained), held+uint32(role&relevant/relevant), seen+uint32(role&excluded/excluded)
	}
	counted := inWindow
	if train > 0 {
		n := len(c.users)
		c.trainStart, c.heldStart = append(c.trainStart, c.trainStart[n]+train), append(c.heldStart, c.heldStart[n]+held)
		if r.listsSeen() {
			c.seenStart = append(c.seenStart, c.seenStart[n]+seen)
		}
		c.users, counted = append(c.users, user), ^role(0)
		if f.cutInTie(user, r.Held) {
			c.tied++
		}
	} else if _, parts := f.Row(user); slices.Contains(parts, r.Held) {
		c.dropped, c.droppedPairs = c.dropped+1, c.droppedPairs+int(held)
	}
	for at, role := range roles {
		c.uses[items[at]] |= role & counted
	}
}

// numberItems fills in the hold-out's items and candidates. It returns the new
// number of each of the history's items, and how many have a training edge.
func (c *census) numberItems(h *graph.Holdout, r Request) (number []uint32, items int) {
	number = make([]uint32, len(c.uses))
	admit := func(wanted func(use role) bool) {
		for item, use := range c.uses {
			if wanted(use) {
				number[item] = uint32(len(h.ItemRef))
				h.ItemRef = append(h.ItemRef, uint32(item))
			}
		}
	}
	admit(func(use role) bool { return use&trained != 0 })
	items = len(h.ItemRef)
	h.Limit = items
	if r.Candidates == AllItems {
		admit(func(use role) bool { return use != 0 && use&trained == 0 })
		h.Limit = len(h.ItemRef)
	} else {
		admit(func(use role) bool { return use&(trained|relevant) == relevant })
	}
	if r.Candidates == OverlapItems && !r.Everyone {
		for item, ref := range h.ItemRef[:items] {
			if c.uses[ref]&relevant == 0 {
				h.Barred = append(h.Barred, uint32(item))
			}
		}
	}
	return number, items
}

// deal copies those of a user's items that have a role to row, in time order and renumbered.
func (c *census) deal(f *Fold, user uint32, wanted role, number, row []uint32) {
	items, roles := c.row(f, user)
	for at, n := 0, 0; n < len(row); at++ {
		if roles[at]&wanted != 0 {
			row[n] = number[items[at]]
			n++
		}
	}
}

// dealRatings copies the ratings of a user's training items to the front of train.
func (c *census) dealRatings(f *Fold, user uint32, train []float32) {
	train = train[:0]
	for edge, to := f.History.Span(user); edge < to; edge++ {
		if c.roles[edge]&trained != 0 {
			train = append(train, f.History.Rating[edge])
		}
	}
}
