package main

import (
	"context"
	"errors"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/meander/meander/coordinator"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/job"
	"github.com/meander/meander/shard"
)

func init() {
	register(&cli.Command{
		Name: "run", Category: launch, Usage: "evaluate a grid of models and settings, and write the report", ArgsUsage: "SWEEP",
		Description: `SWEEP is a YAML file with the data sets and the settings to evaluate. It can also be a
data file or folder, on which trw, nrrw, tfidfrw, anp3, p3 and popular run with their
defaults. (trw, p3 and anp3 are one model with different defaults.)

Run the same command again to resume. It keeps finished work, and redoes whatever
failed or is damaged.

Example:
   meander run data/ml-1m
   meander run nightly.yaml --store s3://lab/runs --nats nats://queue:4222 --timeout 6h`,
		Flags:  runFlags(),
		Action: func(ctx context.Context, c *cli.Command) error { return runSweep(ctx, c, sweep.Load) },
	})
}

func runFlags() []cli.Flag {
	return append([]cli.Flag{
		storeFlag,
		&cli.StringFlag{
			Name: "run", Sources: cli.EnvVars("MEANDER_RUN"), Usage: "the run's `NAME`",
			DefaultText: "the sweep's name and a hash of its settings and data",
		},
		&cli.BoolFlag{
			Name:  "frozen",
			Usage: "if --run exists, finish it on the data that it began with, even if the input has changed",
		},
		reuseFlag, threadsFlag, shardsFlag, jsonFlag,
	}, queueFlags...)
}

func runSweep(ctx context.Context, c *cli.Command, load func(path string) (*sweep.Sweep, error)) error {
	request, err := runRequest(ctx, c, load)
	if err != nil {
		return err
	}
	outcome, err := withRunner(ctx, c, func(ctx context.Context, r *job.Runner) (job.Outcome, error) { return r.Run(ctx, request) })
	return printOutcome(ctx, c, outcome, err)
}

func runRequest(ctx context.Context, c *cli.Command, load func(string) (*sweep.Sweep, error)) (request coordinator.Request, err error) {
	request = coordinator.Request{Name: c.String("run"), Frozen: c.Bool("frozen")}
	if request.Frozen && request.Name == "" {
		return request, fault.Inputf("--frozen needs --run, since a run's default name changes with its data")
	}
	if request.Sweep, err = load(c.Args().First()); err != nil {
		return request, err
	}
	if request.Store, err = openStore(ctx, c); err != nil {
		return request, err
	}
	if strings.Contains(request.Name, "@") {
		if request.Name, err = shard.Resolve(ctx, request.Store, request.Name); err != nil {
			return request, err
		}
	}
	request.Reuse, err = runToReuse(ctx, c)
	return request, err
}

// runToReuse opens what --reuse names, if anything. A sweep's first night has no
// latest run, and that is no error.
func runToReuse(ctx context.Context, c *cli.Command) (*shard.Run, error) {
	ref := c.String("reuse")
	if ref == "" {
		return nil, nil
	}
	run, err := openRun(ctx, c, ref)
	if errors.Is(err, shard.ErrNoRun) && strings.Contains(ref, "@") {
		notice(c, "Nothing is reused, since there is no %s yet.", ref)
		return nil, nil
	}
	return run, err
}
