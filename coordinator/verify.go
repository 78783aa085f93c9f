package coordinator

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/meander/meander/formats/result"
	"github.com/meander/meander/internal/fault"
	"github.com/meander/meander/internal/parallel"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/stage"
)

// verifiers is how many files are checked at once. It is mostly waiting for the store.
const verifiers = 4

// Unreported is the Report of a run that needs only valid shards.
type Unreported struct{ Run *shard.Run }

// Write implements Report.
func (u Unreported) Write(ctx context.Context) ([]string, error) {
	shards := slices.DeleteFunc(u.Run.Tasks(), shard.Task.IsFit)
	return invalidTasks(ctx, shards, func(task shard.Task) error {
		_, release, err := u.Run.Store.Map(ctx, task.Key, func(data []byte) error {
			return result.Verify(data, u.Run.Label(task.ID))
		})
		if err == nil {
			release()
		} else if errors.Is(err, fs.ErrNotExist) {
			err = fault.ErrDamaged
		}
		return err
	})
}

// Discard implements Report.
func (Unreported) Discard(context.Context) error { return nil }

// invalidTasks returns the ids of the tasks for which check gives a fault.ErrDamaged.
func invalidTasks(ctx context.Context, tasks []shard.Task, check func(shard.Task) error) ([]string, error) {
	ids := make([]string, len(tasks))
	err := parallel.Ranges(ctx, verifiers, len(tasks), 1, func(_, i, _ int) error {
		err := check(tasks[i])
		if errors.Is(err, fault.ErrDamaged) {
			ids[i], err = tasks[i].ID, nil
		}
		return err
	})
	return slices.DeleteFunc(ids, func(id string) bool { return id == "" }), err
}

// checkSnapshots gives a fault.ErrDamaged unless all of a run's snapshots are whole.
func checkSnapshots(ctx context.Context, run *shard.Run) error {
	var files []shard.File
	run.EachFile(func(file *shard.File) { files = append(files, *file) })
	return parallel.Ranges(ctx, verifiers, len(files), 1, func(_, i, _ int) error {
		_, release, err := stage.OpenFile(ctx, run, files[i])
		if err == nil {
			release()
		}
		return err
	})
}

func (d *drive) checkOnly() error {
	for _, id := range d.Only {
		if !slices.ContainsFunc(d.tasks, func(task shard.Task) bool { return task.ID == id }) {
			return fault.Inputf("%s has no shard or fit %q; ids are the names in shards/ and models/, without the ending", d.run.Name, id)
		}
	}
	return nil
}

// unusable returns the tasks whose files must go before any work starts: those
// named to be redone and the damaged fits, or all if the results version has changed.
func (d *drive) unusable(ctx context.Context) ([]string, error) {
	if d.run.Results != shard.ResultsVersion {
		return nil, d.upgrade(ctx)
	}
	fits := slices.DeleteFunc(slices.Clone(d.tasks), func(task shard.Task) bool { return !task.IsFit() })
	damaged, err := invalidTasks(ctx, fits, func(task shard.Task) error {
		if err := stage.VerifyFit(ctx, d.run, task.Fit); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	})
	if len(damaged) > 0 {
		d.Log.Warn("fitted models are damaged", "count", len(damaged), "first", damaged[0])
	}
	return append(damaged, d.Only...), err
}

func (d *drive) upgrade(ctx context.Context) error {
	d.Log.Warn("the results version has changed, so every shard is redone", "from", d.run.Results, "to", shard.ResultsVersion)
	d.Only = nil
	all := make([]string, len(d.tasks))
	for i, task := range d.tasks {
		all[i] = task.ID
	}
	if err := d.discard(ctx, all); err != nil {
		return err
	}
	return d.run.Upgrade(ctx)
}

// discard deletes tasks' files, once nothing says any more that the run is complete.
func (d *drive) discard(ctx context.Context, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	if err := d.reopen(ctx); err != nil {
		return err
	}
	ids = slices.Sorted(slices.Values(ids))
	var keys []string
	for _, task := range d.tasks {
		if _, named := slices.BinarySearch(ids, task.ID); named {
			keys = append(keys, task.Key)
		}
	}
	return d.run.Store.Delete(ctx, keys...)
}

func (d *drive) reopen(ctx context.Context) error {
	if err := d.run.MarkIncomplete(ctx); err != nil {
		return err
	}
	return d.Report.Discard(ctx)
}
