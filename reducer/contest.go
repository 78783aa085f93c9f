package reducer

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/segment"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
)

// Contest is a choice among the settings that were measured on the same users:
// all of a data set's or, under scope: group, one group of one segmentation.
type Contest struct {
	Dataset  string
	Settings []*Setting
	// PickedOn is the figures that decide: the validation split's if there is
	// one. Shown is those that are reported.
	PickedOn, Shown Slice
	// Picks has the best setting of each model, the best of all first.
	Picks []Pick
	// Unpicked names the models of which no setting qualifies.
	Unpicked []string
}

// Pick is a model's best setting.
type Pick struct {
	*Setting
	// Test is nil for the best pick, and where no test is possible.
	Test *Test
}

// choose holds every contest.
func choose(rule sweep.Select, settings []Setting) (contests []Contest, err error) {
	for _, name := range slices.AppendSeq(slices.AppendSeq([]string{rule.Metric}, maps.Keys(rule.AtLeast)), maps.Keys(rule.AtMost)) {
		if MetricIndex(name) < 0 {
			return nil, fault.Inputf("the run selects on %q, which this meander does not know: use the version that planned it", name)
		}
	}
	type population struct{ dataset, segmentation, group string }
	places := map[population]int{}
	for n := range settings {
		setting := &settings[n]
		for _, shown := range entries(setting, rule.K) {
			key := population{dataset: setting.Dataset, group: shown.Group}
			if shown.Group != segment.All {
				key.segmentation = setting.Segmentation
			}
			if _, known := places[key]; !known {
				places[key] = len(contests)
				contests = append(contests, newContest(setting, shown))
			}
			contest := &contests[places[key]]
			contest.Settings = append(contest.Settings, setting)
		}
	}
	for n := range contests {
		contests[n].decide(rule)
	}
	return contests, nil
}

// entries returns the figures with which a setting enters contests.
func entries(setting *Setting, k int) []Slice {
	shown := slices.DeleteFunc(setting.Slices(), func(s Slice) bool { return s.K != k || s.Split == shard.Validation })
	if len(shown) > 0 && shown[0].Group == segment.All {
		return shown[:1]
	}
	return shown
}

func newContest(first *Setting, shown Slice) Contest {
	contest := Contest{Dataset: first.Dataset, PickedOn: shown, Shown: shown}
	validation := Slice{Split: shard.Validation, Group: shown.Group, K: shown.K}
	if _, ok := first.Figures[validation]; ok {
		contest.PickedOn = validation
	}
	return contest
}

// decide fills in the picks. A tie goes to the earlier setting.
func (c *Contest) decide(rule sweep.Select) {
	m, sign := MetricIndex(rule.Metric), Direction(rule.Metric)
	ranked := slices.DeleteFunc(slices.Clone(c.Settings), func(s *Setting) bool {
		figures, ok := s.Figures[c.PickedOn]
		// A lone setting needs no figure to win, as where nothing is held out.
		return !ok || Outside(rule, figures) != nil || len(c.Settings) > 1 && math.IsNaN(figures.Means[m])
	})
	merit := func(s *Setting) float64 { return sign * s.Figures[c.PickedOn].Means[m] }
	slices.SortStableFunc(ranked, func(a, b *Setting) int { return cmp.Compare(merit(b), merit(a)) })

	seen := map[string]bool{}
	for _, setting := range ranked {
		if !seen[setting.Model.Name] {
			seen[setting.Model.Name], c.Picks = true, append(c.Picks, Pick{Setting: setting})
		}
	}
	for _, setting := range c.Settings {
		if !seen[setting.Model.Name] {
			seen[setting.Model.Name], c.Unpicked = true, append(c.Unpicked, setting.Model.Name)
		}
	}
}

// Outside names the metrics on which figures miss a bound of rule, as a null does.
func Outside(rule sweep.Select, figures Figures) (names []string) {
	for m, def := range Metrics() {
		least, hasLeast := rule.AtLeast[def.Name]
		most, hasMost := rule.AtMost[def.Name]
		if mean := figures.Means[m]; hasLeast && !(mean >= least) || hasMost && !(mean <= most) {
			names = append(names, def.Name)
		}
	}
	return names
}
