package walk

import (
	"context"

	"github.com/meander/meander/internal/array"
	"github.com/meander/meander/internal/graph"
	"github.com/meander/meander/internal/model"
	"github.com/meander/meander/internal/parallel"
	"github.com/meander/meander/internal/rng"
	"github.com/meander/meander/internal/sparse"
	"github.com/meander/meander/internal/vec"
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

func (o *overlaps) begin(user uint32) {
	items := o.Users.Row(user)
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

const (
	// Up to exactMeanUsers, the mean Jaccard similarity is that of all pairs.
	exactMeanUsers = 20_000
	// Beyond, it is that of sampledMeanUsers with everyone.
	sampledMeanUsers = 4_000
)

var meanJaccardFit = model.Fit{
	Key: "mean jaccard",
	Estimate: func(g *graph.Graph) (int64, float64) {
		users := g.Users.Len()
		return 32 * int64(users), g.Items.SquaredDegrees() * float64(min(users, exactMeanUsers)) / float64(users)
	},
	Run: func(ctx context.Context, g *graph.Graph, threads int) (array.Set, error) {
		mean, err := meanJaccard(ctx, g, threads)
		return array.Set{"mean": []float64{mean}}, err
	},
}

// meanJaccard returns the mean similarity of two different users.
func meanJaccard(ctx context.Context, g *graph.Graph, threads int) (float64, error) {
	users, degree := g.Users.Len(), g.Users.Degrees()
	sums := make([]float64, users)
	if users > exactMeanUsers {
		sums = sums[:sampledMeanUsers]
	}
	counts := parallel.Scratch(threads, func() *sparse.Sum { return sparse.NewSum(users) })
	room := parallel.Scratch(threads, func() *[]float32 { return new(make([]float32, users)) })
	err := parallel.Ranges(ctx, threads, len(sums), 16, func(thread, from, to int) error {
		for n := from; n < to; n++ {
			// One user from each of len(sums) equal ranges, which is everyone where all count.
			first, stream := n*users/len(sums), rng.New("mean jaccard", n)
			user := uint32(first + stream.Below((n+1)*users/len(sums)-first))
			counts(thread).CountRows(g.Items, g.Users.Row(user))
			others, shared := counts(thread).Take()
			similarity := (*room(thread))[:len(others)]
			vec.Gather(similarity, degree, others)
			vec.Jaccard(similarity, similarity, shared, degree[user])
			sum := -1.0 // the user's own similarity is among those added
			for _, j := range similarity {
				sum += float64(j)
			}
			sums[n] = sum
		}
		return nil
	})
	total := 0.0
	for _, sum := range sums {
		total += sum
	}
	return total / float64(len(sums)*max(1, users-1)), err
}
