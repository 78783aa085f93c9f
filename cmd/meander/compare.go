package main

import (
	"context"
	"errors"

	"github.com/urfave/cli/v3"

	"github.com/meander/meander/job"
	"github.com/meander/meander/reducer/compare"
)

func init() {
	register(&cli.Command{
		Name: "compare", Category: useResults,
		Usage:     "show how each metric changed from one run to another",
		ArgsUsage: "BEFORE AFTER",
		Description: `Shows each data set's size, and the test figures of the cells that both runs have.
NAME@previous as BEFORE is the last complete run before AFTER that has not failed
its gate. If the sweep has no earlier run, it says so and succeeds.

With --fail-if it is a gate: it exits with status 3 if a rule is met. The gate also
fails if a data set has lost over a fifth of its users or interactions, or cannot be
checked. A run that fails against NAME@previous cannot be exported until you run
meander accept. In rules, note that a higher gini is more even.

Example:
   meander compare nightly@previous nightly@latest
   meander compare nightly@previous nightly@latest --cell best --fail-if 'precision<-5%'`,
		Flags: []cli.Flag{
			&cli.StringSliceFlag{
				Name:  "fail-if",
				Usage: "exit with status 3 if a change meets a `RULE`, such as 'precision<-5%', 'gini<-0.01' or 'users<-50%'; repeatable",
			},
			&cli.StringFlag{Name: "cell", Usage: "compare only the cell with this `ID`; best is the winner of AFTER", DefaultText: "all"},
			datasetFlag, storeFlag, jsonFlag,
		},
		Action: compareRuns,
	})
}

func compareRuns(ctx context.Context, c *cli.Command) error {
	request, err := compareRequest(ctx, c)
	if err != nil {
		return err
	}
	result, err := job.Compare(ctx, request)
	switch {
	case result == nil:
		return err
	case c.Bool("json"):
		return errors.Join(printJSON(c, result), err)
	case result.Before != "":
		return errors.Join(printComparison(c, result, request), err)
	}
	return err
}

func compareRequest(ctx context.Context, c *cli.Command) (request job.CompareRequest, err error) {
	if c.IsSet("dataset") {
		if err := need(c, "cell"); err != nil {
			return request, err
		}
	}
	request = job.CompareRequest{Cell: c.String("cell"), Dataset: c.String("dataset"), Notice: func(text string) { notice(c, "%s", text) }}
	for _, text := range c.StringSlice("fail-if") {
		rule, err := compare.ParseRule(text)
		if err != nil {
			return request, err
		}
		request.Rules = append(request.Rules, rule)
	}
	if request.After, err = openRun(ctx, c, c.Args().Get(1)); err != nil {
		return request, err
	}
	// The sweep's @previous counts back from AFTER, so that a repeated old night is compared with the night before it.
	if ref := c.Args().First(); ref != request.After.Sweep.Name+"@previous" {
		request.Before, err = openRun(ctx, c, ref)
	}
	return request, err
}
