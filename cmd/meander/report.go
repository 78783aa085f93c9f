package main

import (
	"context"

	"github.com/urfave/cli/v3"

	"github.com/meander/meander/job"
)

func init() {
	register(&cli.Command{
		Name: "report", Category: useResults,
		Usage:     "check a run's results, and write its report again",
		ArgsUsage: "RUN",
		Description: `Needs only the run's folder, not the input data. If a shard is missing or damaged,
no report is written, and the run is marked as damaged until meander rerun repairs it.

Example:
   meander report nightly@latest
   meander report nightly-3f9a2c1b --partial`,
		Flags: []cli.Flag{
			&cli.BoolFlag{
				Name:  "partial",
				Usage: "report on an incomplete run; every output is marked as partial",
			},
			storeFlag, threadsFlag, jsonFlag,
		},
		Action: reportAgain,
	})
}

func reportAgain(ctx context.Context, c *cli.Command) error {
	run, err := openRun(ctx, c, c.Args().First())
	if err != nil {
		return err
	}
	outcome, err := withRunner(ctx, c, func(ctx context.Context, r *job.Runner) (job.Outcome, error) {
		return r.Report(ctx, run, c.Bool("partial"))
	})
	if err != nil {
		return err
	}
	if tables := outcome.Tables; c.Bool("json") {
		return printJSON(c, map[string]any{
			"run": run.Name, "partial": tables.Partial != nil, "report": reportPlace(run), "selected": tables.Selection(run),
		})
	}
	return printTables(c, outcome)
}
