package job

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/meander/meander/coordinator"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/reducer"
	"github.com/meander/meander/reducer/report"
	"github.com/meander/meander/shard"
)

// conclusion is the one way from a run's shards to its report. It is a coordinator.Report.
type conclusion struct {
	run     *shard.Run
	threads int
	// data waits for the files that need no shard, which are written beside the scoring.
	data   func() error
	cancel func()

	tables  *reducer.Tables     // once Write has succeeded
	lacking *reducer.Incomplete // once it has found shards invalid
}

func newConclusion(ctx context.Context, run *shard.Run, threads int) *conclusion {
	ctx, cancel := context.WithCancel(ctx)
	c := &conclusion{run: run, threads: threads, cancel: cancel}
	c.data = sync.OnceValue(func() error { return report.WriteData(ctx, run, threads) })
	go c.data() //nolint:errcheck // write sees to a failure
	return c
}

// close stops writing, and leaves no draft behind.
func (c *conclusion) close() {
	c.cancel()
	_ = c.data()
}

func (c *conclusion) Write(ctx context.Context) (invalid []string, err error) {
	tables, err := reducer.Reduce(ctx, c.run, reducer.Options{Threads: c.threads})
	if errors.As(err, &c.lacking) {
		return slices.Concat(c.lacking.Damaged, c.lacking.Missing), nil
	} else if err != nil {
		return nil, err
	}
	if len(tables.Rows) == 0 && len(tables.Failed) > 0 {
		return nil, fault.Inputf("no setting of the sweep can be computed: %s", tables.Failed[0].Cause)
	}
	if err := c.write(ctx, tables); err != nil {
		return nil, err
	}
	return nil, dropFits(ctx, c.run, tables.Selection(c.run))
}

func (c *conclusion) write(ctx context.Context, tables *reducer.Tables) error {
	if c.data() != nil { // the store may have recovered since
		if err := report.WriteData(ctx, c.run, c.threads); err != nil {
			return err
		}
	}
	c.tables = tables
	return report.Write(ctx, c.run, tables)
}

// dropFits deletes the fits that only other fits needed. Of a run without lists it
// keeps just those that the best cells were tested with. The rest are made again on demand.
func dropFits(ctx context.Context, run *shard.Run, selection *reducer.Selection) error {
	if run.Results != shard.ResultsVersion {
		return nil
	}
	isBest := func(cell int) bool {
		return slices.ContainsFunc(selection.Choices, func(choice reducer.Choice) bool { return choice.Best == run.Cells[cell].ID })
	}
	kept := make([]bool, len(run.Fits))
	for _, pass := range run.Passes {
		if run.Sweep.Output.Lists || run.Stages[pass.Stage].Split != shard.Validation && slices.ContainsFunc(pass.Cells, isBest) {
			for _, fit := range pass.Fits {
				kept[fit] = true
			}
		}
	}
	var keys []string
	for n, fit := range run.Fits {
		if !kept[n] && fit.File == nil {
			keys = append(keys, run.FitKey(fit.ID))
		}
	}
	return run.Store.Delete(ctx, keys...)
}

// Report concludes a run again from the shards that it has, and computes none. If
// some are missing or damaged it refuses, or with partial reports on the rest.
func (r *Runner) Report(ctx context.Context, run *shard.Run, partial bool) (Outcome, error) {
	if run.Searching() {
		return Outcome{}, fmt.Errorf("run %s is still searching, so there is nothing to report; meander rerun finishes it", run.Name)
	}
	if err := run.CheckKept(ctx); err != nil {
		return Outcome{}, err
	}
	was, err := run.Status(ctx)
	if err != nil {
		return Outcome{}, err
	}
	c := newConclusion(ctx, run, r.Threads)
	defer c.close()
	invalid, err := c.Write(ctx)
	switch {
	case err != nil:
	case len(invalid) > 0 && partial:
		err = c.writePartial(ctx, was)
	case len(invalid) > 0:
		err = fmt.Errorf("run %s is incomplete: %w; meander rerun finishes it, and --partial reports on the rest", run.Name, c.lacking)
		if was.State != shard.Running { // else its coordinator may have finished it by now
			err = errors.Join(err, c.retract(ctx, was))
		}
	case was.State != shard.Complete: // one that is keeps the time at which it finished
		if err = coordinator.Finish(ctx, run); err == nil {
			err = run.NoteMended(ctx)
		}
	}
	return Outcome{run, c.tables}, err
}

func (c *conclusion) writePartial(ctx context.Context, was *shard.Status) error {
	tables, err := reducer.Reduce(ctx, c.run, reducer.Options{Threads: c.threads, Partial: true})
	if err != nil {
		return err
	}
	if err := c.retract(ctx, was); err != nil {
		return err
	}
	if err := c.write(ctx, tables); err != nil {
		return err
	}
	return c.run.MarkIncomplete(ctx) // again, in case a coordinator has just finished the run
}

// retract marks a run incomplete, and keeps any report that it has. Unless a
// coordinator has recorded a cause, it leaves the cause for status to show.
func (c *conclusion) retract(ctx context.Context, was *shard.Status) error {
	if was.Heartbeat == nil {
		if err := c.run.SetHeartbeat(ctx, shard.Failed, c.lacking.Error()); err != nil {
			return err
		}
	}
	return c.run.MarkIncomplete(ctx)
}
