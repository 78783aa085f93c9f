// Package coordinator turns a sweep into a run, and drives the run until it ends.
//
// It holds no state that the store does not. Whatever is lost, the coordinator
// itself included, the next one lists what is missing and queues that.
package coordinator

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/queue"
)

// ErrIncomplete says that every task had its tries, and some shards are still not there.
var ErrIncomplete = errors.New("the run is incomplete")

// Report is what is made of a run's shards.
type Report interface {
	// Write reads every shard. If some are missing or damaged, it writes nothing
	// and returns their ids. It is the only check that the shards get.
	Write(ctx context.Context) (invalid []string, err error)
}

// Options are a coordinator's settings.
type Options struct {
	Report      Report
	MaxAttempts int
	// Only, unless empty, names the tasks to redo, whatever their state. The others are left as they are.
	Only []string
	// Prepared is how long it took to prepare the run.
	Prepared time.Duration
	// Patience is how long work may stall before the coordinator says so.
	Patience time.Duration
	Log      *slog.Logger
	// Progress is called at every change, and at least every second, while there are tasks.
	Progress func(Progress)
}

type drive struct {
	Options
	run   *shard.Run
	queue *queue.Queue
	tasks []shard.Task
}

// Drive gives a run's unfinished tasks fresh tries, writes its report, and marks
// it complete. However it ends, the run can be driven again, and several
// coordinators may drive one run at once.
//
// If ctx ends, the run is left as cancelled, or as stalled if its deadline passed.
func Drive(ctx context.Context, run *shard.Run, q *queue.Queue, options Options) error {
	d := &drive{Options: options, run: run, queue: q, tasks: run.Tasks()}
	if err := d.checkOnly(); err != nil {
		return err
	}
	if err := Attend(ctx, run, d.Log, d.complete); err != nil {
		return err
	}
	return signOff(ctx, run, Finish(ctx, run))
}

// complete computes what is missing, and then what the report finds damaged.
func (d *drive) complete(ctx context.Context) error {
	invalid, err := d.unusable(ctx)
	for round := 0; err == nil; round++ {
		if err := d.discard(ctx, invalid); err != nil {
			return err
		}
		if round > d.MaxAttempts || round > 0 && len(d.Only) > 0 {
			return fmt.Errorf("%w: %d of its shards were damaged or missing", ErrIncomplete, len(invalid))
		}
		if err := d.score(ctx); err != nil {
			return err
		}
		if invalid, err = d.Report.Write(ctx); err == nil && len(invalid) == 0 {
			return nil
		} else if err == nil {
			d.Log.Warn("shards are damaged or missing", "count", len(invalid), "first", invalid[0])
		}
	}
	return err
}

// score queues every wanted task, and waits for it.
func (d *drive) score(ctx context.Context) error {
	started := time.Now()
	listing, err := d.run.List(ctx)
	if err != nil {
		return err
	}
	if todo := d.todo(listing); len(todo) > 0 {
		if err := d.run.MarkIncomplete(ctx); err != nil {
			return err
		}
		if err := d.run.Store.Delete(ctx, tryKeys(d.run, listing, todo)...); err != nil {
			return err
		}
		if err := d.dispatch(ctx, todo); err != nil {
			return err
		}
		if err := d.run.AddTimings(ctx, d.Prepared, time.Since(started)); err != nil {
			return err
		}
		d.Prepared = 0
		if listing, err = d.run.ListOutcomes(ctx); err != nil {
			return err
		}
	}
	// A shard that is only missing is left for the report to name, and gets another round.
	if shards, _ := listing.Count(); shards.Failed > 0 {
		return fmt.Errorf("%w: %d of its %d shards failed", ErrIncomplete, shards.Failed, shards.Total)
	}
	return nil
}

// todo returns the wanted tasks that have no file. A fit is wanted if another task
// needs it, or if a pass scores with it and the run keeps its lists.
func (d *drive) todo(listing shard.Listing) []shard.Task {
	var todo []shard.Task
	needed := map[string]bool{}
	for _, task := range slices.Backward(d.tasks) {
		all := len(d.Only) == 0 && !task.IsFit()
		due := (all || needed[task.ID] || slices.Contains(d.Only, task.ID)) && !listing.Done(task)
		if due {
			todo = append(todo, task)
		}
		if due || all && d.run.Sweep.Output.Lists && !d.run.Child {
			for _, id := range task.Needs {
				needed[id] = true
			}
		}
	}
	slices.Reverse(todo)
	return todo
}

// tryKeys returns the tries and failures that these tasks have on record.
func tryKeys(run *shard.Run, listing shard.Listing, tasks []shard.Task) []string {
	var keys []string
	for _, task := range tasks {
		keys = append(keys, run.TryKeys(task.ID)...)
	}
	return slices.DeleteFunc(keys, func(key string) bool { return !listing.Has(key) })
}

// Finish marks a run complete, once its report is written, and leaves nothing in
// it that only an unfinished one needs.
func Finish(ctx context.Context, run *shard.Run) error {
	if err := run.MarkComplete(ctx); err != nil {
		return err
	}
	listing, err := run.List(ctx)
	if err != nil {
		return err
	}
	return run.Store.Delete(ctx, append(tryKeys(run, listing, run.Tasks()), run.HeartbeatKey())...)
}

func (d *drive) checkOnly() error {
	for _, id := range d.Only {
		if !slices.ContainsFunc(d.tasks, func(task shard.Task) bool { return task.ID == id }) {
			return fault.Inputf("%s has no shard or fit %q; ids are the names in shards/ and models/, without the extension", d.run.Name, id)
		}
	}
	return nil
}
