package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/meander/meander/reducer"
	"github.com/meander/meander/reducer/report"
	"github.com/meander/meander/shard"
)

func init() {
	register(&cli.Command{
		Name: "report", Category: useResults,
		Usage:     "reduce a run's shards again, and write its report",
		ArgsUsage: "RUN",
		Description: `Verifies every shard and needs only the store. A run with a missing or damaged
shard is refused, and is marked incomplete until meander rerun mends it.

Example:
   meander report nightly@latest
   meander report nightly-3f9a2c1b --partial`,
		Flags: []cli.Flag{
			&cli.BoolFlag{
				Name: "partial", DisableDefaultText: true,
				Usage: "report on the shards that are whole; every output then says so",
			},
			storeFlag, threadsFlag, jsonFlag,
		},
		Action: reportAgain,
	})
}

func reportAgain(c *cli.Context) error {
	run, err := openRun(c, c.Args().First())
	if err != nil {
		return err
	}
	if err := run.CheckKept(c.Context); err != nil {
		return err
	}
	tables, err := rewriteReport(c, run)
	if err != nil {
		return err
	}
	page := reportPlace(run)
	if c.Bool("json") {
		return printJSON(c, map[string]any{
			"run": run.Name, "partial": tables.Partial != nil, "report": page, "selected": tables.Selection(run),
		})
	}
	if err := report.Terminal(c.App.Writer, run, tables); err != nil {
		return err
	}
	_, err = fmt.Fprintln(c.App.Writer, "\nReport:", printable(page))
	return err
}

func rewriteReport(c *cli.Context, run *shard.Run) (*reducer.Tables, error) {
	ctx := c.Context
	status, err := run.Status(ctx)
	if err != nil {
		return nil, err
	}
	tables, err := reducer.Reduce(ctx, run, reducer.Options{Threads: threads(c), Partial: c.Bool("partial")})
	if lacking, incomplete := errors.AsType[*reducer.Incomplete](err); incomplete {
		err = fmt.Errorf("run %s is incomplete: %w; meander rerun finishes it, and --partial reports on the rest", run.Name, err)
		if status.State != shard.Running { // else its coordinator may have finished it by now
			err = errors.Join(err, retractReport(ctx, run, status, lacking))
		}
	}
	if err != nil {
		return nil, err
	}
	if err := report.WriteData(ctx, run, threads(c)); err != nil {
		return nil, err
	}
	if tables.Partial != nil {
		if err := retractReport(ctx, run, status, tables.Partial); err != nil {
			return nil, err
		}
	}
	switch err := report.Write(ctx, run, tables); {
	case err != nil:
		return nil, err
	case tables.Partial != nil: // again, in case a coordinator has just finished the run
		return tables, run.MarkIncomplete(ctx)
	case status.State == shard.Complete: // it keeps the time at which it finished
		return tables, nil
	}
	if err := run.MarkComplete(ctx); err != nil {
		return nil, err
	}
	return tables, run.Store.Delete(ctx, run.HeartbeatKey())
}

// retractReport removes all that would make an incomplete run look complete.
// Unless a coordinator has had its say, it leaves the cause for status to show.
func retractReport(ctx context.Context, run *shard.Run, was *shard.Status, lacking *reducer.Incomplete) error {
	if was.Heartbeat == nil {
		if err := run.Pulse(ctx, shard.Failed, lacking.Error()); err != nil {
			return err
		}
	}
	if err := run.MarkIncomplete(ctx); err != nil {
		return err
	}
	return report.Discard(ctx, run)
}
