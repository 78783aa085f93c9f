package main

import (
	"context"

	"github.com/urfave/cli/v3"

	"github.com/meander/meander/coordinator"
	"github.com/meander/meander/coordinator/plan"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/job"
)

func init() {
	register(&cli.Command{
		Name: "plan", Category: launch, Usage: "check a sweep and its data, and estimate the time and memory", ArgsUsage: "SWEEP",
		Description: `Reads and splits the data as run does, and writes nothing. It shows how each file
was understood, what each filter left, the cells and shards, and rough estimates of
time, memory and output. SWEEP is a YAML file, or a data file or folder.

Example:
   meander plan examples/demo.yaml
   meander plan nightly.yaml --reuse nightly@latest --json`,
		Flags:  []cli.Flag{storeFlag, reuseFlag, natsFlag, threadsFlag, shardsFlag, jsonFlag},
		Action: showPlan,
	})
}

func showPlan(ctx context.Context, c *cli.Command) error {
	var request coordinator.Request
	var err error
	if request.Sweep, err = sweep.Load(c.Args().First()); err != nil {
		return err
	}
	if request.Reuse, err = runToReuse(ctx, c); err != nil {
		return err
	}
	summary, err := withRunner(ctx, c, func(ctx context.Context, r *job.Runner) (*plan.Summary, error) { return r.Plan(ctx, request) })
	if err != nil {
		return err
	}
	for _, text := range summary.Notices {
		notice(c, "%s", text)
	}
	if c.Bool("json") {
		return printJSON(c, summary)
	}
	for _, set := range summary.Datasets {
		if err := printDataset(c.Writer, set); err != nil {
			return err
		}
	}
	return printTotals(c.Writer, summary)
}
