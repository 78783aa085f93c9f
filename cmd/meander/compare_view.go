package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/meander/meander/internal/base/plaintext"
	"github.com/meander/meander/internal/science/metric"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/job"
	"github.com/meander/meander/reducer/compare"
	"github.com/meander/meander/reducer/report"
	"github.com/meander/meander/shard"
)

// mostChanges is how many rows of a comparison, or failures of a gate, are printed for people.
const mostChanges = 20

func printComparison(c *cli.Command, v *job.Compared, request job.CompareRequest) error {
	out, after := c.Writer, request.After
	if v.Winners {
		fmt.Fprintf(out, "From %s to %s. Each run's best setting is compared with the other's.\n\n", plaintext.Clean(v.Before), plaintext.Clean(v.After))
	} else {
		fmt.Fprintf(out, "From %s to %s. Cells compared: %d; only in the first: %d; only in the second: %d.\n\n",
			plaintext.Clean(v.Before), plaintext.Clean(v.After), v.Cells, v.Removed, v.Added)
	}
	if err := errors.Join(printTable(out, bySize(v.Comparison)), printMetrics(c, v.Comparison)); err != nil {
		return err
	}
	describe := rowDescriber(after)
	metrics := []string{after.Sweep.Evaluate.Select.Metric}
	for _, rule := range request.Rules {
		if metric.Index(rule.Metric) >= 0 && !slices.Contains(metrics, rule.Metric) {
			metrics = append(metrics, rule.Metric)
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
	var others []string
	for _, failure := range v.Failures {
		if failure.Cell != "" && failure.Change != nil {
			rows = append(rows, append(describe(failure.Key), failure.Rule, changeText(*failure.Change)))
		} else {
			others = append(others, "FAILED: "+plaintext.Clean(failure.Reason))
		}
	}
	if len(others) > 0 {
		fmt.Fprintf(out, "\n%s\n", strings.Join(others, "\n"))
	}
	return printSome(c, rows)
}

// bySize is a table of each data set as it was read.
func bySize(v *compare.Comparison) [][]string {
	moment := func(t *time.Time) string {
		if t == nil {
			return "unknown"
		}
		return t.UTC().Format("2006-01-02 15:04")
	}
	rows := [][]string{{"DATASET", "USERS", "ITEMS", "INTERACTIONS", "NEWEST TIME (UTC)"}}
	for _, set := range v.Datasets {
		row := []string{set.Name}
		for _, measure := range []string{compare.Users, compare.Items, compare.Interactions} {
			if size := set.Sizes[measure]; math.IsNaN(size.Before) {
				row = append(row, "none -> "+grouped(int(size.After)))
			} else {
				row = append(row, fmt.Sprintf("%s -> %s (%s)", grouped(int(size.Before)), grouped(int(size.After)), percentText(size.Percent())))
			}
		}
		rows = append(rows, append(row, moment(set.NewestBefore)+" -> "+moment(set.NewestAfter)))
	}
	return rows
}

// printMetrics prints each metric's mean over the rows, and its extreme changes.
func printMetrics(c *cli.Command, v *compare.Comparison) error {
	if len(v.Rows) == 0 {
		return nil
	}
	var cautions strings.Builder
	rows := [][]string{{"METRIC", "MEAN OVER CELLS", "LOWEST", "HIGHEST"}}
	for _, def := range metric.All {
		if s, ok := v.Summarise(def.Name); ok {
			rows = append(rows, []string{def.Name, changeText(s.Mean), percentText(s.Lowest), percentText(s.Highest)})
			if def.Caution != "" {
				fmt.Fprintln(&cautions, def.Caution)
			}
		}
	}
	_, err := fmt.Fprint(c.Writer, "\n", plaintext.Table(rows), cautions.String())
	return err
}

var rowHeader = []string{"CELL", "DATASET", "SETTING", "GROUP", "K"}

// rowDescriber returns a function that fills the columns of rowHeader.
func rowDescriber(run *shard.Run) func(compare.Key) []string {
	label, cells := report.NewLabels(run.Cells).Name, map[string]*sweep.Cell{}
	for n, cell := range run.Cells {
		cells[cell.ID] = &run.Cells[n]
	}
	return func(key compare.Key) []string {
		cell := cells[key.Cell]
		return []string{cell.ID, cell.Dataset, label(cell), key.Group, strconv.Itoa(key.K)}
	}
}

// printSome prints the start of a table, unless it is only a header.
func printSome(c *cli.Command, rows [][]string) error {
	if len(rows) == 1 {
		return nil
	}
	fmt.Fprintln(c.Writer)
	err := printTable(c.Writer, rows[:min(len(rows), 1+mostChanges)])
	if more := len(rows) - 1 - mostChanges; more > 0 {
		fmt.Fprintf(c.Writer, "and %d more; --json gives all\n", more)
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
