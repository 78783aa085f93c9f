package ials

import (
	"context"
	"math"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/numeric/dense"
	"github.com/meander/meander/internal/numeric/rng"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/factor"
)

// fitSteps is the conjugate-gradient steps for each vector in an epoch. Few are
// enough, as each epoch goes on from the last (Takács et al. 2011).
const fitSteps = 3

func (s setting) estimate(g *graph.Graph) model.Estimate {
	stride, edges := float64(vec.Stride(s.factors)), float64(len(g.Users.Edge))
	stored, square := factor.Bytes(g, s.factors), int64(4*stride*stride)
	memory := stored + 4*int64(stride)*int64(g.Items.Len()) + 3*square + 4*int64(edges)
	if !s.weighting.Uniform() {
		memory += 8 * int64(edges)
	}
	// A step reads each edge from both ends, and multiplies each vector by a square matrix.
	step := 2*edges*(1.5+stride/32) + float64(g.Users.Len()+g.Items.Len())*(60+dense.Cost(stride*stride))
	return model.Estimate{Memory: memory, Stored: stored + square, Cost: float64(s.epochs) * (fitSteps + 1) * step}
}

// side is the users or the items.
type side struct {
	edges   sparse.CSR
	weights []float32 // of each edge
	vectors factor.Table
}

func (s setting) fit(ctx context.Context, work model.Work) (array.Set, error) {
	g := work.Graph
	users := side{edges: g.Users, vectors: s.firstVectors(g.Users.Len())}
	items := side{edges: g.Items, vectors: factor.NewTable(g.Items.Len(), s.factors)}
	weigher := model.Weigher{Weighting: s.weighting}
	users.weights = weigher.Of(graph.History{Items: g.Users.Edge, Strength: g.Strength})
	items.weights = users.weights
	if !s.weighting.Uniform() {
		_, items.weights = g.Users.Transpose(g.Items.Len(), users.weights)
	}

	// The users come last, so that a user's vector is what a basket of their items gets.
	solvers := parallel.Scratch(work.Threads, func() *solver { return new(solver) })
	var p problem
	for half := range 2 * s.epochs {
		free, fixed := items, users
		if half%2 == 1 {
			free, fixed = users, items
		}
		p = problem{s, fixed.vectors, fixed.vectors.Rows, s.pull(fixed.vectors, work.Threads)}
		err := parallel.Ranges(ctx, work.Threads, free.vectors.Rows, 16*vec.PanelRows, func(thread, from, to int) error {
			for from < to {
				end := groupEnd(free, from, to)
				solvers(thread).solve(&p, free, from, end, fitSteps)
				from = end
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		work.Progress(float64(half+1) / float64(2*s.epochs))
	}
	if factor.Diverged(users.vectors, items.vectors) {
		return nil, fault.Inputf("ials diverged: lower strength, or raise reg")
	}
	arrays := factor.Arrays(users.vectors, items.vectors, s.factors)
	arrays["pull"], arrays["inverse_length"] = p.pull.Data, inverseLengths(items.vectors)
	return arrays, nil
}

// firstVectors returns uniform vectors of a length near 0.1.
func (s setting) firstVectors(count int) factor.Table {
	stream := rng.New("ials", s.seed)
	return factor.Random(count, s.factors, 0.1*math.Sqrt(12/float64(s.factors)), func() float64 { return stream.Float64() - 0.5 })
}

// pull returns unobserved · the sum of q·qᵀ over all of the fixed vectors q.
func (s setting) pull(fixed factor.Table, threads int) *dense.Packed[float32] {
	gram := dense.New[float32](fixed.Cols, fixed.Cols)
	dense.Gram(gram, fixed, threads)
	vec.Affine(gram.Data, gram.Data, float32(s.unobserved), 0)
	return dense.Pack(gram)
}

// groupEnd returns the end of the rows to solve together: enough for the matrix
// kernel, and so few that the vectors of their edges stay in the cache.
func groupEnd(free side, from, to int) int {
	const cacheBytes = 512 << 10
	end := from + 1
	for end < to && 4*free.vectors.Cols*int(free.edges.Start[end+1]-free.edges.Start[from]) < cacheBytes {
		end++
	}
	if rows := end - from; rows > vec.PanelRows {
		end -= rows % vec.PanelRows
	}
	return end
}

// inverseLengths returns 1/|q| for each vector q, and 0 where it has no length.
func inverseLengths(vectors factor.Table) []float32 {
	inverse := make([]float32, vectors.Rows)
	for n := range inverse {
		if square := vec.Dot(vectors.Row(n), vectors.Row(n)); square > 0 {
			inverse[n] = float32(1 / math.Sqrt(float64(square)))
		}
	}
	return inverse
}
