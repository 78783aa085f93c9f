package neighbor

import (
	"math"
	"slices"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/numeric/portable"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
)

// table is a fitted item-to-item model. The row of an item has the items that it
// adds to the score of, and by how much.
type table struct {
	sparse.CSR
	weight []float32
	// place, unless it is empty, has where each entry stood in the list that it
	// came from, and ascends along a row. So fewer neighbours are a row's start.
	place []uint16
}

// lastPlace stands for itself and all later places.
const lastPlace = math.MaxUint16

// EntryBytes is the stored size of one neighbour.
const EntryBytes = 10

func (t table) arrays() array.Set {
	set := array.Set{"weight": t.weight, "place": t.place}
	t.Put(set, "neighbors")
	return set
}

// ends returns where each row ends if lists are cut to their first keep.
func (t table) ends(keep int) []uint32 {
	if len(t.place) == 0 || keep >= lastPlace {
		return t.Start[1:]
	}
	ends := make([]uint32, t.Len())
	for item, from := range t.Start[:len(ends)] {
		n, _ := slices.BinarySearch(t.place[from:t.Start[item+1]], uint16(keep))
		ends[item] = from + uint32(n)
	}
	return ends
}

// row returns an item's entries up to its end among ends.
func (t *table) row(item uint32, ends []uint32) List {
	return List{t.Edge[t.Start[item]:ends[item]], t.weight[t.Start[item]:ends[item]]}
}

// newTable returns a table with room for rows of the given lengths.
func newTable(lengths []uint32) (table, error) {
	start, entries := make([]uint32, len(lengths)+1), 0
	for item, n := range lengths {
		if entries += int(n); entries > math.MaxUint32 {
			return table{}, fault.Inputf("more than 2^32 neighbours in all: lower neighbors")
		}
		start[item+1] = uint32(entries)
	}
	return table{CSR: sparse.CSR{Start: start, Edge: make([]uint32, entries)}, weight: make([]float32, entries)}, nil
}

// Invert returns the arrays that [Open] scores with, for a model in which each
// item gets its score from the neighbours on its own list.
func Invert(lists []List) (array.Set, error) {
	t, err := invert(lists)
	return t.arrays(), err
}

func invert(lists []List) (table, error) {
	next, open := make([]uint32, len(lists)), make([]uint32, len(lists))
	for item, list := range lists {
		open[item] = uint32(item)
		for _, other := range list.Items {
			next[other]++
		}
	}
	t, err := newTable(next)
	if err != nil {
		return t, err
	}
	t.place = make([]uint16, len(t.Edge))
	copy(next, t.Start)
	for place := 0; len(open) > 0; place++ {
		longer := open[:0]
		for _, item := range open {
			if list := &lists[item]; place < len(list.Items) {
				at := next[list.Items[place]]
				next[list.Items[place]]++
				t.Edge[at], t.weight[at], t.place[at] = item, list.Weights[place], uint16(min(place, lastPlace))
				longer = append(longer, item)
			}
		}
		open = longer
	}
	return t, nil
}

// Open is model.Definition.Open for a model whose one fit is a table. A history
// scores the sum of its items' rows, each times the item's weight.
func Open(pass model.Pass) func() model.Scorer {
	cell := pass.Cells[0]
	set := pass.Fitted[cell.Fits(cell.Spec)[0].Key]
	t := table{sparse.GetCSR(set, "neighbors"), array.Get[float32](set, "weight"), array.Get[uint16](set, "place")}
	ends, power := t.ends(cell.Values.Int("neighbors")), powerOf(cell.Spec)
	return model.EachUser(pass, func() model.UserFunc {
		sum, weigher := sparse.NewSum(t.Len()), model.Weigher{Weighting: cell.Weighting()}
		var raised []float32
		return func(h graph.History) ([]uint32, []float32) {
			sum.Begin(sparse.Edges(t.CSR, h.Items))
			for n, x := range weigher.Of(h) {
				if n+sparse.Ahead < len(h.Items) {
					later := t.row(h.Items[n+sparse.Ahead], ends)
					sparse.Fetch(later.Items)
					sparse.Fetch(later.Weights)
				}
				row := t.row(h.Items[n], ends)
				if power != nil {
					raised = power.Raise(raised, row.Weights)
					row.Weights = raised
				}
				sum.AddEachScaled(row.Items, row.Weights, x)
			}
			return sum.Take()
		}
	})
}

// powerOf returns nil where the setting leaves its weights as they are.
func powerOf(s model.Spec) *portable.Power {
	if _, has := s.Values["power"]; !has || s.Values.Float("power") == 1 {
		return nil
	}
	return portable.NewPower(s.Values.Float("power"))
}

// Cost is model.Definition.Cost for [Open].
func Cost(s model.Spec, g *graph.Graph) func(user uint32) float64 {
	items := float64(g.Items.Len())
	perItem := min(float64(s.Values.Int("neighbors")), g.Users.SquaredDegrees()/items, items)
	return func(user uint32) float64 {
		degree := float64(g.Users.Degree(user))
		return degree*(50+perItem) + min(items/16, 4*degree*perItem)
	}
}
