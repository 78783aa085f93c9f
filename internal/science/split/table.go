package split

import (
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/interaction"
)

// table is the interactions grouped by user, on their way to a History.
type table struct {
	interaction.Events
	repeats interaction.Events
	// degree and popularity count each user's and item's pairs. They are 0 for those that are dropped.
	degree, popularity []uint32
}

// pack leaves each pair's first event, which [table.order] has put at the front of
// its user's row. It sets the others aside if they are kept, and counts popularity.
func (t *table) pack(keepRepeats bool) {
	users, start := everyone(len(t.degree)), t.Rows.Start
	if keepRepeats && total(t.degree) < len(t.Rows.Edge) {
		rest := func(user uint32) (from, to uint32) { return start[user] + t.degree[user], start[user+1] }
		t.repeats = selection{users: users, span: rest}.copyOf(&t.Events)
	}
	front := func(user uint32) (from, to uint32) { return start[user], start[user] + t.degree[user] }
	t.Events = selection{users: users, span: front}.within(&t.Events)
	vec.CountAt(t.popularity, t.Rows.Edge)
}

func everyone(n int) []uint32 {
	all := make([]uint32, n)
	for at := range all {
		all[at] = uint32(at)
	}
	return all
}

// core drops users and items with too few edges until none is left to drop. Each
// node is dropped once and visits its edges once, however long the chain of
// removals (Batagelj and Zaversnik 2003).
func (t *table) core(minUser, minItem uint32) {
	users := &side{edges: t.Rows, left: t.degree, least: minUser}
	items := &side{left: t.popularity, least: minItem}
	if minItem > 1 {
		items.edges, _ = t.Rows.Transpose(len(t.popularity), nil)
	}
	users.seed()
	items.seed()
	for len(users.doomed)+len(items.doomed) > 0 {
		users.drop(items)
		items.drop(users)
	}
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

// history renumbers a packed table without the users and items that are dropped.
func (t *table) history(userIDs, itemIDs array.Strings) *interaction.History {
	number, items := renumber(t.popularity)
	if len(items) == len(number) {
		number = nil
	}
	itemIDs = Pick(itemIDs, items)
	of := func(users []uint32, take func(selection, *interaction.Events) interaction.Events) *interaction.History {
		return &interaction.History{
			UserIDs: Pick(userIDs, users), ItemIDs: itemIDs,
			Events:  take(selection{users, t.Span, number}, &t.Events),
			Repeats: take(selection{users, t.repeats.Span, number}, &t.repeats),
		}
	}
	var kept, dropped []uint32
	for user, degree := range t.degree {
		if degree > 0 {
			kept = append(kept, uint32(user))
		} else {
			dropped = append(dropped, uint32(user))
		}
	}
	var removed *interaction.History
	if dropped != nil {
		removed = of(dropped, selection.copyOf)
	}
	h := of(kept, selection.within)
	h.Removed = removed
	return h
}
