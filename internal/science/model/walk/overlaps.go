package walk

import (
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/science/graph"
)

// overlaps counts the items that one user shares with those whom their walks
// meet. It takes the cheaper of two ways to the same counts: through the rows of
// all the user's items at once, or through each met user's own row, so that an
// item that nearly everyone has does not cost a step for each of them.
type overlaps struct {
	*graph.Graph
	counts *sparse.Sum // by user
	// onMeeting estimates the steps of the second way.
	onMeeting float64

	own []uint32 // the user's items in the second way, else nil
	has []uint8  // by item: 1 for those
}

func newOverlaps(g *graph.Graph, onMeeting float64) *overlaps {
	return &overlaps{Graph: g, counts: sparse.NewSum(g.Users.Len()), onMeeting: onMeeting, has: make([]uint8, g.Items.Len())}
}

func (o *overlaps) begin(items []uint32) {
	if float64(sparse.Edges(o.Items, items)) <= o.onMeeting {
		o.counts.CountRows(o.Items, items)
		return
	}
	o.counts.Begin(0)
	o.own = items
	for _, item := range items {
		o.has[item] = 1
	}
}

// with sets dst to the items shared with each of met, who all share at least one.
func (o *overlaps) with(dst []float32, met []uint32) {
	o.counts.At(dst, met)
	if o.own == nil {
		return
	}
	for n, other := range met {
		if dst[n] != 0 {
			continue
		}
		// The user may have been met earlier in this flock.
		if o.counts.At(dst[n:n+1], met[n:n+1]); dst[n] != 0 {
			continue
		}
		shared := 0
		for _, item := range o.Users.Row(other) {
			shared += int(o.has[item])
		}
		dst[n] = float32(shared)
		o.counts.Add(met[n:n+1], dst[n])
	}
}

func (o *overlaps) finish() {
	o.counts.Clear()
	for _, item := range o.own {
		o.has[item] = 0
	}
	o.own = nil
}
