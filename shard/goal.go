package shard

import (
	"cmp"
	"maps"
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
	switch {
	case !ok:
		return math.Inf(-1)
	case slices.ContainsFunc(metric.PerUser, func(m metric.UserMetric) bool { return m.Name == g.Metric && m.LowerIsBetter }):
		return -figure
	}
	return figure
}

// Shortfall returns how far a trial is outside the bounds, as shares of them.
func (g Goal) Shortfall(t Trial) (sum float64) {
	for n, bounds := range []map[string]float64{g.AtLeast, g.AtMost} {
		for _, name := range slices.Sorted(maps.Keys(bounds)) {
			figure, ok := t.Figures[name]
			if !ok {
				sum++
			} else if n == 0 && figure < bounds[name] || n == 1 && figure > bounds[name] {
				sum += math.Abs(figure-bounds[name]) / max(math.Abs(figure), math.Abs(bounds[name]))
			}
		}
	}
	return sum
}

// Ranked returns the trials that have a figure, best first: those within the
// bounds, and then the others by how near they come. A tie goes to the earlier.
func (g Goal) Ranked(trials []Trial) []Trial {
	ranked := slices.DeleteFunc(slices.Clone(trials), func(t Trial) bool { return math.IsInf(g.Value(t), -1) })
	slices.SortStableFunc(ranked, func(a, b Trial) int {
		return cmp.Or(cmp.Compare(g.Shortfall(a), g.Shortfall(b)), cmp.Compare(g.Value(b), g.Value(a)))
	})
	return ranked
}
