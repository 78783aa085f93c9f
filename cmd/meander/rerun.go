package main

import (
	"github.com/urfave/cli/v2"

	"github.com/meander/meander/coordinator"
	"github.com/meander/meander/internal/base/fault"
)

func init() {
	register(&cli.Command{
		Name: "rerun", Category: operate, Usage: "redo a run's failed, missing and damaged shards, and then its report", ArgsUsage: "RUN",
		Description: `Needs only the store, not the data. The shards get fresh tries. A run that began
on a cluster needs --nats, or --local to be mended on this machine. If the results
version has changed since the run was made, every shard is redone.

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

func rerun(c *cli.Context) error {
	run, err := openRun(c, c.Args().First())
	if err != nil {
		return err
	}
	if err := coordinator.CheckMendable(c.Context, run); err != nil {
		return err
	}
	if run.Cluster && !onCluster(c) && !c.Bool("local") {
		return fault.Inputf("%s began on a cluster; give --nats to mend it there, or --local to compute on this machine", run.Name)
	}
	d, err := newDriver(c)
	if err != nil {
		return err
	}
	defer d.close()
	options := coordinator.Options{Only: c.StringSlice("shard")}
	if run.Nested() {
		options.Report = coordinator.Unreported{Run: run}
		return d.drive(run, options)
	}
	return d.conclude(run, options)
}
