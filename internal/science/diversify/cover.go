package diversify

import (
	"cmp"
	"slices"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/rng"
	"github.com/meander/meander/internal/science/param"
)

// The methods of this file take the top levels of a cover tree, and differ in how
// they fill up from the level that no longer fits (DiRec, section 3.2).

func allPairs(n, _ float64) float64 { return n * n / 2 }

var pctR = &Method{
	Name:   "pct-r",
	Doc:    "The top of a priority cover tree, filled up with the highest scores.",
	Params: []param.Spec{candidates},
	steps:  allPairs,
	choose: func(p *Pool, _ *Diversifier, n, k int, chosen []int) []int {
		// Once level 1 holds k, no later candidate can change the list.
		grown := 0
		for held := 0; grown < n && held < k; grown++ {
			if p.priorityTree(grown + 1).level[grown] <= 1 {
				held++
			}
		}
		chosen, p.options = p.priority.cut(grown, k, chosen, p.options[:0])
		return append(chosen, p.options[:k-len(chosen)]...)
	},
}

var pctD = &Method{
	Name:   "pct-d",
	Doc:    "The top of a priority cover tree, filled up with the items farthest from those chosen.",
	Params: []param.Spec{candidates},
	steps:  allPairs,
	choose: func(p *Pool, _ *Diversifier, n, k int, chosen []int) []int {
		chosen, p.options = p.priorityTree(n).cut(n, k, chosen, p.options[:0])
		return p.spread(chosen, n, k, func(_ int, gap float64) float64 { return gap })
	},
}

var pctC = &Method{
	Name:   "pct-c",
	Doc:    "The top of a priority cover tree, filled up with the items that have the most descendants.",
	Params: []param.Spec{candidates},
	steps:  allPairs,
	choose: func(p *Pool, _ *Diversifier, n, k int, chosen []int) []int {
		return p.mostCovering(p.priorityTree(n), n, k, chosen)
	},
}

var ct = &Method{
	Name: "ct",
	Doc:  "Like pct-c, on a cover tree built in random order, so that scores play no part.",
	Params: []param.Spec{
		candidates,
		{Name: "seed", Doc: "Seeds the order in which the tree is built.", Kind: param.Seed},
	},
	steps: func(n, _ float64) float64 { return n * n },
	choose: func(p *Pool, d *Diversifier, n, k int, chosen []int) []int {
		return p.mostCovering(p.shuffledTree(n, d.seed), n, k, chosen)
	},
}

// priorityTree returns a priority cover tree of at least the first n candidates.
// Its nodes are ranks.
func (p *Pool) priorityTree(n int) *tree {
	t := &p.priority
	for x := len(t.rank); x < n; x++ {
		t.insert(x, p.row(x, x))
	}
	return t
}

// shuffledTree returns a cover tree of the first n candidates in random order.
func (p *Pool) shuffledTree(n, seed int) *tree {
	order, stream := appendRanks(p.options[:0], n), rng.New("cover tree", seed).For(p.userKey)
	p.options = order
	t := &p.shuffled
	t.reset()
	t.earlier = array.Resize(t.earlier, n)
	for node := range order {
		drawn := node + stream.Below(n-node)
		order[node], order[drawn] = order[drawn], order[node]
		t.insert(order[node], t.toEarlier(p, order[node], node))
	}
	return t
}

// mostCovering chooses k of a tree's first n nodes, filling up by descendants.
func (p *Pool) mostCovering(t *tree, n, k int, chosen []int) []int {
	t.adopt(p, n)
	p.descendants = array.Resize(p.descendants, n)
	clear(p.descendants)
	for node := n - 1; node > 0; node-- {
		p.descendants[t.parent[node]] += p.descendants[node] + 1
	}
	chosen, p.options = t.cut(n, k, chosen, p.options[:0])
	slices.SortFunc(p.options, func(a, b int) int {
		return cmp.Or(cmp.Compare(p.descendants[b], p.descendants[a]), cmp.Compare(t.rank[a], t.rank[b]))
	})
	chosen = append(chosen, p.options[:k-len(chosen)]...)
	for at, node := range chosen {
		chosen[at] = t.rank[node]
	}
	return chosen
}
