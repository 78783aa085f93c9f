package split

import (
	"context"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/numeric/rng"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/science/graph"
)

// The values of Request.Candidates.
const (
	TrainItems   = "train"
	OverlapItems = "overlap"
	AllItems     = "all"
)

// Request describes one graph of a fold.
type Request struct {
	// Held is the part to measure against; the parts below it are trained on.
	Held Part
	// Everyone gives every user a list, for a data set that holds nothing out.
	Everyone   bool
	Candidates string
	// Users, if not nil, are the history's users that the graph is made from, ascending.
	Users []uint32
	// Recent and Ratings ask for the graph's optional arrays.
	Recent, Ratings bool
}

// Built is a training graph with its hold-out.
type Built struct {
	Graph   *graph.Graph
	Holdout *graph.Holdout
	Dropped int // users who are left out because all that they have is held out
	Tied    int // users whose cut by time falls between two equal times
}

// Build makes the graph and hold-out that r describes.
func (f *Fold) Build(ctx context.Context, r Request, threads int) (*Built, error) {
	c := f.census(r)
	h := &graph.Holdout{UserRef: c.users}
	number, items := c.numberItems(h, r)

	train := sparse.CSR{Start: c.trainStart, Edge: make([]uint32, c.trainStart[len(c.users)])}
	held := sparse.CSR{Start: c.heldStart, Edge: make([]uint32, c.heldStart[len(c.users)])}
	g := &graph.Graph{UserKey: make([]uint64, len(c.users))}
	if r.Ratings {
		g.Rating = make([]float32, len(train.Edge))
	}
	err := parallel.Ranges(ctx, threads, len(c.users), userGrain, func(_, from, to int) error {
		for user := uint32(from); user < uint32(to); user++ {
			ref := c.users[user]
			g.UserKey[user] = rng.ID(f.History.UserIDs.At(ref))
			f.deal(ref, r.Held, number, train.Row(user), held.Row(user))
			if r.Ratings {
				f.dealRatings(ref, r.Held, g.Rating[train.Start[user]:])
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if r.Recent {
		g.Recent = train.Edge
	}
	// Transposing twice sorts every row, without a comparison.
	err = parallel.Ranges(ctx, threads, 2, 1, func(_, job, _ int) error {
		if job == 0 {
			g.Items, g.Rating = train.Transpose(items, g.Rating)
			g.Users, _ = g.Items.Transpose(len(c.users), nil)
			g.AddNarrow()
			g.AddAge()
		} else {
			byItem, _ := held.Transpose(len(h.ItemRef), nil)
			h.Edges, _ = byItem.Transpose(len(c.users), nil)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	h.Users = evaluated(g, h, r.Everyone)
	array.Recycle(len(g.Users.Edge))
	return &Built{g, h, c.dropped, c.tied}, nil
}

// census is who and what a request's graph has.
type census struct {
	users                 []uint32 // those with a training edge
	trainStart, heldStart []uint32
	dropped, tied         int
	// uses has, for each of the history's items, a bit for each way in which it occurs.
	uses []uint8
}

const (
	trained = 1 << iota
	heldOut
	inWindow
)

func (f *Fold) census(r Request) *census {
	c := &census{trainStart: []uint32{0}, heldStart: []uint32{0}, uses: make([]uint8, f.History.ItemIDs.Len())}
	users := f.History.Rows.Len()
	if r.Users != nil {
		users = len(r.Users)
	}
	for n := range users {
		user := uint32(n)
		if r.Users != nil {
			user = r.Users[n]
		}
		c.add(f, user, r.Held)
	}
	return c
}

func (c *census) add(f *Fold, user uint32, held Part) {
	items, parts := f.Row(user)
	var train, out uint32
	for _, part := range parts {
		if part < held {
			train++
		}
		if part == held {
			out++
		}
	}
	use := [Outside + 1]uint8{inWindow, inWindow, inWindow, 0}
	if train > 0 {
		for part := range held {
			use[part] |= trained
		}
		use[held] |= heldOut
		c.trainStart = append(c.trainStart, c.trainStart[len(c.users)]+train)
		c.heldStart = append(c.heldStart, c.heldStart[len(c.users)]+out)
		c.users = append(c.users, user)
		if f.cutInTie(user, held) {
			c.tied++
		}
	} else if out > 0 {
		c.dropped++
	}
	for at, part := range parts {
		c.uses[items[at]] |= use[part]
	}
}

// numberItems fills in the hold-out's items and candidates. It returns the new
// number of each of the history's items, and how many have a training edge.
func (c *census) numberItems(h *graph.Holdout, r Request) (number []uint32, items int) {
	number = make([]uint32, len(c.uses))
	admit := func(wanted func(use uint8) bool) {
		for item, use := range c.uses {
			if wanted(use) {
				number[item] = uint32(len(h.ItemRef))
				h.ItemRef = append(h.ItemRef, uint32(item))
			}
		}
	}
	admit(func(use uint8) bool { return use&trained != 0 })
	items = len(h.ItemRef)
	h.Limit = items
	if r.Candidates == AllItems {
		admit(func(use uint8) bool { return use != 0 && use&trained == 0 })
		h.Limit = len(h.ItemRef)
	} else {
		admit(func(use uint8) bool { return use&(trained|heldOut) == heldOut })
	}
	if r.Candidates == OverlapItems && !r.Everyone {
		for item, ref := range h.ItemRef[:items] {
			if c.uses[ref]&heldOut == 0 {
				h.Barred = append(h.Barred, uint32(item))
			}
		}
	}
	return number, items
}

// deal copies a user's items to train and out, in time order and renumbered.
func (f *Fold) deal(user uint32, held Part, number, train, out []uint32) {
	items, parts := f.Row(user)
	train, out = train[:0], out[:0]
	for at, part := range parts {
		if part < held {
			train = append(train, number[items[at]])
		} else if part == held {
			out = append(out, number[items[at]])
		}
	}
}

func (f *Fold) dealRatings(user uint32, held Part, train []float32) {
	_, parts := f.Row(user)
	ratings := f.History.Rating[f.History.Rows.Start[user]:]
	train = train[:0]
	for at, part := range parts {
		if part < held {
			train = append(train, ratings[at])
		}
	}
}

// evaluated lists the users who have a relevant item and another candidate.
func evaluated(g *graph.Graph, h *graph.Holdout, everyone bool) []uint32 {
	ownBarred := make([]int, g.Users.Len())
	for _, item := range h.Barred {
		for _, user := range g.Items.Row(item) {
			ownBarred[user]++
		}
	}
	users := make([]uint32, 0, g.Users.Len())
	for user := range uint32(g.Users.Len()) {
		relevant := len(h.Relevant(user))
		candidates := h.Candidates() - (g.Users.Degree(user) - ownBarred[user])
		if everyone || relevant > 0 && candidates > relevant {
			users = append(users, user)
		}
	}
	return users
}
