package blend

import (
	"context"
	"math"
	"slices"

	"github.com/meander/meander/internal/numeric/dense"
)

const (
	// ridge is the precision of a normal prior on each weight. It keeps parts that
	// are nearly the same from taking huge weights of opposite signs.
	ridge = 2
	// leastGain is the rise in log-likelihood for which a term is taken in. The
	// luckiest of some dozen useless terms gains about 1.
	leastGain = 1.5
	// settled is the rise below which the weights are left as they are.
	settled = 0.05
)

// Fit chooses terms greedily and weighs them, by Newton steps on the likelihood
// of the examples' hits. A term that it does not choose has weight 0.
//
// It starts from the terms below first. price returns how much it would cost to
// add a term to those chosen, in any unit above 0, or +Inf to rule it out; the
// next term is the one that gains most for its price.
//
// Only the top of a shortlist is ever listed. So once the weights are roughly
// known, it goes on with just the head items that they rank highest.
func Fit(ctx context.Context, examples []Example, first, head int, price func(chosen []int, term int) float64, threads int) ([]float64, error) {
	const roughSteps, mostSteps = 6, 40
	f := &fit{weights: make([]float64, examples[0].Terms.Rows), examples: examples, price: price, threads: threads}
	for term := range first {
		f.chosen = append(f.chosen, term)
	}
	if err := f.grow(ctx, roughSteps); err != nil {
		return nil, err
	}
	f.examples = heads(examples, f.weights, head)
	err := f.grow(ctx, mostSteps)
	return f.weights, err
}

// grow takes Newton steps, and adds terms from the third on, until nothing gains.
func (f *fit) grow(ctx context.Context, steps int) error {
	const termsPerStep, warmUp = 2, 2
	at, err := f.slope(ctx, f.weights)
	for step := 0; err == nil && step < steps; step++ {
		system, before := newSystem(at), len(f.chosen)
		for _, term := range f.chosen {
			system.eliminate(term)
		}
		for n := 0; n < termsPerStep && step >= warmUp; n++ {
			if term := f.mostWorth(system); term >= 0 {
				f.chosen = append(f.chosen, term)
				system.eliminate(term)
			}
		}
		last := at.likelihood
		at, err = f.climb(ctx, at, system)
		if step > warmUp && len(f.chosen) == before && at.likelihood-last < settled {
			break
		}
	}
	return err
}

type fit struct {
	examples []Example
	price    func([]int, int) float64
	threads  int
	chosen   []int
	weights  []float64
}

// slope includes the prior.
func (f *fit) slope(ctx context.Context, weights []float64) (slope, error) {
	s, err := slopeAt(ctx, f.examples, weights, f.threads)
	for n, weight := range weights {
		s.likelihood -= float64(ridge * weight * weight / 2)
		s.gradient[n] -= float64(ridge * weight)
		s.curvature.Set(n, n, s.curvature.At(n, n)+ridge)
	}
	return s, err
}

// mostWorth returns the term to add, or −1.
func (f *fit) mostWorth(s system) int {
	best, most := -1, 0.0
	for term := range f.weights {
		rest := s.At(term, s.Rows) // of the gradient, once the chosen terms have done what they can
		gain := rest * rest / (2 * s.At(term, term))
		if gain < leastGain || slices.Contains(f.chosen, term) {
			continue
		}
		if worth := gain / math.Sqrt(f.price(f.chosen, term)); worth > most {
			best, most = term, worth
		}
	}
	return best
}

// climb takes the Newton step, or as much of it as raises the likelihood.
func (f *fit) climb(ctx context.Context, from slope, s system) (slope, error) {
	for share := 1.0; share > 0.01; share /= 3 {
		weights := slices.Clone(f.weights)
		for _, term := range f.chosen {
			weights[term] += float64(share * s.At(term, s.Rows))
		}
		if to, err := f.slope(ctx, weights); err != nil || to.likelihood >= from.likelihood-settled {
			f.weights = weights
			return to, err
		}
	}
	return from, nil
}

// system is Newton's equations: the curvature, with the gradient as a last column.
// Once some terms are eliminated, that column has their Newton step.
type system struct{ dense.Matrix[float64] }

func newSystem(s slope) system {
	terms := len(s.gradient)
	m := dense.New[float64](terms, terms+1)
	for term := range terms {
		copy(m.Row(term), s.curvature.Row(term))
		m.Set(term, terms, s.gradient[term])
	}
	return system{m}
}

// eliminate is a step of Gauss and Jordan's method.
func (s system) eliminate(term int) {
	own, pivot := s.Row(term), s.At(term, term)
	for n := range own {
		own[n] /= pivot
	}
	for other := range s.Rows {
		if other == term {
			continue
		}
		row, factor := s.Row(other), s.At(other, term)
		for n := range row {
			row[n] -= float64(factor * own[n])
		}
	}
}
