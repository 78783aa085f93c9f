package ease

import (
	"context"
	"math"
	"slices"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
)

// gramFit counts AᵀA, the users that each pair of items shares, once for every
// l2. Its array "shared" has each row up to and including the diagonal.
var gramFit = model.Fit{
	Key: "gram",
	Estimate: func(g *graph.Graph) model.Estimate {
		pairs := int64(rowStart(g.Items.Len()))
		stored := 4 * pairs
		if narrow(g) {
			stored /= 2
		}
		return model.Estimate{Memory: stored, Stored: stored, Cost: g.Users.SquaredDegrees()/5 + float64(pairs)}
	},
	Run: func(ctx context.Context, work model.Work) (array.Set, error) {
		if narrow(work.Graph) {
			return countShared[uint16](ctx, work)
		}
		return countShared[uint32](ctx, work)
	},
}

func rowStart(item int) int { return item * (item + 1) / 2 }

// narrow reports whether every count fits 16 bits.
func narrow(g *graph.Graph) bool {
	for item := range uint32(g.Items.Len()) {
		if g.Items.Degree(item) > math.MaxUint16 {
			return false
		}
	}
	return true
}

func countShared[T uint16 | uint32](ctx context.Context, work model.Work) (array.Set, error) {
	g := work.Graph
	shared := make([]T, rowStart(g.Items.Len()))
	users := sparse.NewMarked(g.Users, g.Items.Len())
	sums := parallel.Scratch(work.Threads, func() *sparse.Sum { return sparse.NewSum(g.Items.Len()) })
	err := parallel.Ranges(ctx, work.Threads, g.Items.Len(), 64, func(thread, from, to int) error {
		sum := sums(thread)
		for item := from; item < to; item++ {
			row := shared[rowStart(item):rowStart(item+1)]
			for some := range slices.Chunk(g.Items.Row(uint32(item)), 1<<24) { // as far as a float32 counts
				for _, user := range some {
					sum.QueueRow(users, user, 1)
				}
				sum.AddQueued()
				for other, count := range sum.Values()[:len(row)] {
					row[other] += T(count)
				}
				sum.Clear()
			}
		}
		work.Progress(float64(to) / float64(g.Items.Len()))
		return nil
	})
	return array.Set{"shared": shared}, err
}

// readShared copies the counts of a row, from column first on, into dst.
func readShared[F float32 | float64](dst []F, arrays array.Set, row, first int) {
	if counts := array.Get[uint16](arrays, "shared"); counts != nil {
		convert(dst, counts[rowStart(row)+first:])
	} else {
		convert(dst, array.Get[uint32](arrays, "shared")[rowStart(row)+first:])
	}
}

func convert[To, From array.Element](dst []To, src []From) {
	for n, x := range src[:len(dst)] {
		dst[n] = To(x)
	}
}
