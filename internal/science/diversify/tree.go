package diversify

import (
	"math/bits"

	"github.com/meander/meander/internal/science/distance"
)

// deepest is the level at which twins end.
const deepest = 32

// tree is a cover tree over candidates (DiRec, section 3). A candidate is
// present at its own level and all deeper ones. With candidates inserted best
// first it is a priority cover tree, and the tree of the first n is part of the
// tree of any more.
//
// Its nodes are numbered in the order of insertion, so parents come first.
type tree struct {
	rank  []int // each node's candidate
	level []int
	// radius is 2^−level: a later node that is nearer must go deeper.
	radius []distance.D
	// parent is filled only as far as it is asked for. The root is its own.
	parent []int

	// earlier is scratch space of a tree in any other order than best first,
	// with a place for each candidate.
	earlier []distance.D
}

func (t *tree) reset() {
	t.rank, t.level, t.radius, t.parent = t.rank[:0], t.level[:0], t.radius[:0], t.parent[:0]
}

// insert adds candidate x, given its distance to each node. It enters at the
// least level l ≥ 1 at which it is 2^−max(l, level(y)) or more from every node y.
func (t *tree) insert(x int, distances []distance.D) {
	nearest := distance.One
	for y, radius := range t.radius[:len(distances)] {
		d := distances[y]
		if d >= radius {
			d = distance.One
		}
		nearest = min(nearest, d)
	}
	level := deepest
	switch {
	case len(t.rank) == 0:
		level = 0
	case nearest > 0:
		level = max(1, bits.LeadingZeros32(uint32(nearest))-bits.LeadingZeros32(uint32(distance.One)))
	}
	t.rank, t.level = append(t.rank, x), append(t.level, level)
	t.radius = append(t.radius, max(1, distance.One>>level))
}

// adopt gives the first n nodes their parents: the nearest earlier node of a lower level.
func (t *tree) adopt(p *Pool, n int) {
	for node := len(t.parent); node < n; node++ {
		parent, distances := 0, t.toEarlier(p, t.rank[node], node)
		for y, d := range distances {
			nearer := d < distances[parent] || d == distances[parent] && t.rank[y] < t.rank[parent]
			if nearer && t.level[y] < t.level[node] {
				parent = y
			}
		}
		t.parent = append(t.parent, parent)
	}
}

// toEarlier returns the distances from candidate x to the first n nodes.
func (t *tree) toEarlier(p *Pool, x, n int) []distance.D {
	if t == &p.priority {
		return p.row(x, n)
	}
	row := p.row(x, len(t.earlier))
	for y, rank := range t.rank[:n] {
		t.earlier[y] = row[rank]
	}
	return t.earlier[:n]
}

// cut finds the first level that holds k of the first n ≥ k nodes. It appends
// the nodes of the levels above it to above, and that level's own to own.
func (t *tree) cut(n, k int, above, own []int) (_, _ []int) {
	var entering [deepest + 1]int
	for _, level := range t.level[:n] {
		entering[level]++
	}
	cut := 0
	for held := entering[0]; held < k; held += entering[cut] {
		cut++
	}
	for node, level := range t.level[:n] {
		if level < cut {
			above = append(above, node)
		} else if level == cut {
			own = append(own, node)
		}
	}
	return above, own
}
