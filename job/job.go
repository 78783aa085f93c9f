// Package job carries out a piece of work, from the request to the outcome. It
// is the one place where the coordinator, a worker and the reducer meet.
package job

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"golang.org/x/sync/errgroup"

	"github.com/meander/meander/coordinator"
	"github.com/meander/meander/coordinator/plan"
	"github.com/meander/meander/internal/support/store"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/queue"
	"github.com/meander/meander/worker"
	"github.com/meander/meander/worker/compute"
)

// Options say where and how work is done. None of them changes a result.
type Options struct {
	Threads int
	// Shards is the number of shards in a pass, or 0 to choose by cost.
	Shards int
	// Program is the version of meander.
	Program string
	// NATS leads to a cluster's queue. If it is nil, this process computes, with a queue of its own.
	NATS        *queue.Config
	MaxAttempts int
	// Patience is how long work may stall before the log says so.
	Patience time.Duration

	// Notice shows a message to the user.
	Notice func(string)
	// Progress is called at every change, and at least every second, while there are tasks.
	Progress func(coordinator.Progress)
}

// Runner does jobs, one at a time. It reaches its queue when a job first needs it.
type Runner struct {
	Options
	queue  func() (*queue.Queue, error)
	opened bool // queue has been called
}

// NewRunner returns a Runner that can connect until ctx ends.
func NewRunner(ctx context.Context, options Options) *Runner {
	return &Runner{Options: options, queue: sync.OnceValues(func() (*queue.Queue, error) {
		if options.NATS == nil {
			return queue.Embed(ctx, slog.Default())
		}
		return queue.Connect(ctx, *options.NATS, slog.Default())
	})}
}

// connect reaches a cluster's queue, so that a wrong one is known before any
// work, or else lets the embedded server start while the caller goes on.
func (r *Runner) connect() (err error) {
	r.opened = true
	if r.NATS == nil {
		go r.queue() //nolint:errcheck // drive gets the same error
		return nil
	}
	_, err = r.queue()
	return err
}

// Close leaves the queue.
func (r *Runner) Close() {
	if !r.opened {
		return
	}
	if q, err := r.queue(); err == nil {
		q.Close()
	}
}

func (r *Runner) noticef(format string, args ...any) { r.Notice(fmt.Sprintf(format, args...)) }

func (r *Runner) planOptions() plan.Options {
	return plan.Options{Threads: r.Threads, Shards: r.Shards, Program: r.Program, Cluster: r.NATS != nil}
}

// drive is coordinator.Drive with, unless the work is on a cluster, a worker beside it.
func (r *Runner) drive(ctx context.Context, run *shard.Run, options coordinator.Options) error {
	r.opened = true
	q, err := r.queue()
	if err != nil {
		return err
	}
	options.MaxAttempts, options.Patience, options.Log, options.Progress = r.MaxAttempts, r.Patience, slog.Default(), r.Progress

	group, ctx := errgroup.WithContext(ctx)
	working, stopWorker := context.WithCancel(ctx)
	group.Go(func() error {
		defer stopWorker()
		return coordinator.Drive(ctx, run, q, options)
	})
	if r.NATS == nil {
		own := WorkerOptions(run.Store, r.Threads)
		own.Alone, own.Log = true, slog.New(slog.DiscardHandler) // the coordinator tells it all
		group.Go(func() error { return worker.Run(working, q, own) })
	}
	return group.Wait()
}

// score drives a child, which has no report, until every shard is valid.
func (r *Runner) score(ctx context.Context, child *shard.Run) error {
	return r.drive(ctx, child, coordinator.Options{Report: coordinator.Unreported{Run: child}})
}

// WorkerOptions returns what an embedded worker and a separate one have in common.
func WorkerOptions(runs store.Store, threads int) worker.Options {
	memory, _ := memlimit.FromCgroup() // zero where there is no limit
	return worker.Options{
		Name: shard.Process(), Store: runs, Engine: compute.New(threads), Results: shard.ResultsVersion, Memory: int64(memory),
	}
}
