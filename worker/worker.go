// Package worker takes tasks from the queue, one at a time, for any run in its store.
//
// It keeps the failure rules: a try is marked in the store before the work
// starts, and a task leaves the queue only after its file or its failure is stored.
package worker

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"golang.org/x/time/rate"

	"github.com/meander/meander/internal/support/store"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/queue"
)

const (
	// pause follows an error. It spares a server that is in trouble, and lets the
	// other workers reach a failed task first, in case the fault is this machine's.
	pause = 250 * time.Millisecond
	// repeatAfter is how often a lasting trouble is logged.
	repeatAfter = 30 * time.Second
)

// Engine computes tasks, and commits their files.
type Engine interface {
	Shard(ctx context.Context, run *shard.Run, s shard.Shard) error
	Fit(ctx context.Context, run *shard.Run, index int, progress func(share float64)) error
	// Close frees what is kept from task to task. The engine can be used again.
	Close()
}

// Options are a worker's settings.
type Options struct {
	// Name is unique among the workers.
	Name  string
	Store store.Store
	// Engine computes results of the version Results.
	Engine  Engine
	Results int
	// Memory is the process's limit in bytes, or zero.
	Memory int64
	// Grace is how long a task may go on once the worker is told to stop.
	Grace time.Duration
	// IdleExit, unless zero, ends a worker that has had no work for so long.
	IdleExit time.Duration
	// Alone says that the queue has no other worker, so that a task which this
	// one must refuse ends it with an error.
	Alone   bool
	Log     *slog.Logger
	Monitor *Monitor // may be nil
}

type worker struct {
	Options
	runs                   *runCache
	queueTrouble, refusals rate.Sometimes
}

// Run works until ctx ends or the worker has been idle for IdleExit, and then returns nil.
func Run(ctx context.Context, q *queue.Queue, options Options) error {
	w := &worker{
		Options: options, runs: &runCache{store: options.Store},
		queueTrouble: rate.Sometimes{Interval: repeatAfter}, refusals: rate.Sometimes{Interval: repeatAfter},
	}
	defer w.Engine.Close()
	leave, err := q.Attend(w.Name)
	if err != nil {
		return err
	}
	defer leave()
	w.Monitor.readyWhen(func() bool { return q.Connected() && ctx.Err() == nil })

	for worked := time.Now(); ctx.Err() == nil; {
		if w.IdleExit > 0 && time.Since(worked) >= w.IdleExit {
			w.Log.Info("stopping for lack of work", "idle", w.IdleExit.String())
			break
		}
		delivery, err := q.Next(ctx, w.Name)
		switch {
		case q.Err() != nil:
			return q.Err()
		case errors.Is(err, queue.ErrEmpty):
			w.Engine.Close() // a mapped file would hold a pruned run's disk space
		case err != nil && ctx.Err() == nil:
			w.queueTrouble.Do(func() { w.Log.Warn("cannot take a task; trying again", "error", err) })
			wait(ctx, pause)
		case err == nil:
			result, err := w.take(ctx, delivery)
			switch {
			case result == refused && w.Alone:
				return err
			case (result == retried || result == failed) && !w.Alone:
				wait(ctx, pause)
			}
			if result != refused && result != dropped {
				worked = time.Now()
			}
		}
	}
	return nil
}

func wait(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
