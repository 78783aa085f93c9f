package walk

import (
	"context"
	"slices"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
)

// hubs has the last two steps worked out once for a graph's most popular items.
// Without it, each user of an item visits all its other users, and the exact
// engine's time grows with the square of the users. It serves unweighted walks
// alone, since the others weigh a walk by both of its users.
//
// The zero value has no hubs.
type hubs struct {
	number []uint32 // by item: its row, from 1, or 0
	// rows has, for each hub and item, the sum of 1/deg(v) over the users v of both.
	rows []float32
}

func (h hubs) has(item uint32) bool { return h.number != nil && h.number[item] != 0 }

func (h hubs) row(item uint32) []float32 {
	return h.rows[int(h.number[item]-1)*len(h.number):][:len(h.number)]
}

// The rows may take leastHubBytes, or as much as a few copies of the graph if that is more.
const (
	leastHubBytes   = 256 << 20
	hubBytesPerEdge = 16
)

var hubsFit = model.Fit{
	Key: "hubs",
	Pays: func(g *graph.Graph) bool {
		_, pays := payingHubs(g)
		return pays
	},
	Estimate: func(g *graph.Graph) model.Estimate { return estimateHubs(g, chooseHubs(g)) },
	Run: func(ctx context.Context, work model.Work) (array.Set, error) {
		h, err := fitHubs(ctx, work.Graph, chooseHubs(work.Graph), work.Threads)
		return array.Set{"number": h.number, "rows": h.rows}, err
	},
}

func fittedHubs(set array.Set) hubs {
	return hubs{array.Get[uint32](set, "number"), array.Get[float32](set, "rows")}
}

// chooseHubs returns the items whose row is cheaper than a visit to their users,
// the most popular first, and as many as there is room for.
func chooseHubs(g *graph.Graph) (items []uint32) {
	least := float64(g.Items.Len()) * rowCost / (visitCost + g.Users.ReachedDegree())
	for item := range uint32(g.Items.Len()) {
		if float64(g.Items.Degree(item)) > max(least, 1) {
			items = append(items, item)
		}
	}
	slices.SortStableFunc(items, func(a, b uint32) int { return g.Items.Degree(b) - g.Items.Degree(a) })
	return items[:min(len(items), max(leastHubBytes, hubBytesPerEdge*len(g.Users.Edge))/4/g.Items.Len())]
}

// numberHubs returns hubs that have no rows yet.
func numberHubs(g *graph.Graph, items []uint32) hubs {
	h := hubs{number: make([]uint32, g.Items.Len())}
	for n, item := range items {
		h.number[item] = uint32(n + 1)
	}
	return h
}

func estimateHubs(g *graph.Graph, items []uint32) model.Estimate {
	bytes := 4 * int64(len(items)) * int64(g.Items.Len())
	// Storing and checking a byte takes about 2 ns.
	cost := float64(float64(sparse.Edges(g.Items, items))*(visitCost+g.Users.ReachedDegree())) + float64(2*bytes)
	return model.Estimate{Memory: bytes, Stored: bytes, Cost: cost}
}

// payingHubs returns a graph's hubs without their rows, or none unless they halve
// the work and save more than another task takes.
func payingHubs(g *graph.Graph) (h hubs, pays bool) {
	const task = 1e9
	without := newExactWork(g, hubs{}).total()
	if without < 2*task {
		return hubs{}, false
	}
	items := chooseHubs(g)
	h = numberHubs(g, items)
	if with := newExactWork(g, h).total() + estimateHubs(g, items).Cost; with+with > without {
		return hubs{}, false
	}
	return h, true
}

func fitHubs(ctx context.Context, g *graph.Graph, items []uint32, threads int) (hubs, error) {
	h := numberHubs(g, items)
	h.rows = make([]float32, len(items)*g.Items.Len())
	return h, parallel.Ranges(ctx, threads, len(items), 1, func(_, n, _ int) error {
		row := h.row(items[n])
		for _, user := range g.Items.Row(items[n]) {
			vec.AddAt(row, g.Users.Row(user), 1/float32(g.Users.Degree(user)))
		}
		return nil
	})
}
