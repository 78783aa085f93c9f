// Package graph holds the training graph that models see, and the held-out
// edges that they do not.
//
// A graph numbers its own users and items from 0, in id order, and has only
// those with a training edge. So a tie goes to the lower number, and nothing
// about a graph changes when the held-out edges do.
package graph

import (
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/sparse"
)

// Graph is an unweighted bipartite graph. It is read-only, and safe to share.
type Graph struct {
	Users sparse.CSR // each user's items, ascending; no row is empty
	Items sparse.CSR // each item's users, ascending; no row is empty

	// UserKey is rng.ID of each user's id, which keys their random streams.
	UserKey []uint64
	// Recent has the rows of Users.Edge in order of first touch. It is empty
	// unless a model needs times.
	Recent []uint32
	// Age and Strength have [History.Age] and [History.Strength] for each of
	// Users.Edge. Each is empty unless a model needs it.
	Age      []uint32
	Strength []float32
	// Days has, for each of Users.Edge, the days from its latest training event to
	// the newest training event of all. It is empty unless a model needs it.
	Days []float32
	// Rating has the rating of each of Items.Edge. It is empty unless a distance
	// needs ratings.
	Rating []float32
	// Narrow is Users.Edge in half the bytes, so that more of it stays in the
	// caches while walks read it at random. It is empty unless [Graph.AddNarrow] made it.
	Narrow []uint16
}

// AddNarrow sets Narrow, if the items' numbers fit.
func (g *Graph) AddNarrow() {
	if g.Items.Len() > 1<<16 {
		return
	}
	g.Narrow = make([]uint16, len(g.Users.Edge))
	for at, item := range g.Users.Edge {
		g.Narrow[at] = uint16(item)
	}
}

// New returns the graph whose users have the given ascending rows of items.
func New(users sparse.CSR, items int, userKey []uint64) *Graph {
	g := &Graph{Users: users, UserKey: userKey}
	g.Items, _ = users.Transpose(items, nil)
	return g
}

// Arrays returns the graph in stored form, without copying.
func (g *Graph) Arrays() array.Set {
	set := array.Set{
		"user_key": g.UserKey, "recent": g.Recent, "age": g.Age, "strength": g.Strength,
		"days": g.Days, "rating": g.Rating, "narrow": g.Narrow,
	}
	g.Users.Put(set, "users")
	g.Items.Put(set, "items")
	return set
}

// FromArrays is the inverse of [Graph.Arrays].
func FromArrays(set array.Set) *Graph {
	g := &Graph{
		Users:    sparse.GetCSR(set, "users"),
		Items:    sparse.GetCSR(set, "items"),
		UserKey:  array.Get[uint64](set, "user_key"),
		Recent:   array.Get[uint32](set, "recent"),
		Days:     array.Get[float32](set, "days"),
		Rating:   array.Get[float32](set, "rating"),
		Narrow:   array.Get[uint16](set, "narrow"),
		Age:      array.Get[uint32](set, "age"),
		Strength: array.Get[float32](set, "strength"),
	}
	if len(g.Age) < len(g.Recent) { // a graph of preparation version 1
		g.AddAge()
	}
	return g
}
