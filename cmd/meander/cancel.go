package main

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/meander/meander/internal/base/plaintext"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/queue"
)

func init() {
	register(&cli.Command{
		Name: "cancel", Category: operate, Usage: "stop a run, and keep its finished work", ArgsUsage: "RUN",
		Description: `The run stops within seconds. Finished work is kept, and run or rerun resumes it.
If the process that started the run is gone, add --nats to clear its tasks from the
queue at once. Otherwise the workers drop them as they come up.

Example:
   meander cancel nightly-3f9a2c1b`,
		Flags:  append([]cli.Flag{storeFlag}, natsFlags...),
		Action: cancelRun,
	})
}

func cancelRun(ctx context.Context, c *cli.Command) error {
	run, err := openRun(ctx, c, c.Args().First())
	if err != nil {
		return err
	}
	status, err := run.Status(ctx)
	if err != nil {
		return err
	}
	if status.State == shard.Complete {
		notice(c, "%s is complete, so there is nothing to cancel.", run.Name)
		return nil
	}
	if err := run.Cancel(ctx); err != nil {
		return err
	}
	// While a search lasts, the tasks are those of its round.
	busy, _, err := run.Busy(ctx)
	if err == nil && busy != run {
		err = busy.Cancel(ctx)
	}
	if err != nil {
		return err
	}
	if onCluster(c) {
		if err := withdraw(ctx, c, busy); err != nil {
			notice(c, "The queue was not cleared, so workers will drop the run's shards as they come up: %v", err)
		}
	}
	reached := fmt.Sprintf("with %d of %d shards done", status.Shards.Done, status.Shards.Total)
	if run.Searching() {
		reached = "in the middle of its search"
	}
	_, err = fmt.Fprintln(c.Writer, plaintext.Clean(fmt.Sprintf("Cancelled %s %s. To resume: %s", run.Name, reached, mendCommand(c, run))))
	return err
}

func withdraw(ctx context.Context, c *cli.Command, run *shard.Run) error {
	q, err := queue.Connect(ctx, natsConfig(c, time.Second), slog.Default())
	if err != nil {
		return err
	}
	defer q.Close()
	return q.Withdraw(ctx, run)
}
