package neighbor

import (
	"math"
	"slices"

	"github.com/meander/meander/internal/base/array"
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
	ends := slices.Clone(t.Start[1:])
	for item, from := range t.Start[:len(ends)] {
		if places := t.place[from:ends[item]]; len(places) > 0 && int(places[len(places)-1]) >= keep {
			n, _ := slices.BinarySearch(places, uint16(keep))
			ends[item] = from + uint32(n)
		}
	}
	return ends
}

// row returns an item's entries up to its end among ends.
func (t *table) row(item uint32, ends []uint32) (items []uint32, weights []float32) {
	return t.Edge[t.Start[item]:ends[item]], t.weight[t.Start[item]:ends[item]]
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
			raised = raised[:0]
			for n, x := range weigher.Of(h) {
				items, weights := t.row(h.Items[n], ends)
				if power != nil {
					raised = power.Append(raised, weights)
					weights = raised[len(raised)-len(items):]
				}
				sum.Queue(items, weights, x)
			}
			return sum.TakeQueued()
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
