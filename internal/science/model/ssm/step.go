package ssm

import (
	"context"
	"math"
	"slices"

	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/numeric/dense"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model/factor"
)

// trainer holds the model and the room for a step. A gradient here is times the temperature.
type trainer struct {
	*graph.Graph
	users, items       factor.Table
	negatives, threads int
	sharpness          float32 // 2^(score·sharpness) is exp(score / temperature)

	// These have a row for each of the step's users or negatives, padded with zeros.
	p, q, userGradient, itemGradient, scores factor.Table

	edges sparse.CSR // of the step's users
	place []uint32   // for each item, its row in q plus 1, or 0
	ones  []float32
}

func newTrainer(g *graph.Graph, users, items factor.Table, negatives int, temperature float64, threads int) *trainer {
	width := vec.PanelWidth[float32]()
	padded := (negatives + width - 1) / width * width
	return &trainer{
		Graph: g, users: users, items: items, negatives: negatives, threads: threads, sharpness: float32(math.Log2E / temperature),
		p: factor.NewTable(batch, users.Cols), userGradient: factor.NewTable(batch, users.Cols),
		q: factor.NewTable(padded, users.Cols), itemGradient: factor.NewTable(padded, users.Cols),
		// Rows a power of two apart would compete for the same places in the caches.
		scores: factor.NewTable(batch, padded+vec.LaneCount).SliceCols(0, padded),
		place:  make([]uint32, items.Rows), ones: slices.Repeat([]float32{1}, max(items.Rows, padded, batch)),
	}
}

// step moves some users, their items and the negatives, all by the gradient at
// the vectors before the step. Its bulk is three products of matrices.
func (t *trainer) step(ctx context.Context, users, negatives []uint32, rate float32) error {
	p, scores := t.p.SliceRows(0, len(users)), t.scores.SliceRows(0, len(users))
	t.edges = sparse.CSR{Start: append(t.edges.Start[:0], 0), Edge: t.edges.Edge[:0]}
	for n, user := range users {
		copy(p.Row(n), t.users.Row(int(user)))
		t.edges.Edge = append(t.edges.Edge, t.Users.Row(user)...)
		t.edges.Start = append(t.edges.Start, uint32(len(t.edges.Edge)))
	}
	err := t.each(ctx, len(negatives), func(n int, _ []float32) {
		copy(t.q.Row(n), t.items.Row(int(negatives[n])))
		t.place[negatives[n]] = uint32(n + 1)
	})
	if err != nil {
		return err
	}
	dense.Mul(scores, p, t.q.T(), t.threads)
	err = t.each(ctx, len(users), func(n int, spare []float32) {
		t.softmax(scores.Row(n), -float32(t.edges.Degree(uint32(n))), spare)
	})
	if err != nil {
		return err
	}
	dense.Mul(t.userGradient.SliceRows(0, len(users)), scores, t.q, t.threads)
	dense.Mul(t.itemGradient, scores.T(), p, t.threads)

	err = t.each(ctx, len(users), func(n int, _ []float32) {
		own := t.edges.Row(uint32(n))
		vec.AddRows(t.userGradient.Row(n), t.items.Data, own, t.ones)
		move(t.users.Row(int(users[n])), t.userGradient.Row(n), rate/float32(len(own)))
	})
	if err != nil {
		return err
	}
	return t.moveItems(ctx, rate)
}

func (t *trainer) moveItems(ctx context.Context, rate float32) error {
	byItem, _ := t.edges.Transpose(t.items.Rows, nil)
	return t.each(ctx, t.items.Rows, func(item int, spare []float32) {
		users, gradient := byItem.Row(uint32(item)), spare[:t.items.Cols]
		switch place := t.place[item]; {
		case place > 0:
			gradient, t.place[item] = t.itemGradient.Row(int(place-1)), 0
		case len(users) > 0:
			clear(gradient)
		default:
			return
		}
		vec.AddRows(gradient, t.p.Data, users, t.ones)
		move(t.items.Row(item), gradient, rate/float32(t.Items.Degree(uint32(item))))
	})
}

// piles is how many maxima [vec.FoldMax] leaves of a row of scores.
const piles = 64

// each calls do for each number below n, on all threads. spare has room for a vector or for piles.
func (t *trainer) each(ctx context.Context, n int, do func(n int, spare []float32)) error {
	spares := parallel.Scratch(t.threads, func() *factor.Table { return new(factor.NewTable(1, max(piles, t.items.Cols))) })
	return parallel.Ranges(ctx, t.threads, n, 1+n/(16*max(1, t.threads)), func(thread, from, to int) error {
		for i := from; i < to; i++ {
			do(i, spares(thread).Data)
		}
		return nil
	})
}

// softmax replaces a row of scores by their shares of total, and its padding by zeros.
func (t *trainer) softmax(row []float32, total float32, spare []float32) {
	scores, padding := row[:t.negatives], row[t.negatives:]
	for n := range padding {
		padding[n] = scores[0]
	}
	vec.FoldMax(spare[:piles], row)
	vec.Exp2(scores, scores, t.sharpness, -t.sharpness*slices.Max(spare[:piles]))
	clear(padding)
	vec.Affine(scores, scores, total/vec.Dot(row, t.ones), 0)
}

// move adds to a unit vector the part of a gradient that lies along the sphere,
// times size, and scales it to length 1 again.
func move(x, gradient []float32, size float32) {
	vec.AddScaled(gradient, x, -vec.Dot(x, gradient))
	vec.AddScaled(x, gradient, size)
	normalize(x)
}
