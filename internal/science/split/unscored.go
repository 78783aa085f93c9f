package split

import (
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/interaction"
)

// Unscored counts the held-out pairs of user and item that no list can have, by reason.
type Unscored struct {
	NewUser int `json:"new_user,omitempty"` // the user has no training edge
	NewItem int `json:"new_item,omitempty"` // the item has none
	// Seen are those whose item is no candidate because the user had it before.
	// They are known only where the history keeps its repeats.
	Seen int `json:"seen,omitempty"`
}

func (f *Fold) unscored(c *census, g *graph.Graph, h *graph.Holdout) Unscored {
	u := Unscored{NewUser: c.droppedPairs}
	for _, item := range h.Edges.Edge {
		if int(item) >= g.Items.Len() {
			u.NewItem++
		}
	}
	if h.Cuts == nil {
		return u
	}
	repeats := &f.History.Repeats
	repeatedBy := make([]uint32, f.History.ItemIDs.Len()) // by item: 1 + the last user with a held-out repeat of it
	for user, ref := range c.users {
		start, _ := repeats.Span(ref)
		from, to := start+h.Cuts[2*user], start+h.Cuts[2*user+1]
		if from == to {
			continue
		}
		for edge := from; edge < to; edge++ {
			if repeats.MarkOf(edge)&interaction.NoTarget == 0 {
				repeatedBy[repeats.Rows.Edge[edge]] = ref + 1
			}
		}
		items, roles := c.row(f, ref)
		for at, item := range items {
			if roles[at]&excluded != 0 && repeatedBy[item] == ref+1 {
				u.Seen++
			}
		}
	}
	return u
}
