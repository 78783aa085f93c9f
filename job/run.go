package job

import (
	"context"
	"errors"
	"time"

	"github.com/meander/meander/coordinator"
	"github.com/meander/meander/coordinator/plan"
	"github.com/meander/meander/reducer"
	"github.com/meander/meander/reducer/report"
	"github.com/meander/meander/shard"
)

// Outcome is how far a job got. Run is set once there is one, even beside an
// error, and Tables once it has been reduced.
type Outcome struct {
	Run    *shard.Run
	Tables *reducer.Tables
}

// Plan says what Run would take, and writes nothing.
func (r *Runner) Plan(ctx context.Context, request coordinator.Request) (*plan.Summary, error) {
	return coordinator.Summarise(ctx, request, r.planOptions())
}

// Run makes the requested run or finds it, and takes it to its report.
func (r *Runner) Run(ctx context.Context, request coordinator.Request) (Outcome, error) {
	started := time.Now()
	if err := r.connect(); err != nil {
		return Outcome{}, err
	}
	run, err := coordinator.Start(ctx, request, r.planOptions(), r.Notice)
	if err != nil {
		return Outcome{}, err
	}
	outcome, err := r.complete(ctx, run, coordinator.Options{Prepared: time.Since(started)})
	if err == nil {
		err = outcome.Run.NoteFinished(ctx)
	}
	return outcome, err
}

// Rerun takes a stored run to its report, from the store alone. Unless only is
// empty, it redoes those tasks and no others.
func (r *Runner) Rerun(ctx context.Context, run *shard.Run, only []string) (Outcome, error) {
	if err := coordinator.CheckMendable(ctx, run); err != nil {
		return Outcome{}, err
	}
	if err := r.connect(); err != nil {
		return Outcome{}, err
	}
	outcome, err := r.complete(ctx, run, coordinator.Options{Only: only})
	if err == nil {
		err = outcome.Run.NoteMended(ctx)
	}
	return outcome, err
}

// complete computes what a run lacks, and concludes it. If another coordinator
// replaces its plan meanwhile, it goes on with that one.
func (r *Runner) complete(ctx context.Context, run *shard.Run, options coordinator.Options) (Outcome, error) {
	for {
		outcome, err := r.completePlan(ctx, run, options)
		if err == nil || outcome.Run == nil || !errors.Is(outcome.Run.CheckPlan(ctx), shard.ErrReplanned) {
			return outcome, err
		}
		if run, err = shard.Open(ctx, run.Store, run.Name); err != nil {
			return outcome, err
		}
	}
}

func (r *Runner) completePlan(ctx context.Context, run *shard.Run, options coordinator.Options) (Outcome, error) {
	if run.Results != shard.ResultsVersion && !run.Searching() {
		outcome, err := r.upgrade(ctx, run)
		if err != nil || outcome.Tables != nil {
			return outcome, err
		}
		run, options.Only = outcome.Run, nil
	} else if !run.Current() {
		r.noticef("%s keeps its graphs of preparation version %d. For this release's figures, run the sweep under another name.", run.Name, run.Preparation)
	}
	if run.Nested() {
		options.Report = coordinator.Unreported{Run: run}
		return Outcome{Run: run}, r.drive(ctx, run, options)
	}
	r.noticef("Run %s, in %s", run.Name, run.Store.Where(run.Name))
	if run.Sweep.Search != nil {
		var err error
		if run, err = r.search(ctx, run, options.Only); err != nil {
			return Outcome{Run: run}, err
		}
	}
	c := newConclusion(ctx, run, r.Threads)
	defer c.close()
	options.Report = c
	err := r.drive(ctx, run, options)
	return Outcome{run, c.tables}, err
}

// upgrade deals with a run of an earlier results version, to whose shards this
// program cannot add. If they are all there, the outcome has their tables. If
// not, it has the run planned again, with every shard to do.
func (r *Runner) upgrade(ctx context.Context, run *shard.Run) (Outcome, error) {
	tables, err := reducer.Reduce(ctx, run, reducer.Options{Threads: r.Threads})
	if lacking, incomplete := errors.AsType[*reducer.Incomplete](err); incomplete {
		r.noticef("%s has results version %d and is incomplete: %v. Every shard is scored again under version %d, on the run's stored graphs.",
			run.Name, run.Results, lacking, shard.ResultsVersion)
		if err := errors.Join(run.MarkIncomplete(ctx), report.Discard(ctx, run)); err != nil {
			return Outcome{}, err
		}
		run, err := coordinator.Replan(ctx, run, r.planOptions())
		return Outcome{Run: run}, err
	} else if err != nil {
		return Outcome{}, err
	}
	r.noticef("%s was made by an earlier release (preparation version %d, results version %d) and has all its shards, so they are left as they are. "+
		"For this release's figures, run the sweep under another name.", run.Name, run.Preparation, run.Results)
	if status, err := run.Status(ctx); err != nil || status.State == shard.Complete || run.Nested() {
		return Outcome{run, tables}, err
	}
	return r.Report(ctx, run, false)
}
