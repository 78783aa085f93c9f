package coordinator

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/stage"
)

// unusable returns the tasks whose files must go before any work starts: those
// named to be redone and the damaged fits.
func (d *drive) unusable(ctx context.Context) ([]string, error) {
	fits := slices.DeleteFunc(slices.Clone(d.tasks), func(task shard.Task) bool { return !task.IsFit() })
	damaged, err := invalidTasks(ctx, fits, func(task shard.Task) error {
		_, release, err := stage.OpenFit(ctx, d.run, task.ID)
		if err == nil {
			release()
		} else if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
	if len(damaged) > 0 {
		d.Log.Warn("fitted models are damaged", "count", len(damaged), "first", damaged[0])
	}
	return append(damaged, d.Only...), err
}

// discard deletes tasks' files, once nothing says any more that the run is complete.
func (d *drive) discard(ctx context.Context, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	if err := d.run.CheckPlan(ctx); err != nil { // they may be whole, and the other plan's
		return err
	}
	if err := d.run.MarkIncomplete(ctx); err != nil {
		return err
	}
	ids = slices.Sorted(slices.Values(ids))
	var keys []string
	for _, task := range d.tasks {
		if _, named := slices.BinarySearch(ids, task.ID); named {
			keys = append(keys, task.Key, d.run.UncomputableKey(task.ID))
		}
	}
	return d.run.Store.Delete(ctx, keys...)
}
