package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/meander/meander/internal/science/metric"
	"github.com/meander/meander/internal/science/segment"
	"github.com/meander/meander/reducer"
	"github.com/meander/meander/shard"
)

// level is the corrected p-value below which a pick counts as different from the best.
const level = 0.05

// splitName returns a split as a sentence has it.
func splitName(split string) string {
	if split == shard.Unsplit {
		return "nothing held out"
	}
	return split + " set"
}

// boardName says whose figures a leaderboard has: a data set's, or one of its groups'.
func (v *view) boardName(board reducer.Leaderboard) string {
	if board.Shown.Group == segment.All {
		return board.Dataset
	}
	return board.Dataset + " (" + board.Shown.Group + " by " + v.labels.segmentation(&board.Settings[0].Cell) + ")"
}

// bounds returns the bounds of evaluate.select by metric, as in "gini at least 0.3".
func (v *view) bounds() map[string]string {
	rule, texts := v.run.Sweep.Evaluate.Select, map[string]string{}
	for name, most := range rule.AtMost {
		texts[name] = name + " at most " + exactText(most)
	}
	for name, least := range rule.AtLeast {
		texts[name] = name + " at least " + exactText(least)
		if most, both := rule.AtMost[name]; both {
			texts[name] = name + " from " + exactText(least) + " to " + exactText(most)
		}
	}
	return texts
}

// rule says what evaluate.select asks for, as in "the highest ndcg at k = 20 with gini at least 0.3".
func (v *view) rule() string {
	rule, text := v.run.Sweep.Evaluate.Select, "the highest "
	if metric.Direction(rule.Metric) < 0 {
		text = "the lowest "
	}
	text += rule.Metric + " at k = " + strconv.Itoa(rule.K)
	if bounds := v.bounds(); len(bounds) > 0 {
		text += " with " + strings.Join(slices.Sorted(maps.Values(bounds)), " and ")
	}
	return text
}

// lacksFigure reports whether no setting of a leaderboard has a figure for a metric.
func lacksFigure(board reducer.Leaderboard, name string) bool {
	m := metric.Index(name)
	return !slices.ContainsFunc(board.Settings, func(s *reducer.Setting) bool {
		figures, ok := s.Figures[board.PickedOn]
		return ok && !math.IsNaN(figures.Means[m])
	})
}

// basis says how the best setting was picked, and how far to trust its figures.
func (v *view) basis(board reducer.Leaderboard) string {
	selected := v.run.Sweep.Evaluate.Select.Metric
	switch {
	case board.PickedOn.Split == shard.Unsplit:
		text := "Nothing was held out (split: none), so accuracy was not measured."
		if !lacksFigure(board, selected) {
			return text + " The rule is " + v.rule() + "."
		} else if len(board.Settings) > 1 {
			text += " Every setting has its lists. To use one, give its id to meander export --cell, " +
				"or set evaluate.select to a metric that needs no held-out data, such as coverage."
		}
		return text
	case len(board.Picks) == 0:
		return "No setting was picked. The rule is " + v.rule() + ", on the " + splitName(board.PickedOn.Split) + "."
	case board.PickedOn.Split == shard.Validation:
		return "Picked on the validation set, for " + v.rule() + ". The test set had no part in the choice."
	case len(board.Settings) == 1:
		return fmt.Sprintf("The only setting, measured on the test set at k = %d.", board.Shown.K)
	}
	return "Picked on the test set, for " + v.rule() + ", so its figures are likely to be too good. " +
		"Set split.validation to pick on other data."
}

// remarks says what else to know before using a leaderboard's best setting.
func (v *view) remarks(board reducer.Leaderboard) []string {
	return slices.Concat(shortLists(board), v.missedBounds(board), v.gridEnds(board), v.significance(board), v.unpicked(board))
}

// shortLists counts the best setting's lists that have fewer than k items.
func shortLists(board reducer.Leaderboard) []string {
	if len(board.Picks) == 0 {
		return nil
	}
	figures := board.Picks[0].Figures[board.Shown]
	if figures.Short == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s of %s lists are short (fewer than %s), including %s: the model scores too few items for these users.",
		count(figures.Short), count(figures.Users), counted(board.Shown.K, "item"), counted(figures.Empty, "empty list"))}
}

// missedBounds names the picks that met a bound on the validation set, but not on the test set.
func (v *view) missedBounds(board reducer.Leaderboard) (sentences []string) {
	for _, pick := range board.Picks {
		figures := pick.Figures[board.Shown]
		for _, name := range reducer.Outside(v.run.Sweep.Evaluate.Select, figures) {
			sentences = append(sentences, fmt.Sprintf("On the test set, the best %s misses the bound (%s): it has %s.",
				pick.ModelName(), v.bounds()[name], cmp.Or(Figure(figures.Means[metric.Index(name)]), "no figure")))
		}
	}
	return sentences
}

// significance sums up the paired tests, always naming the metric that they compare.
func (v *view) significance(board reducer.Leaderboard) (sentences []string) {
	var tied, better []string
	for _, pick := range board.Picks {
		switch {
		case pick.Test == nil:
		case pick.Test.Corrected >= level:
			tied = append(tied, pick.ModelName())
		case pick.Test.Difference*metric.Direction(pick.Test.Metric) > 0:
			better = append(better, pick.ModelName())
		}
	}
	tested, selected := testedMetric(pickLines(board)), v.run.Sweep.Evaluate.Select.Metric
	if tested != "" && tested != selected {
		sentences = append(sentences, fmt.Sprintf("Differences in %s cannot be tested, because it is not a mean over users. The tests compare %s.", selected, tested))
	}
	if tied != nil {
		sentences = append(sentences, fmt.Sprintf("Not significantly different from the best in %s: %s.", tested, strings.Join(tied, ", ")))
	}
	if better != nil {
		sentences = append(sentences, fmt.Sprintf("Significantly better %s than the picked setting, on the test set: %s.", tested, strings.Join(better, ", ")))
	}
	return sentences
}

// unpicked says why each model without a pick has none.
func (v *view) unpicked(board reducer.Leaderboard) (sentences []string) {
	rule, bounds := v.run.Sweep.Evaluate.Select, v.bounds()
	if board.PickedOn.Split == shard.Unsplit && lacksFigure(board, rule.Metric) {
		return nil // the basis has said why
	}
	for _, model := range board.Unpicked {
		own := board
		own.Settings = slices.DeleteFunc(slices.Clone(board.Settings), func(s *reducer.Setting) bool { return s.ModelName() != model })
		if lacksFigure(own, rule.Metric) {
			sentences = append(sentences, fmt.Sprintf("No setting of %s has a figure for %s.", model, rule.Metric))
			continue
		}
		var wanted []string
		for _, name := range slices.Sorted(maps.Keys(bounds)) {
			wanted = append(wanted, bounds[name]+" ("+reached(own, name)+")")
		}
		sentences = append(sentences, fmt.Sprintf("No setting of %s meets the bound at k = %d, %s: %s.",
			model, rule.K, splitName(board.PickedOn.Split), strings.Join(wanted, " and ")))
	}
	return sentences
}

// reached gives the range of a metric's deciding figures among a leaderboard's settings.
func reached(board reducer.Leaderboard, name string) string {
	low, high, m := math.Inf(1), math.Inf(-1), metric.Index(name)
	for _, setting := range board.Settings {
		if figures, ok := setting.Figures[board.PickedOn]; ok && !math.IsNaN(figures.Means[m]) {
			low, high = min(low, figures.Means[m]), max(high, figures.Means[m])
		}
	}
	switch {
	case low > high:
		return "not measured"
	case Figure(low) == Figure(high):
		return "it has " + Figure(low)
	}
	return "it has " + Figure(low) + " to " + Figure(high)
}
