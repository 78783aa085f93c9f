package diversify

import (
	"github.com/meander/meander/internal/science/distance"
	"github.com/meander/meander/internal/science/param"
)

// bisections is how often greedy halves the range of its bound.
const bisections = 20

// greedy follows Yu, Lakshmanan and Amer-Yahia 2009.
var greedy = &Method{
	Name:   "greedy",
	Doc:    "Goes down the scores, and skips items that are too close to a chosen one.",
	Params: []param.Spec{candidates},
	steps:  func(n, k float64) float64 { return 5 * n * k },
	choose: func(p *Pool, _ *Diversifier, n, k int, chosen []int) []int {
		low, high := distance.D(0), distance.One
		for range bisections {
			middle := (low + high) / 2
			if chosen = p.keepApart(middle, n, k, chosen[:0]); len(chosen) == k {
				low = middle
			} else {
				high = middle
			}
		}
		return p.keepApart(low, n, k, chosen[:0])
	},
}

// keepApart scans the first n candidates in order, and keeps the first k that
// are at least bound from all kept before them.
func (p *Pool) keepApart(bound distance.D, n, k int, kept []int) []int {
	gaps := p.gapsTo(nil, n)
	for x := 0; x < n && len(kept) < k; x++ {
		if gaps[x] >= bound {
			kept = append(kept, x)
			p.narrow(gaps, x)
		}
	}
	return kept
}
