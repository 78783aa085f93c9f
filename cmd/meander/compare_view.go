package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/reducer"
	"github.com/meander/meander/reducer/compare"
	"github.com/meander/meander/reducer/report"
	"github.com/meander/meander/shard"
)

// mostChanges is how many rows of a comparison, or failures of a gate, are printed for people.
const mostChanges = 20

func (v *verdict) print(c *cli.Context, after *shard.Run, gates []compare.Gate) error {
	out := c.App.Writer
	fmt.Fprintf(out, "From %s to %s. Cells compared: %d; only in the first: %d; only in the second: %d.\n\n",
		printable(v.Before), printable(v.After), v.Cells, v.Removed, v.Added)
	if err := printTable(out, v.byMetric()); err != nil {
		return err
	}
	describe := rowDescriber(after)
	metrics := []string{after.Sweep.Evaluate.Select.Metric}
	for _, gate := range gates {
		if !slices.Contains(metrics, gate.Metric) {
			metrics = append(metrics, gate.Metric)
		}
	}
	rows := [][]string{append(slices.Clone(rowHeader), metrics...)}
	for _, row := range v.WorstFirst(metrics[0]) {
		line := describe(row.Key)
		for _, name := range metrics {
			if change, ok := row.Changes[name]; ok {
				line = append(line, changeText(change))
			} else {
				line = append(line, "")
			}
		}
		rows = append(rows, line)
	}
	if err := printSome(c, rows); err != nil {
		return err
	}
	rows = [][]string{append(slices.Clone(rowHeader), "FAILED", "CHANGE")}
	for _, breach := range v.Failures {
		rows = append(rows, append(describe(breach.Key), breach.Rule, changeText(breach.Change)))
	}
	return printSome(c, rows)
}

// byMetric is a table of each metric's mean over the rows, and its extreme changes.
func (v *verdict) byMetric() [][]string {
	rows := [][]string{{"METRIC", "MEAN OVER CELLS", "LOWEST", "HIGHEST"}}
	for _, def := range reducer.Metrics() {
		if s, ok := v.Summarise(def.Name); ok {
			rows = append(rows, []string{def.Name, changeText(s.Mean), percentText(s.Lowest), percentText(s.Highest)})
		}
	}
	return rows
}

var rowHeader = []string{"CELL", "DATASET", "SETTING", "GROUP", "K"}

// rowDescriber returns a function that fills the columns of rowHeader.
func rowDescriber(run *shard.Run) func(compare.Key) []string {
	label, cells := cellLabeller(run), map[string]*sweep.Cell{}
	for n, cell := range run.Cells {
		cells[cell.ID] = &run.Cells[n]
	}
	return func(key compare.Key) []string {
		cell := cells[key.Cell]
		return []string{cell.ID, cell.Dataset, label(cell), key.Group, strconv.Itoa(key.K)}
	}
}

// printSome prints the start of a table, unless it is only a header.
func printSome(c *cli.Context, rows [][]string) error {
	if len(rows) == 1 {
		return nil
	}
	fmt.Fprintln(c.App.Writer)
	err := printTable(c.App.Writer, rows[:min(len(rows), 1+mostChanges)])
	if more := len(rows) - 1 - mostChanges; more > 0 {
		fmt.Fprintf(c.App.Writer, "and %d more; --json gives all\n", more)
	}
	return err
}

func changeText(change compare.Change) string {
	if math.IsNaN(change.Difference()) {
		return cmp.Or(report.Figure(change.Before), "none") + " -> " + cmp.Or(report.Figure(change.After), "none")
	}
	return report.Figure(change.Before) + " -> " + report.Figure(change.After) + " (" + percentText(change.Percent()) + ")"
}

func percentText(percent float64) string { return fmt.Sprintf("%+.1f%%", percent) }
