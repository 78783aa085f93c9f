package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/meander/meander/coordinator"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/base/plaintext"
	"github.com/meander/meander/job"
	"github.com/meander/meander/reducer/report"
	"github.com/meander/meander/shard"
)

// lastLook is the timeout for reading how far a stopped run got.
const lastLook = 3 * time.Second

// printOutcome prints how run or rerun ended, and returns the error to exit with.
func printOutcome(ctx context.Context, c *cli.Command, outcome job.Outcome, err error) error {
	switch run := outcome.Run; {
	case run == nil, run.Nested(), errors.Is(err, fault.ErrInput), errors.Is(err, shard.ErrDeleted):
		return err
	case err != nil:
		return printUnfinished(ctx, c, run, err)
	case c.Bool("json"):
		return showRun(ctx, c, run)
	}
	return printTables(c, outcome)
}

func printTables(c *cli.Command, outcome job.Outcome) error {
	if err := report.Terminal(c.Writer, outcome.Run, outcome.Tables); err != nil {
		return err
	}
	_, err := fmt.Fprintln(c.Writer, "\nReport:", plaintext.Clean(reportPlace(outcome.Run)))
	return err
}

// printUnfinished shows what a run still lacks, and returns why it ended.
func printUnfinished(ctx context.Context, c *cli.Command, run *shard.Run, cause error) error {
	if !errors.Is(cause, coordinator.ErrIncomplete) {
		var cancel func()
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), lastLook)
		defer cancel()
	}
	_ = showRun(ctx, c, run) // the store may be the cause
	return fmt.Errorf("%w; to resume: %s", cause, mendCommand(c, run))
}

func reportPlace(run *shard.Run) string { return run.Store.Where(run.Key(report.Page)) }
