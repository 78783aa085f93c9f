package bpr

import (
	"github.com/meander/meander/internal/graph"
	"github.com/meander/meander/internal/rng"
)

// triple says that a user has liked and does not have other.
type triple struct{ user, liked, other uint32 }

// drawer draws triples: a uniform user, one of their items and one of the rest.
type drawer struct {
	*graph.Graph
	stream rng.Stream
	users  []uint32 // those who lack some item
}

func newDrawer(g *graph.Graph, seed int) *drawer {
	d := &drawer{Graph: g, stream: rng.New("bprmf draws", seed)}
	for user := range uint32(g.Users.Len()) {
		if g.Users.Degree(user) < g.Items.Len() {
			d.users = append(d.users, user)
		}
	}
	return d
}

// draw appends n triples, or none if every user has every item.
func (d *drawer) draw(dst []triple, n int) []triple {
	if len(d.users) == 0 {
		return dst
	}
	stream := d.stream
	for range n {
		user := d.users[stream.Below(len(d.users))]
		row := d.Users.Row(user)
		liked := row[stream.Below(len(row))]
		dst = append(dst, triple{user, liked, absent(row, stream.Below(d.Items.Len()-len(row)))})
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
