package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/meander/meander/coordinator"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/reducer"
	"github.com/meander/meander/reducer/report"
	"github.com/meander/meander/shard"
)

// lastLook bounds the listing that shows where a run that was stopped has got to.
const lastLook = 3 * time.Second

// runReport is the coordinator.Report of a sweep.
type runReport struct {
	run     *shard.Run
	threads int
	// data waits for the parts that need no shard, which are written beside the scoring.
	data   func() error
	tables *reducer.Tables
}

func (r *runReport) Write(ctx context.Context) (invalid []string, err error) {
	r.tables, err = reducer.Reduce(ctx, r.run, reducer.Options{Threads: r.threads})
	if incomplete, ok := errors.AsType[*reducer.Incomplete](err); ok {
		return slices.Concat(incomplete.Damaged, incomplete.Missing), nil
	} else if err != nil {
		return nil, err
	}
	if r.data() != nil { // the store may have recovered since
		if err := report.WriteData(ctx, r.run, r.threads); err != nil {
			return nil, err
		}
	}
	return nil, report.Write(ctx, r.run, r.tables)
}

func (r *runReport) Discard(ctx context.Context) error { return report.Discard(ctx, r.run) }

// conclude drives a run to its report, and prints how it ended.
func (d *driver) conclude(run *shard.Run, options coordinator.Options) error {
	notice(d.c, "Run %s, in %s", run.Name, run.Store.Where(run.Name))
	ctx, cancel := context.WithCancel(d.ctx)
	result := &runReport{run: run, threads: threads(d.c)}
	result.data = sync.OnceValue(func() error { return report.WriteData(ctx, run, result.threads) })
	go result.data() //nolint:errcheck // Write sees to a failure
	options.Report = result

	err := d.drive(run, options)
	cancel()
	_ = result.data() // so that no draft is left behind
	switch {
	case errors.Is(err, fault.ErrInput), errors.Is(err, shard.ErrDeleted):
		return err
	case err != nil:
		return d.unfinished(run, err)
	case d.c.Bool("json"):
		return showRun(d.c.Context, d.c, run)
	}
	if err := report.Terminal(d.c.App.Writer, run, result.tables); err != nil {
		return err
	}
	_, err = fmt.Fprintln(d.c.App.Writer, "\nReport:", printable(reportPlace(run)))
	return err
}

// unfinished shows what a run still lacks, and returns why it ended.
func (d *driver) unfinished(run *shard.Run, cause error) error {
	ctx := d.c.Context
	if !errors.Is(cause, coordinator.ErrIncomplete) {
		var cancel func()
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), lastLook)
		defer cancel()
	}
	_ = showRun(ctx, d.c, run) // the store may be the cause
	return fmt.Errorf("%w; to go on: %s", cause, mendCommand(d.c, run))
}

func reportPlace(run *shard.Run) string { return run.Store.Where(run.Key(report.Page)) }
