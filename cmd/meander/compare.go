package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/meander/meander/internal/sweep"
	"github.com/meander/meander/reducer"
	"github.com/meander/meander/reducer/compare"
	"github.com/meander/meander/reducer/report"
	"github.com/meander/meander/shard"
)

// mostChanges is how many rows of a comparison, or failures of a gate, are printed for people.
const mostChanges = 20

func init() {
	register(&cli.Command{
		Name:      "compare",
		Usage:     "show how each metric changed from one run to another",
		ArgsUsage: "BEFORE AFTER",
		Description: `Compares the cells that both runs have, on their test figures. Where BEFORE is
NAME@previous and there is no such run yet, it says so and succeeds.

Example:
   meander compare nightly@previous nightly@latest
   meander compare nightly@previous nightly@latest --cell best --fail-if 'precision<-5%'`,
		Flags: []cli.Flag{
			&cli.StringSliceFlag{
				Name:  "fail-if",
				Usage: "exit with status 3 if any cell's change meets a `RULE`, such as 'precision<-5%' or 'gini<-0.01'; repeatable",
			},
			&cli.StringFlag{Name: "cell", Usage: "compare only the cell with this `ID`, or AFTER's best", DefaultText: "all"},
			datasetFlag, storeFlag, jsonFlag,
		},
		Action: compareRuns,
	})
}

// verdict is what compare prints.
type verdict struct {
	Before string `json:"before,omitempty"` // empty where there is no previous run
	After  string `json:"after"`
	*compare.Comparison
	Failures []compare.Breach `json:"failures"`
}

func compareRuns(c *cli.Context) error {
	if c.IsSet("dataset") {
		if err := need(c, "cell"); err != nil {
			return err
		}
	}
	var gates []compare.Gate
	for _, rule := range c.StringSlice("fail-if") {
		gate, err := compare.ParseGate(rule)
		if err != nil {
			return err
		}
		gates = append(gates, gate)
	}
	after, err := openRun(c, c.Args().Get(1))
	if err != nil {
		return err
	}
	before, err := openRun(c, c.Args().First())
	first := errors.Is(err, shard.ErrNoRun) && c.Args().First() == after.Sweep.Name+"@previous"
	if first {
		before = after // which still finds an incomplete run, or a rule that could never fail
	} else if err != nil {
		return err
	}
	result, err := judge(c, before, after, gates)
	if err != nil {
		return err
	}
	switch {
	case first:
		notice(c, "%s has no previous run yet, so there is nothing to compare.", after.Sweep.Name)
		result.Before, result.Comparison = "", &compare.Comparison{Rows: []compare.Row{}}
	case before.Created.After(after.Created):
		notice(c, "%s is newer than %s: changes count from the first run named to the second.", before.Name, after.Name)
	case before.Results != after.Results:
		notice(c, "The runs have different results versions, which can itself change figures.")
	case before.Data() == after.Data():
		notice(c, "Both runs read the same data.")
	}

	if c.Bool("json") {
		err = printJSON(c, result)
	} else if !first {
		err = result.print(c, after, gates)
	}
	if err == nil && len(result.Failures) > 0 {
		breach := result.Failures[0]
		err = fmt.Errorf("%w: %s in cell %s (%d in all)", errGate, breach.Rule, breach.Cell, len(result.Failures))
	}
	return err
}

func judge(c *cli.Context, before, after *shard.Run, gates []compare.Gate) (*verdict, error) {
	comparison, err := compare.Runs(c.Context, before, after)
	if err != nil {
		return nil, err
	}
	if c.IsSet("cell") {
		cell, err := chosenCell(c, after)
		if err != nil {
			return nil, err
		}
		if err := comparison.Keep(after.Cells[cell].ID); err != nil {
			return nil, err
		}
	}
	v := &verdict{Before: before.Name, After: after.Name, Comparison: comparison, Failures: []compare.Breach{}}
	for _, gate := range gates {
		breaches, err := gate.Check(comparison)
		if err != nil {
			return nil, err
		}
		v.Failures = append(v.Failures, breaches...)
	}
	return v, nil
}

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
