package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/meander/meander/internal/science/metric"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
)

type goal struct{ shard.Goal }

func (g goal) bounded() bool { return len(g.AtLeast)+len(g.AtMost) > 0 }

// overAllLists reports whether the goal has a metric that is no mean over users.
func (g goal) overAllLists() bool {
	return slices.ContainsFunc(metric.PerGroup, func(m metric.GroupMetric) bool { return sweep.Select(g.Goal).Uses(m.Name) })
}

// merit is the value less a penalty for the shortfall. Unlike the order of
// [shard.Goal.Ranked], it gives credit to a model that has only just missed a bound.
func (g goal) merit(t shard.Trial) float64 {
	value := g.Value(t)
	if shortfall := g.Shortfall(t); shortfall > 0 && !math.IsInf(value, -1) {
		return value - float64(shortfall*math.Abs(value))
	}
	return value
}

// gap returns how far a merit is behind the best, as a share of it.
func gap(merit, best float64) float64 {
	switch {
	case math.IsInf(merit, -1):
		return 1
	case merit >= best:
		return 0
	}
	return min(1, (best-merit)/math.Abs(best))
}

// byMerit is Ranked, in the order of merit.
func (g goal) byMerit(trials []shard.Trial) []shard.Trial {
	ranked := g.Ranked(trials)
	slices.SortStableFunc(ranked, func(a, b shard.Trial) int { return cmp.Compare(g.merit(b), g.merit(a)) })
	return ranked
}

// byModel groups trials by their model, in order of first appearance.
func byModel(trials []shard.Trial) (groups [][]shard.Trial) {
	for _, trial := range trials {
		at := slices.IndexFunc(groups, func(group []shard.Trial) bool { return group[0].Model.Name == trial.Model.Name })
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], trial)
	}
	return groups
}
