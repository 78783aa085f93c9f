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
// A hub's row has, for each item, the sum of 1/deg(v) over the users v of both.
// The zero value has no hubs.
type hubs struct {
	// Item a's row is values[valueAt[a]:valueAt[a+1]], and is empty unless a is a
	// hub. The values are for items[itemAt[a]:itemAt[a+1]] or, if those are none,
	// for every item.
	valueAt, itemAt []int64
	values          []float32
	items           []uint32
}

const (
	// The rows may take leastHubBytes, or as much as a few copies of the graph if that is more.
	leastHubBytes, hubBytesPerEdge = 256 << 20, 16
	// An item with fewer users is no hub.
	leastHubUsers = 16
	// A row that reaches one item in fullRow has a value for every item.
	fullRow = 3
)

var hubsFit = model.Fit{
	Key:  "hubs",
	Pays: func(g *graph.Graph) bool { return payingHubs(g) != nil },
	Estimate: func(g *graph.Graph) model.Estimate {
		_, estimate := foreseeHubs(g)
		return estimate
	},
	Run: func(ctx context.Context, work model.Work) (array.Set, error) {
		h, err := fitHubs(ctx, work, hubCandidates(work.Graph), hubBytes(work.Graph))
		return array.Set{"value_at": h.valueAt, "item_at": h.itemAt, "values": h.values, "items": h.items}, err
	},
}

func fittedHubs(set array.Set) hubs {
	return hubs{
		array.Get[int64](set, "value_at"), array.Get[int64](set, "item_at"),
		array.Get[float32](set, "values"), array.Get[uint32](set, "items"),
	}
}

// sizes returns the number of values in each item's row, or nil without hubs.
func (h hubs) sizes() (sizes []uint32) {
	for item := range len(h.valueAt) - 1 {
		sizes = append(sizes, uint32(h.valueAt[item+1]-h.valueAt[item]))
	}
	return sizes
}

// addTo adds a hub's row, times share.
func (h hubs) addTo(sum *sparse.Sum, hub uint32, share float32) {
	items, values := h.items[h.itemAt[hub]:h.itemAt[hub+1]], h.values[h.valueAt[hub]:h.valueAt[hub+1]]
	if len(items) == 0 {
		sum.AddScaled(values, share)
	} else {
		sum.AddEachScaled(items, values, share)
	}
}

func hubBytes(g *graph.Graph) int { return max(leastHubBytes, hubBytesPerEdge*len(g.Users.Edge)) }

// hubCandidates returns the items that may be hubs, the most popular first.
func hubCandidates(g *graph.Graph) (items []uint32) {
	for item := range uint32(g.Items.Len()) {
		if g.Items.Degree(item) >= leastHubUsers {
			items = append(items, item)
		}
	}
	slices.SortStableFunc(items, func(a, b uint32) int { return g.Items.Degree(b) - g.Items.Degree(a) })
	return items
}

// fitHubs makes hubs of as many of the first candidates as take up to room bytes.
func fitHubs(ctx context.Context, work model.Work, candidates []uint32, room int) (hubs, error) {
	g := work.Graph
	values, items := make([][]float32, g.Items.Len()), make([][]uint32, g.Items.Len())
	sums := parallel.Scratch(work.Threads, func() *sparse.Sum { return sparse.NewSum(g.Items.Len()) })
	for done := 0; done < len(candidates) && room >= 0; {
		wave := candidates[done:min(done+8*work.Threads, len(candidates))]
		err := parallel.Ranges(ctx, work.Threads, len(wave), 1, func(thread, n, _ int) error {
			items[wave[n]], values[wave[n]] = hubRow(g, wave[n], sums(thread))
			return nil
		})
		if err != nil {
			return hubs{}, err
		}
		for _, hub := range wave {
			if room -= 4 * (len(values[hub]) + len(items[hub])); room < 0 {
				values[hub], items[hub] = nil, nil
			}
		}
		done += len(wave)
		work.Progress(float64(done) / float64(len(candidates)))
	}
	return hubs{offsets(values), offsets(items), slices.Concat(values...), slices.Concat(items...)}, nil
}

func hubRow(g *graph.Graph, hub uint32, sum *sparse.Sum) (items []uint32, values []float32) {
	users := g.Items.Row(hub)
	sum.Begin(sparse.Edges(g.Users, users))
	for _, user := range users {
		sum.Add(g.Users.Row(user), 1/float32(g.Users.Degree(user)))
	}
	if items, values = sum.Take(); fullRow*len(items) < g.Items.Len() {
		return slices.Clone(items), slices.Clone(values)
	}
	full := make([]float32, g.Items.Len())
	vec.AddEachAt(full, items, values)
	return nil, full
}

func offsets[T any](rows [][]T) []int64 {
	at := make([]int64, len(rows)+1)
	for n, row := range rows {
		at[n+1] = at[n] + int64(len(row))
	}
	return at
}
