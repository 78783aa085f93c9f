package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/meander/meander/job"
	"github.com/meander/meander/reducer/compare"
	"github.com/meander/meander/shard"
)

func init() {
	register(&cli.Command{
		Name: "compare", Category: useResults,
		Usage:     "show how each metric changed from one run to another",
		ArgsUsage: "BEFORE AFTER",
		Description: `Compares the cells that both runs have, on their test figures. NAME@previous as BEFORE
is the sweep's last complete run before AFTER. If there is none, it says so and succeeds.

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
	before, err := openBefore(c, after)
	if err != nil {
		return err
	}
	first := before == nil
	if first {
		before = after // which still finds an incomplete run, or a rule that could never fail
	}
	result, err := judge(c, before, after, gates)
	if err != nil {
		return err
	}
	switch {
	case first:
		notice(c, "%s has no previous run yet, so there is nothing to compare.", after.Name)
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

// openBefore opens BEFORE. The sweep's @previous counts back from after, so that an
// old night, done again, meets the night before it; if there is none, it is nil.
func openBefore(c *cli.Context, after *shard.Run) (*shard.Run, error) {
	if ref := c.Args().First(); ref != after.Sweep.Name+"@previous" {
		return openRun(c, ref)
	}
	older, _, err := after.Neighbours(c.Context)
	if err != nil || older == "" {
		return nil, err
	}
	return shard.Open(c.Context, after.Store, older)
}

func judge(c *cli.Context, before, after *shard.Run, gates []compare.Gate) (*verdict, error) {
	comparison, err := compare.Runs(c.Context, before, after)
	if err != nil {
		return nil, err
	}
	if c.IsSet("cell") {
		cell, err := job.ChooseCell(c.Context, after, c.String("cell"), c.String("dataset"))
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
