package blend

import (
	"context"
	"math"
	"slices"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/numeric/dense"
	"github.com/meander/meander/internal/numeric/portable"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/rank"
)

// Example is one user's shortlist, with what they went on to choose from it.
type Example struct {
	// Terms has a row for each term of the blend's sum, before its weight, and a
	// column for each item.
	Terms dense.Matrix[float32]
	// Hits are the columns of the held-out items. There is at least one.
	Hits []int
}

// scores returns each item's score, in room if that is large enough.
func (e Example) scores(room []float32, weights []float64) []float32 {
	room = array.Resize(room, e.Terms.Cols)
	clear(room)
	for term, weight := range weights {
		if weight != 0 {
			vec.AddScaled(room, e.Terms.Row(term), float32(weight))
		}
	}
	return room
}

// heads returns the examples cut down to their n best items, but for those left without a hit.
func heads(examples []Example, weights []float64, n int) (cut []Example) {
	var top rank.Top
	for _, e := range examples {
		best, _ := top.Best(nil, e.scores(nil, weights), n)
		head := Example{Terms: dense.New[float32](e.Terms.Rows, len(best))}
		for term := range e.Terms.Rows {
			vec.Gather(head.Terms.Row(term), e.Terms.Row(term), best)
		}
		for column, was := range best {
			if slices.Contains(e.Hits, int(was)) {
				head.Hits = append(head.Hits, column)
			}
		}
		if len(head.Hits) > 0 {
			cut = append(cut, head)
		}
	}
	return cut
}

// slope is the log-likelihood of the examples at some weights, with its
// gradient and its negated Hessian.
type slope struct {
	likelihood float64
	gradient   []float64
	curvature  dense.Matrix[float64]
}

func newSlope(terms int) slope {
	return slope{gradient: make([]float64, terms), curvature: dense.New[float64](terms, terms)}
}

// slopeAt adds up the examples in chunks, whose sums do not depend on the threads.
func slopeAt(ctx context.Context, examples []Example, weights []float64, threads int) (slope, error) {
	const chunk = 32
	sums := make([]slope, (len(examples)+chunk-1)/chunk)
	scratch := parallel.Scratch(threads, func() *summer { return new(summer) })
	err := parallel.Ranges(ctx, threads, len(examples), chunk, func(thread, from, to int) error {
		sums[from/chunk] = scratch(thread).sum(examples[from:to], weights)
		return nil
	})
	total := newSlope(len(weights))
	for _, sum := range sums {
		total.likelihood += sum.likelihood
		for n, x := range sum.gradient {
			total.gradient[n] += x
		}
		for n, x := range sum.curvature.Data {
			total.curvature.Data[n] += x
		}
	}
	return total, err
}

// summer is one thread's room.
type summer struct{ chances, means, spread []float32 }

// sum takes each held-out item as a draw from the softmax of its shortlist's
// scores. A user's n items count 1/√n each, so that the most active do not decide alone.
func (s *summer) sum(examples []Example, weights []float64) slope {
	terms, items := len(weights), 0
	for _, e := range examples {
		items += e.Terms.Cols
	}
	s.spread, s.means = array.Resize(s.spread, terms*items), array.Resize(s.means, terms)
	sum, spread, at := newSlope(terms), dense.Of(s.spread, terms, items), 0
	for _, e := range examples {
		count := math.Sqrt(float64(len(e.Hits))) // what the user's items count together
		sum.likelihood += float64(count * s.softmax(e, weights))
		dense.Mul(dense.Of(s.means, 1, terms), dense.Of(s.chances, 1, e.Terms.Cols), e.Terms.T(), 1)
		for n, chance := range s.chances {
			s.chances[n] = float32(math.Sqrt(count * float64(chance)))
		}
		for term, mean := range s.means {
			row, centred := e.Terms.Row(term), spread.Row(term)[at:][:e.Terms.Cols]
			vec.Affine(centred, row, 1, -mean)
			for _, hit := range e.Hits {
				sum.gradient[term] += float64(centred[hit]) / count
			}
			vec.Multiply(centred, centred, s.chances)
		}
		at += e.Terms.Cols
	}
	curvature := dense.New[float32](terms, terms)
	dense.Gram(curvature, spread.T(), 1)
	sum.curvature = dense.Convert[float64](curvature)
	return sum
}

// softmax sets chances, and returns the mean logarithm of the hits'.
func (s *summer) softmax(e Example, weights []float64) (likelihood float64) {
	s.chances = e.scores(s.chances, weights)
	highest, total := slices.Max(s.chances), 0.0
	for _, hit := range e.Hits {
		likelihood += float64(s.chances[hit]-highest) / float64(len(e.Hits))
	}
	for n, score := range s.chances {
		s.chances[n] = float32(portable.Exp(float64(max(score-highest, -40))))
		total += float64(s.chances[n])
	}
	vec.Affine(s.chances, s.chances, float32(1/total), 0)
	return likelihood - portable.Log(total)
}
