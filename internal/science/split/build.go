package split

import (
	"context"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/numeric/rng"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/numeric/vec"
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
	// Seen is evaluate.seen. Empty stands for [ExcludeSeen].
	Seen string
	// Users, if not nil, are the history's users that the graph is made from, ascending.
	Users []uint32
	// These ask for the graph's optional arrays; Recent for Age too.
	Recent, Strengths, Days, Ratings bool
}

// Built is a training graph with its hold-out.
type Built struct {
	Graph    *graph.Graph
	Holdout  *graph.Holdout
	Dropped  int // users who are left out because all that they have is held out
	Tied     int // users whose cut by time falls between two equal times
	Unscored Unscored
}

// Build makes the graph and hold-out that r describes.
func (f *Fold) Build(ctx context.Context, r Request, threads int) (*Built, error) {
	c, err := f.census(ctx, r, threads)
	if err != nil {
		return nil, err
	}
	g, h := &graph.Graph{UserKey: make([]uint64, len(c.users))}, &graph.Holdout{UserRef: c.users}
	number, items := c.numberItems(h, r)
	g.Users, h.Edges = newCSR(c.trainStart), newCSR(c.heldStart)
	if r.Recent || r.Ratings {
		g.Recent = make([]uint32, len(g.Users.Edge))
	}
	if r.Ratings {
		g.Rating = make([]float32, len(g.Users.Edge))
	}
	if r.listsSeen() {
		h.Seen = newCSR(c.seenStart)
	}
	if len(f.History.Repeats.Rows.Edge) > 0 {
		h.Cuts = make([]uint32, 2*len(c.users))
	}
	rooms := make([][]uint32, max(1, threads))
	err = parallel.Ranges(ctx, threads, len(c.users), userGrain, func(thread, from, to int) error {
		room := rooms[thread]
		for user := uint32(from); user < uint32(to); user++ {
			f.describeUser(c, r, user, number, g, h, &room)
		}
		rooms[thread] = room
		return nil
	})
	if err != nil {
		return nil, err
	}
	rows := g.Users
	if r.Ratings { // they are in time order
		rows.Edge = g.Recent
	}
	if !r.Recent {
		g.Recent = nil
	}
	if g.Items, g.Rating, err = rows.TransposeOn(ctx, threads, items, g.Rating); err != nil {
		return nil, err
	}
	g.AddNarrow()
	h.Users = evaluated(g, h, r.Everyone)
	built := &Built{g, h, c.dropped, c.tied, f.unscored(c, g, h)}
	array.Recycle(len(g.Users.Edge))
	return built, f.weigh(ctx, r, g, h, threads)
}

func newCSR(start []uint32) sparse.CSR {
	return sparse.CSR{Start: start, Edge: make([]uint32, start[len(start)-1])}
}

// describeUser fills in what the graph and hold-out have for one user.
func (f *Fold) describeUser(c *census, r Request, user uint32, number []uint32, g *graph.Graph, h *graph.Holdout, room *[]uint32) {
	ref := c.users[user]
	g.UserKey[user] = rng.ID(f.History.UserIDs.At(ref))
	store := func(to sparse.CSR, items []uint32) {
		vec.SortWords(items)
		copy(to.Row(user), items)
	}
	train := c.deal(f, ref, trained, number, room)
	if g.Recent != nil {
		copy(g.Recent[c.trainStart[user]:], train)
	}
	store(g.Users, train)
	store(h.Edges, c.deal(f, ref, relevant, number, room))
	if r.listsSeen() {
		store(h.Seen, c.deal(f, ref, excluded, number, room))
	}
	if r.Ratings {
		c.dealRatings(f, ref, g.Rating[c.trainStart[user]:])
	}
	if h.Cuts != nil {
		cut := f.Cut(ref, r.Held)
		h.Cuts[2*user], h.Cuts[2*user+1] = cut.Train, cut.Held
	}
}

// evaluated lists the users who have a relevant item and another candidate.
func evaluated(g *graph.Graph, h *graph.Holdout, all bool) []uint32 {
	if all {
		return everyone(g.Users.Len())
	}
	barred := make([]uint8, h.Limit)
	for _, item := range h.Barred {
		barred[item] = 1
	}
	users := make([]uint32, 0, g.Users.Len())
	for user := range uint32(g.Users.Len()) {
		own, held := h.Excluded(g, user), len(h.Relevant(user))
		candidates := h.Candidates() - len(own)
		for at := 0; at < len(own) && candidates <= held; at++ {
			candidates += int(barred[own[at]])
		}
		if held > 0 && candidates > held {
			users = append(users, user)
		}
	}
	return users
}
