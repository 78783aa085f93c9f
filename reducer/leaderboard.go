package reducer

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/metric"
	"github.com/meander/meander/internal/science/segment"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
)

// Leaderboard ranks the settings that were measured on the same users:
// all of a data set's or, under scope: group, one group of one segmentation.
type Leaderboard struct {
	Dataset  string
	Settings []*Setting
	// PickedOn is the figures that decide: the validation split's if there is
	// one. Shown is those that are reported.
	PickedOn, Shown Slice
	// Ranked has the settings that qualify, best first: those that meet every bound
	// and have a figure for the selected metric.
	Ranked []*Setting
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

// choose makes every leaderboard.
func choose(rule sweep.Select, settings []Setting) (boards []Leaderboard, err error) {
	for _, name := range slices.AppendSeq(slices.AppendSeq([]string{rule.Metric}, maps.Keys(rule.AtLeast)), maps.Keys(rule.AtMost)) {
		if metric.Index(name) < 0 {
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
				places[key] = len(boards)
				boards = append(boards, newLeaderboard(setting, shown))
			}
			board := &boards[places[key]]
			board.Settings = append(board.Settings, setting)
		}
	}
	for n := range boards {
		boards[n].decide(rule)
	}
	return boards, nil
}

// entries returns the figures with which a setting enters leaderboards.
func entries(setting *Setting, k int) []Slice {
	shown := slices.DeleteFunc(setting.Slices(), func(s Slice) bool { return s.K != k || s.Split == shard.Validation })
	if len(shown) > 0 && shown[0].Group == segment.All {
		return shown[:1]
	}
	return shown
}

func newLeaderboard(first *Setting, shown Slice) Leaderboard {
	board := Leaderboard{Dataset: first.Dataset, PickedOn: shown, Shown: shown}
	validation := Slice{Split: shard.Validation, Group: shown.Group, K: shown.K}
	if _, ok := first.Figures[validation]; ok {
		board.PickedOn = validation
	}
	return board
}

// decide fills in the picks. A tie goes to the earlier setting.
func (b *Leaderboard) decide(rule sweep.Select) {
	m, sign := metric.Index(rule.Metric), metric.Direction(rule.Metric)
	b.Ranked = slices.DeleteFunc(slices.Clone(b.Settings), func(s *Setting) bool {
		figures, ok := s.Figures[b.PickedOn]
		// A lone setting needs no figure to win, as where nothing is held out.
		return !ok || Outside(rule, figures) != nil || len(b.Settings) > 1 && math.IsNaN(figures.Means[m])
	})
	merit := func(s *Setting) float64 { return sign * s.Figures[b.PickedOn].Means[m] }
	slices.SortStableFunc(b.Ranked, func(x, y *Setting) int { return cmp.Compare(merit(y), merit(x)) })

	seen := map[string]bool{}
	for _, setting := range b.Ranked {
		if name := setting.ModelName(); !seen[name] {
			seen[name], b.Picks = true, append(b.Picks, Pick{Setting: setting})
		}
	}
	for _, setting := range b.Settings {
		if name := setting.ModelName(); !seen[name] {
			seen[name], b.Unpicked = true, append(b.Unpicked, name)
		}
	}
}

// Outside names the metrics on which figures miss a bound of rule, as a null does.
func Outside(rule sweep.Select, figures Figures) (names []string) {
	for m, def := range metric.All {
		least, hasLeast := rule.AtLeast[def.Name]
		most, hasMost := rule.AtMost[def.Name]
		if mean := figures.Means[m]; hasLeast && !(mean >= least) || hasMost && !(mean <= most) {
			names = append(names, def.Name)
		}
	}
	return names
}
