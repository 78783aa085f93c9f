package ssm

import (
	"context"
	"math"
	"slices"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/numeric/rng"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/factor"
)

// batch is how many users share a step, and its random items.
const batch = 512

func (s setting) fit(ctx context.Context, work model.Work) (array.Set, error) {
	g := work.Graph
	users, items, err := s.start(ctx, work)
	if err != nil {
		return nil, err
	}
	t := newTrainer(g, users, items, min(s.negatives, items.Rows), s.temperature, work.Threads)
	// Dealing the negatives gives every item the same number of pushes, and so less noise than independent draws.
	userDeck, itemDeck := newDeck(users.Rows, rng.New("ssm order", s.seed)), newDeck(items.Rows, rng.New("ssm negatives", s.seed))
	done, steps := 0, s.epochs*((users.Rows+batch-1)/batch)
	for range s.epochs {
		for some := range slices.Chunk(userDeck.deal(users.Rows), batch) {
			rate := s.rate * float64(steps-done) / float64(steps)
			if err := t.step(ctx, some, itemDeck.deal(t.negatives), float32(rate)); err != nil {
				return nil, err
			}
			done++
			work.Progress(float64(done) / float64(steps))
		}
	}
	return factor.Arrays(users, items, s.factors), nil
}

// start returns the first vectors, from the SVD of the normalised graph N: the
// directions of the rows of V·σ² for items, and of N·V·σ for users.
func (s setting) start(ctx context.Context, work model.Work) (users, items factor.Table, err error) {
	g := work.Graph
	users, items = factor.NewTable(g.Users.Len(), s.factors), factor.NewTable(g.Items.Len(), s.factors)
	v, values := s.svd().Read(work.Inputs[0])
	for item := range items.Rows {
		vec.Multiply(items.Row(item)[:v.Cols], v.Row(item), values)
	}
	byItem, weights := g.Items.ByDegree(func(degree float64) float64 { return 1 / math.Sqrt(degree) }), make([]float32, len(g.Users.Edge))
	vec.Gather(weights, byItem, g.Users.Edge)
	userNoise, itemNoise := rng.New("ssm users", s.seed), rng.New("ssm items", s.seed)
	err = parallel.Ranges(ctx, work.Threads, users.Rows, batch, func(_, from, to int) error {
		for user := from; user < to; user++ {
			vec.AddRows(users.Row(user), items.Data, g.Users.Row(uint32(user)), weights[g.Users.Start[user]:])
			s.shake(users.Row(user), userNoise.For(uint64(user)))
		}
		return nil
	})
	for item := range items.Rows {
		row := items.Row(item)
		vec.Multiply(row[:v.Cols], row, values)
		s.shake(row, itemNoise.For(uint64(item)))
	}
	return users, items, err
}

// shake scales x to length 1, with a little noise. That gives a direction to a
// vector that the SVD leaves at zero, and a use to factors beyond the graph's rank.
func (s setting) shake(x []float32, noise rng.Stream) {
	normalize(x)
	size := 0.03 / math.Sqrt(float64(s.factors))
	for n := range s.factors {
		x[n] += float32(size * (noise.Float64() - 0.5))
	}
	normalize(x)
}

func normalize(x []float32) {
	if square := vec.Dot(x, x); square > 0 {
		vec.Affine(x, x, float32(1/math.Sqrt(float64(square))), 0)
	}
}
