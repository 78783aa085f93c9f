package shard

import (
	"cmp"
	"math"
	"slices"

	"github.com/meander/meander/internal/science/metric"
	"github.com/meander/meander/internal/support/sweep"
)

// Goal says which of two trials is the better.
type Goal sweep.Select

// Value returns the deciding figure, signed so that more is better, or −Inf without one.
func (g Goal) Value(t Trial) float64 {
	figure, ok := t.Figures[g.Metric]
	if !ok {
		return math.Inf(-1)
	}
	return metric.Direction(g.Metric) * figure
}

// Slack returns by what share a trial clears the bound that it is nearest to
// missing: from 1 down to 0 if it meets them all, and below 0 if not.
func (g Goal) Slack(t Trial) float64 {
	slack := 1.0
	for sign, bounds := range map[float64]map[string]float64{1: g.AtLeast, -1: g.AtMost} {
		for name, bound := range bounds {
			if figure, ok := t.Figures[name]; !ok {
				slack = min(slack, -1)
			} else {
				slack = min(slack, sign*(figure-bound)/max(math.Abs(figure), math.Abs(bound), math.SmallestNonzeroFloat32))
			}
		}
	}
	return slack
}

// Shortfall returns by what share a trial misses its worst bound, or 0.
func (g Goal) Shortfall(t Trial) float64 { return max(0, -g.Slack(t)) }

// Ranked returns the trials that have a figure, best first: those within the
// bounds, and then the others by how near they come. A tie goes to the earlier.
func (g Goal) Ranked(trials []Trial) []Trial {
	ranked := slices.DeleteFunc(slices.Clone(trials), func(t Trial) bool { return math.IsInf(g.Value(t), -1) })
	slices.SortStableFunc(ranked, func(a, b Trial) int {
		return cmp.Or(cmp.Compare(g.Shortfall(a), g.Shortfall(b)), cmp.Compare(g.Value(b), g.Value(a)))
	})
	return ranked
}
