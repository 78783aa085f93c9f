package neighbor

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/portable"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/param"
)

var knnParams = []param.Spec{
	Count("80"),
	{
		Name: "shrink", Kind: param.Float, Default: "0", Max: 1e6, Search: param.OneOf("0", "10", "100"),
		Doc: "Added to the cosine's divisor, so that a small overlap counts for less.",
	},
	{
		Name: "power", Kind: param.Float, Default: "1", Max: 8, Search: param.LogBetween(0.5, 6),
		Doc: "Each similarity is raised to this power; above 1, the nearest neighbours count for more.",
	},
}

// ItemKNN is WI-knn of Brenner 2015: an item scores its similarity to those of
// its neighbours that the user has.
var ItemKNN = &model.Definition{
	Name:   "itemknn",
	Doc:    "Nearest items by cosine similarity.",
	Params: slices.Concat(knnParams, []param.Spec{model.Recency, model.Strength}),
	Needs:  model.WeightingNeeds,
	Fits: func(s model.Spec) []model.Fit {
		return []model.Fit{{
			Key:      knnKey(s),
			Estimate: func(g *graph.Graph) model.Estimate { return estimate(g, Fitted(s)) },
			Run: func(ctx context.Context, work model.Work) (array.Set, error) {
				items := work.Graph.Items
				c := newCosine(s, items, work.Graph.Users)
				lists, err := eachList(ctx, work, func(room *searcher, item uint32) List {
					return c.nearest(room, item, items.Row(item), c.keep)
				})
				if err != nil {
					return nil, err
				}
				return Invert(ctx, lists, work.Threads)
			},
		}}
	},
	Baskets: true,
	Cost:    Cost,
	Open:    Open,
}

// UserKNN is WU-knn of Brenner 2015: an item scores the similarity of those of
// the user's neighbours who have it. Only that user needs those neighbours, so
// they are found while scoring, once for all cells of the pass.
var UserKNN = &model.Definition{
	Name:    "userknn",
	Doc:     "Nearest users by cosine similarity.",
	Params:  knnParams,
	Baskets: true,
	Share:   knnKey,
	Cost: func(s model.Spec, g *graph.Graph) func(uint32) float64 {
		keep, read, items := s.Values.Int("neighbors"), steps(g.Items, g.Users.Len(), Fitted(s)), float64(g.Items.Len())
		// A neighbour has more items than the mean user, and fewer than the mean user met.
		degree := math.Sqrt(g.Users.SquaredDegrees() / float64(g.Users.Len()))
		return func(user uint32) float64 {
			met := 0.0
			for _, item := range g.Users.Row(user) {
				met += float64(read[item])
			}
			added := min(met, float64(min(keep, g.Users.Len()))) * (20 + degree)
			return searchCost(met, float64(g.Users.Len()), keep) + added + min(items/16, 4*added)
		}
	},
	Open: func(pass model.Pass) func() model.Scorer {
		g := pass.Graph
		shared := userScorer{items: sparse.NewMarked(g.Users, g.Items.Len()), cosine: newCosine(pass.Cells[0].Spec, g.Users, g.Items)}
		for _, cell := range pass.Cells {
			shared.keeps, shared.powers = append(shared.keeps, cell.Values.Int("neighbors")), append(shared.powers, powerOf(cell.Spec))
		}
		return func() model.Scorer {
			s := shared
			s.room, s.sum = newSearcher(g.Users.Len()), sparse.NewSum(g.Items.Len())
			return &s
		}
	},
}

// knnKey is equal for settings whose lists of neighbours are the same.
func knnKey(s model.Spec) string {
	return fmt.Sprintf("%s neighbors=%d shrink=%s", s.Name, Fitted(s), s.Values["shrink"])
}

// estimate is model.Fit.Estimate for finding keep neighbours of each item.
func estimate(g *graph.Graph, keep int) model.Estimate {
	read, items := steps(g.Users, g.Items.Len(), keep), float64(g.Items.Len())
	cost, kept := 0.0, 0.0
	for item := range uint32(g.Items.Len()) {
		met := 0.0
		for _, user := range g.Items.Row(item) {
			met += float64(read[user])
		}
		cost, kept = cost+searchCost(met, items, keep), kept+min(met, items, float64(keep))
	}
	// The lists, at 8 bytes an entry, are held beside the table.
	return model.Estimate{Memory: int64((8+EntryBytes)*kept + 100*items), Stored: int64(EntryBytes * kept), Cost: cost + 15*kept}
}

// cosine finds the nearest rows by shared columns / (sqrt(degree · degree) + shrink).
type cosine struct {
	*Overlaps
	rows   sparse.CSR
	roots  []float32 // of the rows' degrees
	shrink float64
	keep   int
}

func newCosine(s model.Spec, rows, columns sparse.CSR) *cosine {
	return &cosine{NewCounts(rows, columns, Fitted(s)), rows, rows.ByDegree(math.Sqrt), s.Values.Float("shrink"), Fitted(s)}
}

// nearest returns the n rows, other than self, that are nearest to the columns
// own. n is at most keep.
//
// It picks contenders in float32. Their similarities are then worked out in
// float64, so that equal ones still tie once they are rounded.
func (c *cosine) nearest(room *searcher, self uint32, own []uint32, n int) List {
	const slack = 0x1p-19 // over twice what float32's rounding can come to
	others, shared := c.With(room.sum, own)
	rough, size := room.gather(c.roots, others), float64(len(own))
	vec.Cosine(rough, rough, shared, float32(math.Sqrt(size)), float32(c.shrink))
	hide(rough, others, self)
	contenders := room.top.Contenders(rough, n, slack)
	for k, at := range contenders {
		degree := float64(c.rows.Degree(others[at]))
		others[k], shared[k] = others[at], float32(float64(shared[at])/(math.Sqrt(size*degree)+c.shrink))
	}
	return room.best(others[:len(contenders)], shared[:len(contenders)], n)
}

type userScorer struct {
	items  *sparse.Marked // of each user
	cosine *cosine
	keeps  []int // by cell
	powers []*portable.Power

	room   *searcher
	sum    *sparse.Sum
	raised []float32
}

func (s *userScorer) Score(histories []graph.History, sink model.Sink) {
	for at, h := range histories {
		nearest := s.cosine.nearest(s.room, h.User, h.Items, slices.Max(s.keeps))
		for cell, keep := range s.keeps {
			keep = min(keep, len(nearest.Items))
			weights := nearest.Weights[:keep]
			if power := s.powers[cell]; power != nil {
				s.raised = power.Append(s.raised[:0], weights)
				weights = s.raised
			}
			for n, weight := range weights {
				s.sum.QueueRow(s.items, nearest.Items[n], weight)
			}
			reach, scores := s.sum.TakeQueued()
			sink.User(at, reach)
			sink.Scores(cell, scores)
		}
	}
}
