package split

import (
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/science/interaction"
)

// table is the interactions grouped by user, on their way to a History.
type table struct {
	sparse.CSR
	// time, rating and part have an entry for each edge, or are nil.
	time   []int64
	rating []float32
	part   []Part

	// degree is how much of the front of each user's row is still in use.
	degree     []uint32
	popularity []uint32
}

// pack closes the gaps that degree leaves between rows, and counts popularity.
func (t *table) pack() {
	at := uint32(0)
	for user, degree := range t.degree {
		t.move(at, t.Start[user], degree)
		t.Start[user] = at
		at += degree
	}
	t.Start[len(t.degree)] = at
	t.Edge, t.time, t.rating, t.part = t.Edge[:at], cut(t.time, at), cut(t.rating, at), cut(t.part, at)
	clear(t.popularity)
	for _, item := range t.Edge {
		t.popularity[item]++
	}
}

// move copies n edges with their times, ratings and parts.
func (t *table) move(to, from, n uint32) {
	if to == from {
		return
	}
	copy(t.Edge[to:], t.Edge[from:from+n])
	if t.time != nil {
		copy(t.time[to:], t.time[from:from+n])
	}
	if t.rating != nil {
		copy(t.rating[to:], t.rating[from:from+n])
	}
	if t.part != nil {
		copy(t.part[to:], t.part[from:from+n])
	}
}

func cut[T any](column []T, n uint32) []T { return column[:min(int(n), len(column))] }

// core drops users and items with too few edges until none is left to drop. Each
// node is dropped once and visits its edges once, however long the chain of
// removals (Batagelj and Zaversnik 2003).
func (t *table) core(minUser, minItem uint32) {
	users := &side{edges: t.CSR, left: t.degree, least: minUser}
	items := &side{left: t.popularity, least: minItem}
	if minItem > 1 {
		items.edges, _ = t.Transpose(len(t.popularity), nil)
	}
	users.seed()
	items.seed()
	for len(users.doomed)+len(items.doomed) > 0 {
		users.drop(items)
		items.drop(users)
	}
	if minItem > 1 {
		t.dropItems()
	}
	t.pack()
}

// side is the users or the items, while [table.core] works.
type side struct {
	edges  sparse.CSR
	left   []uint32 // each node's edges to nodes that are not dropped; 0 once it is doomed
	least  uint32
	doomed []uint32 // nodes whose edges are yet to be taken from the other side
}

func (s *side) seed() {
	for node := range uint32(len(s.left)) {
		s.judge(node)
	}
}

func (s *side) judge(node uint32) {
	if left := s.left[node]; left > 0 && left < s.least {
		s.left[node] = 0
		s.doomed = append(s.doomed, node)
	}
}

func (s *side) drop(other *side) {
	for _, node := range s.doomed {
		for _, neighbour := range s.edges.Row(node) {
			if other.left[neighbour] > 0 {
				other.left[neighbour]--
				other.judge(neighbour)
			}
		}
	}
	s.doomed = s.doomed[:0]
}

// dropItems moves the edges of the items that are left to the front of each row.
func (t *table) dropItems() {
	for user, degree := range t.degree {
		to := t.Start[user]
		for from, end := to, to+degree; to < end; from++ {
			if t.popularity[t.Edge[from]] > 0 {
				t.move(to, from, 1)
				to++
			}
		}
	}
}

// history renumbers a packed table without the users and items that have no edge.
func (t *table) history(userIDs, itemIDs array.Strings) *interaction.History {
	_, users := renumber(t.degree)
	number, items := renumber(t.popularity)
	if len(items) < len(number) {
		replace(t.Edge, number)
	}
	start := make([]uint32, 1, len(users)+1)
	for _, user := range users {
		start = append(start, t.Start[user+1])
	}
	return &interaction.History{
		UserIDs: Pick(userIDs, users),
		ItemIDs: Pick(itemIDs, items),
		Rows:    sparse.CSR{Start: start, Edge: t.Edge},
		Rating:  t.rating,
	}
}
