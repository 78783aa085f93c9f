package coordinator

import (
	"context"
	"errors"
	"fmt"

	"github.com/meander/meander/coordinator/plan"
	"github.com/meander/meander/coordinator/prepare"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
)

// prepareAgain makes a run of an earlier preparation version afresh, in its place.
// One that has all its snapshots and shards is left as it is.
func (r starter) prepareAgain(ctx context.Context, old *shard.Run, data *prepare.Data, damage error) (*shard.Run, error) {
	if damage == nil {
		if invalid, err := (Unreported{old}).Write(ctx); err != nil || len(invalid) == 0 {
			return old, err
		}
	}
	r.notice(fmt.Sprintf("%s is pruned or unfinished, and was prepared under version %d. It is made again from its data under version %d, so its figures can change.",
		old.Name, old.Preparation, shard.PreparationVersion))
	run := &shard.Run{Store: old.Store, Name: old.Name, Manifest: data.Manifest}
	run.Created = old.Created
	err := r.create(ctx, run, data, func(ctx context.Context) error {
		stale, err := old.OwnedKeys(ctx, "report", "exports")
		if err != nil {
			return err
		}
		return supersede(ctx, old, run, append(stale, without(snapshotKeys(old), snapshotKeys(run))...))
	})
	if errors.Is(err, shard.ErrReplanned) {
		return shard.Open(ctx, old.Store, old.Name)
	}
	return run, err
}

// Replan returns a run of an earlier results version as one of this version, with
// the same snapshots and no shard. Discard its report first.
func Replan(ctx context.Context, old *shard.Run, options plan.Options) (*shard.Run, error) {
	run := &shard.Run{Store: old.Store, Name: old.Name, Manifest: old.Unplanned()}
	scored := map[string]bool{}
	for _, pass := range old.Passes {
		scored[old.Stages[pass.Stage].ID] = true
	}
	if _, err := plan.Stored(ctx, run, options, func(s shard.Stage) bool { return scored[s.ID] }); err != nil {
		return nil, err
	}
	return run, supersede(ctx, old, run, nil)
}

// supersede deletes old's results and some stale files, and then puts run's manifest
// in its place. If another coordinator has replaced old already, it changes nothing
// and returns shard.ErrReplanned.
//
// Run gets an id of its own, so that no shard of old counts even if it arrives late.
// Coordinators that race with one plan give it the same.
func supersede(ctx context.Context, old, run *shard.Run, stale []string) error {
	if stored, err := shard.Open(ctx, old.Store, old.Name); err != nil {
		return err
	} else if stored.ID != old.ID {
		return shard.ErrReplanned
	}
	if err := old.MarkIncomplete(ctx); err != nil {
		return err
	}
	for _, task := range old.Tasks() {
		stale = append(append(stale, task.Key, old.UncomputableKey(task.ID)), old.TryKeys(task.ID)...)
	}
	if err := old.Store.Delete(ctx, stale...); err != nil {
		return err
	}
	run.ID = sweep.Digest([]any{old.ID, run.Preparation, run.Results, run.Passes})[:26]
	return run.Replace(ctx)
}
