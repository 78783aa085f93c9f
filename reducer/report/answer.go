package report

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/meander/meander/internal/science/segment"
	"github.com/meander/meander/reducer"
	"github.com/meander/meander/shard"
)

const (
	// fewLines is the most rows that the short form lists in full.
	fewLines = 40
	// level is the corrected p-value below which a pick counts as different from the best.
	level = 0.05
)

// usualMetrics are those that the short form shows, beside what evaluate.select names.
var usualMetrics = []string{"precision", "recall", "auc", "entropy", "gini", "surprisal", "ild"}

// line is a row of a table of settings.
type line struct {
	*reducer.Setting
	reducer.Slice
	test *reducer.Test
	// pickedOn is the figures that decided, where they are not the line's own.
	pickedOn []float64
}

func (l line) figures() reducer.Figures { return l.Figures[l.Slice] }

func pickLines(contests ...reducer.Contest) (lines []line) {
	for _, contest := range contests {
		for _, pick := range contest.Picks {
			l := line{Setting: pick.Setting, Slice: contest.Shown, test: pick.Test}
			if contest.PickedOn != contest.Shown {
				l.pickedOn = pick.Figures[contest.PickedOn].Means
			}
			lines = append(lines, l)
		}
	}
	return lines
}

// allLines returns a data set's figures but for validation, if they are few.
func (v *view) allLines(dataset string) (lines []line) {
	for n := range v.Settings {
		setting := &v.Settings[n]
		if setting.Dataset != dataset {
			continue
		}
		for _, slice := range setting.Slices() {
			if slice.Split != shard.Validation {
				lines = append(lines, line{Setting: setting, Slice: slice})
			}
		}
		if len(lines) > fewLines {
			return nil
		}
	}
	return lines
}

// shownMetrics returns the metrics of the short form, the selected one first.
func (v *view) shownMetrics() (names []string) {
	rule := v.run.Sweep.Evaluate.Select
	bounded := slices.Concat(slices.Sorted(maps.Keys(rule.AtLeast)), slices.Sorted(maps.Keys(rule.AtMost)))
	for _, name := range slices.Concat([]string{rule.Metric}, bounded, usualMetrics) {
		if !slices.Contains(names, name) && reducer.MetricIndex(name) >= 0 {
			names = append(names, name)
		}
	}
	return names
}

// settingsTable lays out lines. A narrow one has margins for the selected metric alone.
func (v *view) settingsTable(title string, lines []line, narrow bool) table {
	t := table{Title: title}
	addTexts(&t, lines, "model", func(l line) string { return l.Model.Name })
	addTexts(&t, lines, "setting", func(l line) string { return v.labels.setting(&l.Cell) })
	if slices.ContainsFunc(lines, func(l line) bool { return l.Group != segment.All }) {
		addTexts(&t, lines, "group", func(l line) string { return l.Group })
		addCounts(&t, lines, "users", func(l line) int { return l.figures().Users })
	}
	if slices.ContainsFunc(lines, func(l line) bool { return l.K != lines[0].K }) {
		addCounts(&t, lines, "k", func(l line) int { return l.K })
	}
	for n, name := range v.shownMetrics() {
		m := reducer.MetricIndex(name)
		addColumn(&t, lines, name, true, func(l line) entry {
			if narrow && n > 0 {
				return entry{Text: Figure(l.figures().Means[m])}
			}
			return estimate(l.figures().Means[m], l.figures().Margins[m])
		})
		if n == 0 {
			addColumn(&t, lines, "on validation", true, func(l line) entry {
				if l.pickedOn == nil {
					return entry{}
				}
				return entry{Text: Figure(l.pickedOn[m])}
			})
			addColumn(&t, lines, "spread", true, func(l line) entry { return entry{Text: Figure(l.figures().Spreads[m])} })
			addTests(&t, lines, narrow)
		}
	}
	addTexts(&t, lines, "cell", func(l line) string { return l.ID })
	return t
}

func addTests(t *table, lines []line, narrow bool) {
	ofTest := func(of func(*reducer.Test) entry) func(line) entry {
		return func(l line) entry {
			if l.test == nil {
				return entry{}
			}
			return of(l.test)
		}
	}
	if !narrow {
		addColumn(t, lines, "vs best", true, ofTest(func(t *reducer.Test) entry { return estimate(t.Difference, t.Margin) }))
	}
	addColumn(t, lines, "p", true, ofTest(func(t *reducer.Test) entry { return entry{Text: pValue(t.Corrected)} }))
}

// name returns a setting's model and label.
func (v *view) name(setting *reducer.Setting) string {
	return strings.TrimSpace(setting.Model.Name + " " + v.labels.setting(&setting.Cell))
}

// rule says what evaluate.select asks for, as in "the highest ndcg at k = 20 with gini at least 0.3".
func (v *view) rule() string {
	rule := v.run.Sweep.Evaluate.Select
	var bounds []string
	for n, side := range []map[string]float64{rule.AtLeast, rule.AtMost} {
		for _, name := range slices.Sorted(maps.Keys(side)) {
			bounds = append(bounds, name+[]string{" at least ", " at most "}[n]+exactText(side[name]))
		}
	}
	text := "the highest "
	if reducer.Direction(rule.Metric) < 0 {
		text = "the lowest "
	}
	text += rule.Metric + " at k = " + strconv.Itoa(rule.K)
	if bounds != nil {
		text += " with " + strings.Join(bounds, " and ")
	}
	return text
}

// basis says how a contest was decided, and how far to trust its figures.
func (v *view) basis(contest reducer.Contest) string {
	switch {
	case contest.PickedOn.Split == shard.Validation:
		return "Picked on the validation set, for " + v.rule() + ". All other figures are from the test set, which had no part in the choice."
	case contest.PickedOn.Split == shard.Unsplit:
		return "Nothing was held out, so there are no accuracy figures. The rule is " + v.rule() + "."
	case len(contest.Settings) == 1:
		return fmt.Sprintf("The only setting, measured on the test set at k = %d.", contest.Shown.K)
	}
	return "Picked on the test set, for " + v.rule() + ", so its figures are likely to flatter it. " +
		"Set split.validation to pick on other data."
}

// remarks says what else to know before shipping a contest's best.
func (v *view) remarks(contest reducer.Contest) (sentences []string) {
	var tied, ahead, outside []string
	if len(contest.Picks) > 0 {
		outside = reducer.Outside(v.run.Sweep.Evaluate.Select, contest.Picks[0].Figures[contest.Shown])
	}
	for _, pick := range contest.Picks {
		switch {
		case pick.Test == nil:
		case pick.Test.Corrected >= level:
			tied = append(tied, pick.Model.Name)
		case pick.Test.Difference*reducer.Direction(pick.Test.Metric) > 0:
			ahead = append(ahead, pick.Model.Name)
		}
	}
	for _, list := range []struct {
		lead  string
		names []string
	}{
		{"On the test set, the best falls outside its bound on", outside},
		{"Not significantly different from the best", tied},
		{"Significantly ahead of the best on the test set", ahead},
		{"Models with no qualifying setting", contest.Unpicked},
	} {
		if len(list.names) > 0 {
			sentences = append(sentences, list.lead+": "+strings.Join(list.names, ", ")+".")
		}
	}
	return sentences
}

// key explains the uncertainty that a table shows for lines.
func (v *view) key(t table, lines []line) (text string) {
	if slices.ContainsFunc(slices.Concat(t.Rows...), func(e entry) bool { return e.Aside != "" }) {
		text = "± is the 95% interval over users."
	}
	if slices.ContainsFunc(lines, func(l line) bool { return len(l.Cells) > 1 }) {
		text += " Figures are means over folds and seeds, and spread is the standard deviation of " +
			v.run.Sweep.Evaluate.Select.Metric + " between them."
	}
	if at := slices.IndexFunc(lines, func(l line) bool { return l.test != nil }); at >= 0 {
		text += " p is from a paired t-test of " + lines[at].test.Metric + " against the best, with Holm's correction."
	}
	return strings.TrimSpace(text)
}

// partialNotice is empty for a complete run.
func (v *view) partialNotice() string {
	if v.Partial == nil {
		return ""
	}
	return "PARTIAL REPORT: " + v.Partial.Error() + ". Their users are left out, so figures may be wrong " +
		"and cells may not be comparable. meander rerun finishes the run."
}
