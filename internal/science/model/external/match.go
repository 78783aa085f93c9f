package external

import (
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
	Seen        int // rows of an item that the user has in training
	Repeated    int // rows of a pair that has a higher or equal score elsewhere
	// Unscored is how many of the graph's users are left without any score.
	Unscored int
}

// Match returns the model's arrays on g, whose users and items have the given
// ids. The ratings of lists are the scores.
func Match(lists *interaction.Log, g *graph.Graph, userIDs, itemIDs array.Strings) (array.Set, Counts) {
	var counts Counts
	userOf, itemOf := catalog.Match(lists.Users, userIDs), catalog.Match(lists.Items, itemIDs)
	// Each row is a row of its own at first, so that transposing groups them by user.
	var rows sparse.CSR
	var items []uint32
	var scores []float32
	for _, block := range lists.Blocks {
		for row := range block.User {
			switch user, item := userOf[block.User[row]], itemOf[block.Item[row]]; {
			case user == catalog.Unlisted:
				counts.UnknownUser++
			case item == catalog.Unlisted:
				counts.UnknownItem++
			case has(g.Users.Row(user), item):
				counts.Seen++
			default:
				rows.Start, rows.Edge = append(rows.Start, uint32(len(items))), append(rows.Edge, user)
				items = append(items, item)
				scores = append(scores, max(-math.MaxFloat32, min(block.Rating[row], math.MaxFloat32)))
			}
		}
	}
	rows.Start = append(rows.Start, uint32(len(items)))
	byUser, scores := rows.Transpose(g.Users.Len(), scores)
	for at, row := range byUser.Edge {
		byUser.Edge[at] = items[row]
	}
	// Transposing twice sorts each user's items.
	byItem, scores := byUser.Transpose(g.Items.Len(), scores)
	byUser, scores = byItem.Transpose(g.Users.Len(), scores)
	byUser, scores = keepBest(byUser, scores)

	counts.Used, counts.Repeated = len(scores), len(items)-len(scores)
	for user := range uint32(byUser.Len()) {
		if byUser.Degree(user) == 0 {
			counts.Unscored++
		}
	}
	set := array.Set{"scores": scores}
	byUser.Put(set, "lists")
	return set, counts
}

func has(ascending []uint32, item uint32) bool {
	_, found := slices.BinarySearch(ascending, item)
	return found
}

// keepBest merges the repeats in ascending rows, in place.
func keepBest(rows sparse.CSR, scores []float32) (sparse.CSR, []float32) {
	kept, from := uint32(0), uint32(0)
	for user := range rows.Len() {
		for ; from < rows.Start[user+1]; from++ {
			if kept > rows.Start[user] && rows.Edge[kept-1] == rows.Edge[from] {
				scores[kept-1] = max(scores[kept-1], scores[from])
				continue
			}
			rows.Edge[kept], scores[kept] = rows.Edge[from], scores[from]
			kept++
		}
		rows.Start[user+1] = kept
	}
	rows.Edge = rows.Edge[:kept]
	return rows, scores[:kept]
}
