package walk

import (
	"context"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/numeric/rng"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
)

const (
	// Up to exactMeanUsers, the mean Jaccard similarity is that of all pairs.
	exactMeanUsers = 20_000
	// Beyond, it is that of sampledMeanUsers with everyone.
	sampledMeanUsers = 4_000
)

var meanJaccardFit = model.Fit{
	Key: "mean jaccard",
	Estimate: func(g *graph.Graph) model.Estimate {
		users := g.Users.Len()
		return model.Estimate{Memory: 32 * int64(users), Cost: g.Items.SquaredDegrees() * float64(min(users, exactMeanUsers)) / float64(users)}
	},
	Run: func(ctx context.Context, work model.Work) (array.Set, error) {
		mean, err := meanJaccard(ctx, work.Graph, work.Threads)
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
