package filter

import (
	"context"
	"fmt"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/dense"
	"github.com/meander/meander/internal/numeric/portable"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/numeric/svd"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
)

// MaxFactors is the most singular vectors that a setting can ask for.
const MaxFactors = 2048

// ladder has the ranks at which an SVD is fitted. A setting takes the first that
// is enough, so settings share a fit, and yet none depends on the others.
var ladder = []int{32, 64, 128, 256, 384, 512, 768, 1024, 1536, MaxFactors}

// SVD is the truncated singular value decomposition of
//
//	N = deg^−UserPower · A · pop^−ItemPower
type SVD struct {
	Factors              int // from 1 to MaxFactors
	UserPower, ItemPower float64
}

func (s SVD) rank() int {
	rung := 0
	for ladder[rung] < s.Factors {
		rung++
	}
	return ladder[rung]
}

// Fit returns the fit whose arrays [SVD.Read] takes.
func (s SVD) Fit() model.Fit {
	rank := s.rank()
	return model.Fit{
		Key: fmt.Sprintf("svd rank=%d user_power=%g item_power=%g", rank, s.UserPower, s.ItemPower),
		Estimate: func(g *graph.Graph) model.Estimate {
			memory, cost := svd.Estimate(g.Users, g.Items, rank)
			return model.Estimate{Memory: memory, Cost: cost, Stored: int64(4 * g.Items.Len() * min(rank, g.Users.Len(), g.Items.Len()))}
		},
		Run: func(ctx context.Context, work model.Work) (array.Set, error) {
			g := work.Graph
			n := svd.Matrix{Rows: g.Users, Columns: g.Items, RowScale: powers(g.Users, -s.UserPower), ColumnScale: powers(g.Items, -s.ItemPower)}
			v, values, err := svd.Top(ctx, n, rank, work.Threads, work.Progress)
			return array.Set{"vectors": v.Data, "values": values}, err
		},
	}
}

// Read returns V, which has a row for each item and is only to be read, and the
// singular values, descending. There are Factors of them, or as many as N has.
func (s SVD) Read(arrays array.Set) (v dense.Matrix[float32], values []float32) {
	vectors, values := array.Get[float32](arrays, "vectors"), array.Get[float32](arrays, "values")
	kept := min(s.Factors, len(values))
	return dense.Of(vectors, len(vectors)/len(values), len(values)).SliceCols(0, kept), values[:kept]
}

// powers returns each row's degree to a power.
func powers(rows sparse.CSR, exponent float64) []float32 {
	return rows.ByDegree(func(degree float64) float64 { return portable.Pow(degree, exponent) })
}
