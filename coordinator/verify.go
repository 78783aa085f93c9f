package coordinator

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/meander/meander/formats/result"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/stage"
)

// verifiers is how many files are checked at once. It is mostly waiting for the store.
const verifiers = 4

// Unreported is the Report of a run that needs only valid shards.
type Unreported struct{ Run *shard.Run }

// Write implements Report.
func (u Unreported) Write(ctx context.Context) ([]string, error) {
	failed, err := u.Run.Uncomputable(ctx)
	if err != nil {
		return nil, err
	}
	shards := slices.DeleteFunc(u.Run.Tasks(), func(task shard.Task) bool { return task.IsFit() || failed.Passes[task.Shard.Pass] != "" })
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
	files = slices.Compact(files)
	return parallel.Ranges(ctx, verifiers, len(files), 1, func(_, i, _ int) error {
		mapped := stage.NewFiles(run)
		defer mapped.Close()
		_, err := mapped.Arrays(ctx, files[i])
		return err
	})
}
