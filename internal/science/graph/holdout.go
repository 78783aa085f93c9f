package graph

import (
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/science/interaction"
)

// Holdout is what a graph is evaluated against, and how its nodes relate to the
// data set's.
type Holdout struct {
	// Edges has each of the graph's users' held-out items, ascending. Items with
	// no training edge are numbered on from the graph's last.
	Edges sparse.CSR
	// UserRef and ItemRef give each node's number in the data set. ItemRef goes
	// on past the graph's items to cover every item of Edges.
	UserRef, ItemRef []uint32

	// Limit and Barred define the candidates: the items below Limit, except
	// those in Barred, which ascends and has none of Edges.
	Limit  int
	Barred []uint32
	// Seen has the training items that are no candidates for each user, ascending.
	// It has no rows where that is all of them.
	Seen sparse.CSR
	// Cuts has the two numbers of each user's interaction.Cut. It is empty where the
	// data set keeps no repeats.
	Cuts   []uint32
	Guests Guests
	// Users are those that get a list, ascending: the users with a relevant item
	// and another candidate or, where the data set holds nothing out, everyone. Guests come last.
	Users []uint32
}

// Candidates returns the number of candidate items, before a user's own are removed.
func (h *Holdout) Candidates() int { return h.Limit - len(h.Barred) }

// Excluded returns those of a user's training items that are not their candidates,
// ascending. None of them is relevant.
func (h *Holdout) Excluded(g *Graph, user uint32) []uint32 {
	if guest, ok := h.Guest(user); ok {
		return h.Guests.Seen.Row(guest)
	}
	if len(h.Seen.Start) == 0 {
		return g.Users.Row(user)
	}
	return h.Seen.Row(user)
}

// Cut returns which of a user's repeats are trained on and held out.
func (h *Holdout) Cut(user uint32) interaction.Cut {
	if len(h.Cuts) == 0 {
		return interaction.Cut{}
	}
	return interaction.Cut{Train: h.Cuts[2*user], Held: h.Cuts[2*user+1]}
}

// Relevant returns a user's held-out candidates, ascending.
func (h *Holdout) Relevant(user uint32) []uint32 {
	if _, ok := h.Guest(user); ok {
		return nil
	}
	row := h.Edges.Row(user)
	for len(row) > 0 && int(row[len(row)-1]) >= h.Limit {
		row = row[:len(row)-1]
	}
	return row
}

// Arrays returns the hold-out in stored form, without copying.
func (h *Holdout) Arrays() array.Set {
	set := array.Set{
		"user_ref": h.UserRef, "item_ref": h.ItemRef,
		"limit": []int64{int64(h.Limit)}, "barred": h.Barred, "users": h.Users, "cuts": h.Cuts,
	}
	h.Edges.Put(set, "edges")
	h.Seen.Put(set, "seen")
	if h.Guests.IDs.Len() > 0 {
		h.Guests.put(set)
	}
	return set
}

// HoldoutFromArrays is the inverse of [Holdout.Arrays].
func HoldoutFromArrays(set array.Set) *Holdout {
	return &Holdout{
		Edges:   sparse.GetCSR(set, "edges"),
		Seen:    sparse.GetCSR(set, "seen"),
		UserRef: array.Get[uint32](set, "user_ref"),
		ItemRef: array.Get[uint32](set, "item_ref"),
		Limit:   int(array.Get[int64](set, "limit")[0]),
		Barred:  array.Get[uint32](set, "barred"),
		Guests:  getGuests(set),
		Cuts:    array.Get[uint32](set, "cuts"),
		Users:   array.Get[uint32](set, "users"),
	}
}
