package graph

import (
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/rng"
	"github.com/meander/meander/internal/numeric/sparse"
)

// Guests are histories that get a list although they belong to none of a graph's
// users: users whom the filters removed, single items, or a basket. In a [Holdout]
// they are numbered on from the graph's last user.
type Guests struct {
	IDs array.Strings
	// Items has each one's items in the graph, ascending. One who has none cannot be scored.
	Items sparse.CSR
	// Age and Strength have [History.Age] and [History.Strength] for each of Items.Edge.
	Age      []uint32
	Strength []float32
	// Seen has those of each one's items that they may not be given, ascending.
	Seen sparse.CSR
}

// Add appends a guest with the items, ages and strengths of h. Missing ages are 0,
// and missing strengths 1.
func (s *Guests) Add(id []byte, h History, seen []uint32) {
	if s.IDs.Len() == 0 {
		s.Items.Start, s.Seen.Start = []uint32{0}, []uint32{0}
	}
	s.IDs.Append(id)
	s.Items.Edge, s.Seen.Edge = append(s.Items.Edge, h.Items...), append(s.Seen.Edge, seen...)
	s.Items.Start, s.Seen.Start = append(s.Items.Start, uint32(len(s.Items.Edge))), append(s.Seen.Start, uint32(len(s.Seen.Edge)))
	s.Age, s.Strength = append(s.Age, h.Age...), append(s.Strength, h.Strength...)
	for len(s.Age) < len(s.Items.Edge) {
		s.Age = append(s.Age, 0)
	}
	for len(s.Strength) < len(s.Items.Edge) {
		s.Strength = append(s.Strength, 1)
	}
}

func (s *Guests) put(set array.Set) {
	s.IDs.Put(set, "guests.ids")
	s.Items.Put(set, "guests.items")
	s.Seen.Put(set, "guests.seen")
	set["guests.age"], set["guests.strength"] = s.Age, s.Strength
}

func getGuests(set array.Set) Guests {
	return Guests{
		IDs: array.GetStrings(set, "guests.ids"), Items: sparse.GetCSR(set, "guests.items"), Seen: sparse.GetCSR(set, "guests.seen"),
		Age: array.Get[uint32](set, "guests.age"), Strength: array.Get[float32](set, "guests.strength"),
	}
}

// Guest returns the place in Guests of a user's number, unless it is one of the graph's.
func (h *Holdout) Guest(user uint32) (guest uint32, ok bool) {
	return user - uint32(len(h.UserRef)), h.Guests.IDs.Len() > 0 && int(user) >= len(h.UserRef)
}

// History returns that of one of g's users, or of a guest.
func (h *Holdout) History(g *Graph, user uint32) History {
	guest, ok := h.Guest(user)
	if !ok {
		return g.History(user)
	}
	s := &h.Guests
	from, to := s.Items.Start[guest], s.Items.Start[guest+1]
	return History{User: Stranger, Key: rng.ID(s.IDs.At(guest)), Items: s.Items.Edge[from:to], Age: s.Age[from:to], Strength: s.Strength[from:to]}
}
