package reducer

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/meander/meander/internal/fault"
	"github.com/meander/meander/internal/segment"
	"github.com/meander/meander/internal/sweep"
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
	judge, err := newJudge(rule)
	if err != nil {
		return nil, err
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
		judge.decide(&contests[n])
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

// judge applies evaluate.select. Metrics are places in [Metrics].
type judge struct {
	metric          int
	sign            float64 // makes more better
	atLeast, atMost map[int]float64
}

func newJudge(rule sweep.Select) (*judge, error) {
	names := slices.AppendSeq(slices.AppendSeq([]string{rule.Metric}, maps.Keys(rule.AtLeast)), maps.Keys(rule.AtMost))
	for _, name := range names {
		if MetricIndex(name) < 0 {
			return nil, fault.Inputf("the run selects on %q, which this meander does not know: use the version that planned it", name)
		}
	}
	j := &judge{metric: MetricIndex(rule.Metric), sign: 1, atLeast: byIndex(rule.AtLeast), atMost: byIndex(rule.AtMost)}
	if Metrics()[j.metric].LowerIsBetter {
		j.sign = -1
	}
	return j, nil
}

func byIndex(bounds map[string]float64) map[int]float64 {
	indexed := map[int]float64{}
	for name, bound := range bounds {
		indexed[MetricIndex(name)] = bound
	}
	return indexed
}

// decide fills in the picks. A tie goes to the earlier setting.
func (j *judge) decide(c *Contest) {
	ranked := slices.DeleteFunc(slices.Clone(c.Settings), func(s *Setting) bool {
		figures, ok := s.Figures[c.PickedOn]
		// A lone setting needs no figure to win, as where nothing is held out.
		return !ok || !j.withinBounds(figures.Means) || len(c.Settings) > 1 && math.IsNaN(figures.Means[j.metric])
	})
	merit := func(s *Setting) float64 { return j.sign * s.Figures[c.PickedOn].Means[j.metric] }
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

// withinBounds is false where a bounded figure is null.
func (j *judge) withinBounds(means []float64) bool {
	within := true
	for m, bound := range j.atLeast {
		within = within && means[m] >= bound
	}
	for m, bound := range j.atMost {
		within = within && means[m] <= bound
	}
	return within
}
