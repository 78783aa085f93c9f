package bpr

import (
	"math/bits"
	"slices"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/rng"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
)

// drawer draws triples: a uniform user, one of their items and one of the rest.
type drawer struct {
	*graph.Graph
	stream rng.Stream
	users  []span // those who lack some item
	filter filter
}

// span says where a user's items are in the graph.
type span struct{ user, start, degree uint32 }

// filter has a bit set for each edge, at a place that others may share. It
// shows at once that most items are not a user's.
type filter []uint64

func (f filter) place(user, item uint32) (word, bit uint64) {
	hash := (uint64(user)<<32 | uint64(item)) * 0x9e3779b97f4a7c15
	at, _ := bits.Mul64(hash, uint64(len(f))*64)
	return at / 64, at % 64
}

func newDrawer(g *graph.Graph, seed int) *drawer {
	d := &drawer{Graph: g, stream: rng.New("bprmf draws", seed), filter: make(filter, len(g.Users.Edge)/4+1)}
	for user := range uint32(g.Users.Len()) {
		if degree := g.Users.Degree(user); degree < g.Items.Len() {
			d.users = append(d.users, span{user, g.Users.Start[user], uint32(degree)})
		}
		for _, item := range g.Users.Row(user) {
			word, bit := d.filter.place(user, item)
			d.filter[word] |= 1 << bit
		}
	}
	return d
}

// piece is how many triples are drawn in each of several short loops, whose
// reads from memory can overlap.
const piece = 1024

// draw returns n triples, in room, or none if every user has every item.
func (d *drawer) draw(room []vec.Triple, n int) []vec.Triple {
	if len(d.users) == 0 || n <= 0 {
		return room[:0]
	}
	room = array.Resize(room, n)
	var doubtful [piece]uint16
	for triples := range slices.Chunk(room, piece) {
		d.propose(triples)
		// Drawing again among the rest, where the item is the user's, leaves all the rest equally likely.
		for _, at := range d.lookUp(triples, &doubtful) {
			t := &triples[at]
			if row := d.Users.Row(t.User); contains(row, t.Other) {
				t.Other = absent(row, d.stream.Below(d.Items.Len()-len(row)))
			}
		}
	}
	return room
}

// propose draws each triple's user, the place of an edge of theirs, and any item.
// What is left of a random number after one choice makes the next.
func (d *drawer) propose(triples []vec.Triple) {
	stream, users, items := d.stream, d.users, uint64(d.Items.Len())
	for n := range triples {
		at, rest := bits.Mul64(stream.Uint64(), uint64(len(users)))
		edge, _ := bits.Mul64(rest, uint64(users[at].degree))
		other, _ := bits.Mul64(stream.Uint64(), items)
		triples[n] = vec.Triple{User: users[at].user, Liked: users[at].start + uint32(edge), Other: uint32(other)}
	}
	d.stream = stream
}

// lookUp replaces each edge's place by its item, and lists the triples whose
// other item may be the user's.
func (d *drawer) lookUp(triples []vec.Triple, doubtful *[piece]uint16) []uint16 {
	edges, filter, found := d.Users.Edge, d.filter, uint64(0)
	for n := range triples {
		triples[n].Liked = edges[triples[n].Liked]
	}
	for n, t := range triples {
		word, bit := filter.place(t.User, t.Other)
		doubtful[found%piece] = uint16(n)
		found += filter[word] >> bit & 1
	}
	return doubtful[:found]
}

// contains searches an ascending row that is not empty, and does not branch on what it reads.
func contains(row []uint32, item uint32) bool {
	at := 0
	for size := len(row); size > 1; size -= size / 2 {
		at += size / 2 & ((int(row[at+size/2]) - int(item) - 1) >> 63)
	}
	return row[at] == item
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
