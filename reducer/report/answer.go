package report

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/meander/meander/internal/science/metric"
	"github.com/meander/meander/internal/science/segment"
	"github.com/meander/meander/reducer"
	"github.com/meander/meander/shard"
)

// fewLines is the most rows that the short form lists in full.
const fewLines = 40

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

func pickLines(boards ...reducer.Leaderboard) (lines []line) {
	for _, board := range boards {
		for _, pick := range board.Picks {
			l := line{Setting: pick.Setting, Slice: board.Shown, test: pick.Test}
			if board.PickedOn != board.Shown {
				l.pickedOn = pick.Figures[board.PickedOn].Means
			}
			lines = append(lines, l)
		}
	}
	return lines
}

// allLines returns a data set's figures, each beside its validation figure, if they are few.
func (v *view) allLines(dataset string) (lines []line) {
	for n := range v.Settings {
		setting := &v.Settings[n]
		if setting.Dataset != dataset {
			continue
		}
		for _, slice := range setting.Slices() {
			if slice.Split != shard.Validation {
				validation := reducer.Slice{Split: shard.Validation, Group: slice.Group, K: slice.K}
				lines = append(lines, line{Setting: setting, Slice: slice, pickedOn: setting.Figures[validation].Means})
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
		if !slices.Contains(names, name) && metric.Index(name) >= 0 {
			names = append(names, name)
		}
	}
	return names
}

// settingsTable lays out lines. A narrow one has margins for the selected metric alone.
func (v *view) settingsTable(title string, lines []line, narrow bool) table {
	if len(lines) == 0 {
		return table{}
	}
	manyCutoffs := slices.ContainsFunc(lines, func(l line) bool { return l.K != lines[0].K })
	t := table{Title: title + " (" + lines[0].Dataset + ", " + splitName(lines[0].Split)}
	if !manyCutoffs {
		t.Title += ", k = " + strconv.Itoa(lines[0].K)
	}
	t.Title += ")"
	addTexts(&t, lines, "model", func(l line) string { return l.Model.Name })
	if !narrow {
		addTexts(&t, lines, "cell", func(l line) string { return l.ID })
	}
	addTexts(&t, lines, "setting", func(l line) string { return v.labels.setting(&l.Cell) })
	if slices.ContainsFunc(lines, func(l line) bool { return l.Group != segment.All }) {
		addTexts(&t, lines, "group", func(l line) string { return l.Group })
		addCounts(&t, lines, "users", func(l line) int { return l.figures().Users })
	}
	if manyCutoffs {
		addCounts(&t, lines, "k", func(l line) int { return l.K })
	}
	for n, name := range v.shownMetrics() {
		m := metric.Index(name)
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
			addTests(&t, lines, name, narrow)
		}
	}
	if slices.ContainsFunc(lines, func(l line) bool { return l.figures().Short > 0 }) {
		addCounts(&t, lines, "short lists", func(l line) int { return l.figures().Short })
		addCounts(&t, lines, "empty", func(l line) int { return l.figures().Empty })
	}
	if narrow {
		addTexts(&t, lines, "cell", func(l line) string { return l.ID })
	}
	return t
}

// addTests adds the paired tests. Their headings name their metric if it is not the selected one.
func addTests(t *table, lines []line, selected string, narrow bool) {
	difference, p := "vs best", "p"
	if tested := testedMetric(lines); tested != selected {
		difference, p = tested+" vs best", "p of "+tested
	}
	ofTest := func(of func(*reducer.Test) entry) func(line) entry {
		return func(l line) entry {
			if l.test == nil {
				return entry{}
			}
			return of(l.test)
		}
	}
	if !narrow {
		addColumn(t, lines, difference, true, ofTest(func(t *reducer.Test) entry { return estimate(t.Difference, t.Margin) }))
	}
	addColumn(t, lines, p, true, ofTest(func(t *reducer.Test) entry { return entry{Text: pValue(t.Corrected)} }))
}

// testedMetric returns the metric of the lines' paired tests, or "" if there are none.
func testedMetric(lines []line) string {
	for _, l := range lines {
		if l.test != nil {
			return l.test.Metric
		}
	}
	return ""
}

// name returns a setting's model and label.
func (v *view) name(setting *reducer.Setting) string {
	return strings.TrimSpace(setting.Model.Name + " " + v.labels.setting(&setting.Cell))
}

// key explains how to read a table of lines.
func (v *view) key(t table, lines []line) (text string) {
	if slices.ContainsFunc(slices.Concat(t.Rows...), func(e entry) bool { return e.Aside != "" }) {
		text = "± is the 95% interval over users."
	}
	if slices.ContainsFunc(lines, func(l line) bool { return len(l.Cells) > 1 }) {
		text += " Figures are means over folds and seeds, and spread is the standard deviation of " +
			v.run.Sweep.Evaluate.Select.Metric + " between them."
	}
	if tested := testedMetric(lines); tested != "" {
		text += " p is from a paired t-test of " + tested + " against the best, with Holm's correction."
	}
	aliases := map[string]bool{}
	for _, l := range lines {
		if slices.Contains([]string{"trw", "p3", "anp3"}, l.Model.Name) {
			aliases[l.Model.Name] = true
		}
	}
	if len(aliases) > 1 {
		text += " trw, p3 and anp3 are one model with different defaults."
	}
	for _, column := range t.Columns {
		if m := metric.Index(column.Name); m >= 0 && metric.All[m].Caution != "" {
			text += " " + metric.All[m].Caution
		}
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
