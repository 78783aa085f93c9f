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
