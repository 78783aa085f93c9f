package bpr

import (
	"math/bits"
	"slices"

	"github.com/meander/meander/internal/numeric/rng"
	"github.com/meander/meander/internal/science/graph"
)

// triple says that a user has liked and does not have other.
type triple struct{ user, liked, other uint32 }

// drawer draws triples: a uniform user, one of their items and one of the rest.
type drawer struct {
	*graph.Graph
	stream rng.Stream
	users  []uint32 // those who lack some item
	// filter has a bit set for each edge, at a place that others may share. It
	// shows at once that most items are not a user's.
	filter []uint64
}

// place returns the word and the bit of the filter for a user and an item.
func (d *drawer) place(user, item uint32) (word *uint64, bit uint64) {
	hash := (uint64(user)<<32 | uint64(item)) * 0x9e3779b97f4a7c15
	at, _ := bits.Mul64(hash, uint64(len(d.filter))*64)
	return &d.filter[at/64], 1 << (at % 64)
}

func newDrawer(g *graph.Graph, seed int) *drawer {
	d := &drawer{Graph: g, stream: rng.New("bprmf draws", seed), filter: make([]uint64, len(g.Users.Edge)/4+1)}
	for user := range uint32(g.Users.Len()) {
		if g.Users.Degree(user) < g.Items.Len() {
			d.users = append(d.users, user)
		}
		for _, item := range g.Users.Row(user) {
			word, bit := d.place(user, item)
			*word |= bit
		}
	}
	return d
}

// draw returns n triples, in room, or none if every user has every item.
func (d *drawer) draw(room []triple, n int) []triple {
	dst := room[:0]
	if len(d.users) == 0 {
		return dst
	}
	stream := d.stream
	for range n {
		user := d.users[stream.Below(len(d.users))]
		row := d.Users.Row(user)
		dst = append(dst, triple{user, row[stream.Below(len(row))], uint32(stream.Below(d.Items.Len()))})
	}
	// Drawing again among the rest, where the item is the user's, leaves all the rest equally likely.
	for at, t := range dst {
		if word, bit := d.place(t.user, t.other); *word&bit != 0 {
			row := d.Users.Row(t.user)
			if _, has := slices.BinarySearch(row, t.other); has {
				dst[at].other = absent(row, stream.Below(d.Items.Len()-len(row)))
			}
		}
	}
	d.stream = stream
	return dst
}

// absent returns the n-th number, from 0, that is not in an ascending row.
func absent(row []uint32, n int) uint32 {
	// row[k] − k numbers are absent below row[k]. Count the k where that is at
	// most n, by a search that does not branch.
	before := 0
	for size := len(row); size > 0; size /= 2 {
		half := (size + 1) / 2
		k := before + half - 1
		before += half & ((int(row[k]) - k - n - 1) >> 63)
	}
	return uint32(n + before)
}
