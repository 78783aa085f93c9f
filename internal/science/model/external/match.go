package external

import (
	"cmp"
	"math"
	"slices"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/science/catalog"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/interaction"
)

// Counts says what became of a file's rows.
type Counts struct {
	Used        int
	UnknownUser int // rows of a user without a training edge
	UnknownItem int // rows of an item without one
	Seen        int // rows of an item that the user has in training, where those are left out
	Repeated    int // rows of a pair that has a higher or equal score elsewhere
	// Unscored is how many of the graph's users are left without any score.
	Unscored int
}

// Match returns the model's arrays on g, whose users and items have the given ids.
// keepSeen keeps the scores of a user's own items. It allocates little but those arrays.
func Match(lists *interaction.Log, g *graph.Graph, userIDs, itemIDs array.Strings, keepSeen bool) (array.Set, Counts) {
	var counts Counts
	userOf, itemOf := catalog.Match(lists.Users, userIDs), catalog.Match(lists.Items, itemIDs)
	// eachUsable passes on the rows that can be used, and counts the others.
	eachUsable := func(do func(user uint32, block, row int)) {
		counts = Counts{}
		for at, block := range lists.Blocks {
			for row := range block.User {
				switch user, item := userOf[block.User[row]], itemOf[block.Item[row]]; {
				case user == catalog.Unlisted:
					counts.UnknownUser++
				case item == catalog.Unlisted:
					counts.UnknownItem++
				case !keepSeen && has(g.Users.Row(user), item):
					counts.Seen++
				default:
					do(user, at, row)
				}
			}
		}
	}
	next := make([]uint32, g.Users.Len()+1)
	eachUsable(func(user uint32, _, _ int) { next[user+1]++ })
	for user := range g.Users.Len() {
		next[user+1] += next[user]
	}
	// The arrays first say where each row is, grouped by user: its place in a block, and the block as a score.
	total := next[len(next)-1]
	items, scores := make([]uint32, total), make([]float32, total)
	eachUsable(func(user uint32, block, row int) {
		items[next[user]], scores[next[user]] = uint32(row), float32(block)
		next[user]++
	})

	kept, keptScores, from := sparse.CSR{Start: []uint32{0}, Edge: items[:0]}, scores[:0], uint32(0)
	var list []scored
	var order []uint64
	for _, end := range next[:len(next)-1] {
		for list = list[:0]; from < end; from++ {
			block, row := &lists.Blocks[int(scores[from])], items[from]
			list = append(list, scored{item: itemOf[block.Item[row]], exact: block.Score[row]})
		}
		narrow(list)
		order = order[:0]
		for at, s := range list {
			order = append(order, uint64(s.item)<<32|uint64(at))
		}
		slices.Sort(order) // by item, and then the best first
		for i, key := range order {
			if s := list[uint32(key)]; i == 0 || key>>32 != order[i-1]>>32 {
				kept.Edge, keptScores = append(kept.Edge, s.item), append(keptScores, s.score)
			}
		}
		kept.Start = append(kept.Start, uint32(len(kept.Edge)))
		if len(list) == 0 {
			counts.Unscored++
		}
	}
	counts.Used, counts.Repeated = len(keptScores), int(total)-len(keptScores)
	set := array.Set{"scores": keptScores}
	kept.Put(set, "lists")
	return set, counts
}

func has(ascending []uint32, item uint32) bool {
	_, found := slices.BinarySearch(ascending, item)
	return found
}

type scored struct {
	exact float64
	item  uint32
	score float32
}

// narrow sorts a user's items, best first, and gives them 32-bit scores in the order
// of their exact ones: where two would round to one, the lower steps down.
func narrow(list []scored) {
	const most = 1e38 // which leaves room for steps
	slices.SortFunc(list, func(a, b scored) int { return cmp.Compare(b.exact, a.exact) })
	for i := range list {
		list[i].score = float32(max(-most, min(list[i].exact, most)))
		if i > 0 && list[i].exact == list[i-1].exact {
			list[i].score = list[i-1].score
		} else if i > 0 {
			list[i].score = min(list[i].score, math.Nextafter32(list[i-1].score, -math.MaxFloat32))
		}
	}
}
