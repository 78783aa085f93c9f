// Package stats gives means their uncertainty.
//
// A [Sample]'s mean has the same bits on every processor. Intervals and
// p-values use package math, and may differ in their last digits.
package stats

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"
)

// Sample summarises numbers as they stream past. The zero value is empty.
type Sample struct {
	n   int
	sum float64
	// squares adds up squared distances from the first number, which is near
	// enough to the mean that the variance loses few digits.
	first, squares float64
}

// Add adds numbers in order, leaving out NaNs.
func (s *Sample) Add(numbers ...float64) {
	n, sum, first, squares := s.n, s.sum, s.first, s.squares
	for _, x := range numbers {
		if math.IsNaN(x) {
			continue
		}
		if n == 0 {
			first = x
		}
		n, sum, squares = n+1, sum+x, squares+float64((x-first)*(x-first))
	}
	*s = Sample{n, sum, first, squares}
}

// Len returns how many numbers there are.
func (s Sample) Len() int { return s.n }

// Mean is NaN for an empty sample.
func (s Sample) Mean() float64 { return s.sum / float64(s.n) }

// Deviation returns the standard deviation, or NaN for fewer than two numbers.
func (s Sample) Deviation() float64 {
	if s.n < 2 {
		return math.NaN()
	}
	n := float64(s.n)
	offset := s.sum - float64(n*s.first)
	return math.Sqrt(max(0, s.squares-offset*offset/n) / (n - 1))
}

func (s Sample) standardError() float64 { return s.Deviation() / math.Sqrt(float64(s.n)) }

// P returns the two-sided p-value of Student's test that the true mean is zero,
// which for a sample of differences is the paired test. It is 1 if all numbers
// are zero, and NaN for fewer than two.
func (s Sample) P() float64 {
	if s.n < 2 {
		return math.NaN()
	}
	if s.sum == 0 {
		return 1
	}
	t, freedom := s.Mean()/s.standardError(), float64(s.n-1)
	return mathext.RegIncBeta(freedom/2, 0.5, freedom/(freedom+t*t))
}

// Intervals gives 95% intervals. It remembers Student's quantile for each size
// of sample, because that is slow to find.
type Intervals map[int]float64

// Margin returns how far the interval reaches on each side of a sample's mean,
// or NaN for fewer than two numbers.
func (quantiles Intervals) Margin(s Sample) float64 {
	if s.n < 2 {
		return math.NaN()
	}
	if _, ok := quantiles[s.n]; !ok {
		freedom := float64(s.n - 1)
		share := mathext.InvRegIncBeta(0.5, freedom/2, 0.95) // t² / (freedom + t²)
		quantiles[s.n] = math.Sqrt(freedom * share / (1 - share))
	}
	return quantiles[s.n] * s.standardError()
}

// Holm corrects p-values for their number (Holm 1979), so that the chance of
// any false finding among them stays below the level that they are held to.
func Holm(p []float64) []float64 {
	order := make([]int, len(p))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(p[a], p[b]) })
	corrected, floor := make([]float64, len(p)), 0.0
	for rank, i := range order {
		floor = max(floor, min(1, float64(len(p)-rank)*p[i]))
		corrected[i] = floor
	}
	return corrected
}
