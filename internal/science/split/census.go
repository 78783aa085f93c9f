package split

import (
	"context"
	"slices"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/numeric/vec"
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

// userCount is what a census finds of one user.
type userCount struct {
	train, held, seen uint32
	tied              bool
}

func (f *Fold) census(ctx context.Context, r Request, threads int) (*census, error) {
	c := &census{roles: make([]role, len(f.Parts)), trainStart: []uint32{0}, heldStart: []uint32{0}, seenStart: []uint32{0}}
	users := r.Users
	if users == nil {
		users = everyone(f.History.Rows.Len())
	}
	threads = max(1, min(threads, mostThreads))
	setRoles, counts, uses := f.roles(r, threads), make([]userCount, len(users)), make([][]role, threads)
	for thread := range uses {
		uses[thread] = make([]role, f.History.ItemIDs.Len())
	}
	err := parallel.Ranges(ctx, threads, len(users), userGrain, func(thread, from, to int) error {
		for n := from; n < to; n++ {
			items, roles := c.row(f, users[n])
			setRoles(thread, users[n], roles)
			counts[n] = countRoles(items, roles, uses[thread])
			counts[n].tied = f.cutInTie(users[n], r.Held)
		}
		return nil
	})
	c.uses = uses[0]
	for _, others := range uses[1:] {
		for item, use := range others {
			c.uses[item] |= use
		}
	}
	for n, user := range users {
		c.add(f, user, counts[n], r)
	}
	return c, err
}

// countRoles counts a user's roles, and notes them among the uses of their items.
func countRoles(items []uint32, roles, uses []role) (n userCount) {
	for _, role := range roles {
		n.train += uint32(role & trained / trained)
		n.held += uint32(role & relevant / relevant)
		n.seen += uint32(role & excluded / excluded)
	}
	counted := ^role(0)
	if n.train == 0 {
		counted = inWindow
	}
	for at, role := range roles {
		uses[items[at]] |= role & counted
	}
	return n
}

// row returns a user's items in time order, and their roles.
func (c *census) row(f *Fold, user uint32) ([]uint32, []role) {
	from, to := f.History.Span(user)
	return f.History.Rows.Edge[from:to], c.roles[from:to]
}

func (c *census) add(f *Fold, user uint32, count userCount, r Request) {
	if count.train == 0 {
		if _, parts := f.Row(user); slices.Contains(parts, r.Held) {
			c.dropped, c.droppedPairs = c.dropped+1, c.droppedPairs+int(count.held)
		}
		return
	}
	n := len(c.users)
	c.users = append(c.users, user)
	c.trainStart, c.heldStart = append(c.trainStart, c.trainStart[n]+count.train), append(c.heldStart, c.heldStart[n]+count.held)
	if r.listsSeen() {
		c.seenStart = append(c.seenStart, c.seenStart[n]+count.seen)
	}
	if count.tied {
		c.tied++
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

// deal returns those of a user's items that have a role, in time order and renumbered.
// They are in the memory of room, with the capacity for sorting them.
func (c *census) deal(f *Fold, user uint32, wanted role, number []uint32, room *[]uint32) []uint32 {
	items, roles := c.row(f, user)
	*room = array.Resize(*room, vec.PadSort(len(items)))
	dealt, n := *room, 0
	for at, role := range roles { // without a branch, which a random split would make unpredictable
		dealt[n] = items[at]
		n += int(min(role&wanted, 1))
	}
	vec.Gather(dealt, number, dealt[:n])
	return dealt[:n]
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
