package main

import (
	"context"

	"github.com/urfave/cli/v3"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/job"
)

func init() {
	register(&cli.Command{
		Name: "rerun", Category: operate, Usage: "redo a run's failed, missing and damaged shards, and then its report", ArgsUsage: "RUN",
		Description: `Needs only the run's folder, not the input data. Failed shards get a new set of tries.
If the run began on a cluster, give --nats, or --local to finish it on this machine.
An incomplete run of an earlier release is scored again in full, and a complete one
is left as it is.

Example:
   meander rerun nightly-3f9a2c1b
   meander rerun nightly-3f9a2c1b --shard p000-s0007 --local`,
		Flags: append([]cli.Flag{
			&cli.StringSliceFlag{Name: "shard", Usage: "redo only the shard or fit with this `ID`, even if it is done; repeatable"},
			storeFlag, threadsFlag, jsonFlag,
		}, queueFlags...),
		Action: rerun,
	})
}

func rerun(ctx context.Context, c *cli.Command) error {
	run, err := openRun(ctx, c, c.Args().First())
	if err != nil {
		return err
	}
	if run.Cluster && !onCluster(c) && !c.Bool("local") {
		return fault.Inputf("%s began on a cluster; give --nats to finish it there, or --local to compute on this machine", run.Name)
	}
	outcome, err := withRunner(ctx, c, func(ctx context.Context, r *job.Runner) (job.Outcome, error) {
		return r.Rerun(ctx, run, c.StringSlice("shard"))
	})
	return printOutcome(ctx, c, outcome, err)
}
