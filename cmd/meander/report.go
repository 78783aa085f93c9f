package main

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/meander/meander/reducer"
	"github.com/meander/meander/reducer/report"
	"github.com/meander/meander/shard"
)

func init() {
	register(&cli.Command{
		Name:      "report",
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
	tables, err := reducer.Reduce(c.Context, run, reducer.Options{Threads: threads(c), Partial: c.Bool("partial")})
	if _, incomplete := errors.AsType[*reducer.Incomplete](err); incomplete {
		refusal := fmt.Errorf("run %s is incomplete: %w; meander rerun finishes it, and --partial reports on the rest", run.Name, err)
		return errors.Join(refusal, retractReport(c, run))
	} else if err != nil {
		return err
	}
	if err := storeReport(c, run, tables); err != nil {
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

// retractReport removes all that would make an incomplete run look complete.
func retractReport(c *cli.Context, run *shard.Run) error {
	if err := run.MarkIncomplete(c.Context); err != nil {
		return err
	}
	return report.Discard(c.Context, run)
}

func storeReport(c *cli.Context, run *shard.Run, tables *reducer.Tables) error {
	if tables.Partial != nil {
		if err := retractReport(c, run); err != nil {
			return err
		}
	}
	if err := report.WriteData(c.Context, run, threads(c)); err != nil {
		return err
	}
	if err := report.Write(c.Context, run, tables); err != nil || tables.Partial != nil {
		return err
	}
	return run.MarkComplete(c.Context)
}
