package coordinator

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/meander/meander/coordinator/prepare"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/split"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
)

// CheckMendable refuses a run that cannot be driven from the store alone.
func CheckMendable(ctx context.Context, run *shard.Run) error {
	if err := errors.Join(run.CheckNotNewer(), run.CheckKept(ctx)); err != nil {
		return err
	}
	err := checkSnapshots(ctx, run)
	if errors.Is(err, fault.ErrDamaged) {
		err = fmt.Errorf("a snapshot is damaged: %w; it can only be made again from the data, so use: meander run SWEEP --run %s, "+
			"where SWEEP is your sweep file or a copy of %s", err, run.Name, run.Store.Where(run.Key(shard.SweepFile)))
	}
	return err
}

// resumeFrozen reports whether a run can go on without its data.
func (r starter) resumeFrozen(ctx context.Context, run *shard.Run) (resumed bool, err error) {
	if run.Typed != r.Sweep.Digest() {
		if err := checkSettings(run, asSplitIn(run, *r.Sweep)); err != nil {
			return false, err
		}
	}
	if err := checkSnapshots(ctx, run); errors.Is(err, fault.ErrDamaged) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	r.notice("Resuming from the run's snapshots, without reading the data.")
	return true, nil
}

// asSplitIn fills in a split.by that sw leaves to the data, where the run shows
// what the data would say. A random split shows nothing, since it may have been
// asked for; but a run of format 1 does not record that, and is trusted.
func asSplitIn(run *shard.Run, sw sweep.Sweep) *sweep.Sweep {
	sw.Datasets = slices.Clone(sw.Datasets)
	for n := range sw.Datasets {
		set := &sw.Datasets[n]
		by := run.Sweep.Dataset(set.Name).Split.By
		if set.Split.By == "" && (by == split.ByTime || by == split.ByRandom && run.Typed == "") {
			set.Split.By = by
		}
	}
	return &sw
}

// resume checks a stored run against the data that was read, and repairs it from that.
func (r starter) resume(ctx context.Context, run *shard.Run, data *prepare.Data) (*shard.Run, error) {
	if err := checkSettings(run, &data.Manifest.Sweep); err != nil {
		return nil, err
	}
	damage := checkSnapshots(ctx, run)
	if damage != nil && !errors.Is(damage, fault.ErrDamaged) {
		return nil, damage
	}
	if changed := changedInputs(run.Manifest, data.Manifest); changed != "" && damage != nil {
		return nil, fault.Inputf("the run %s cannot be resumed: %w, and its data has changed (%s); choose another --run", run.Name, damage, changed)
	} else if changed != "" {
		return run, r.onOtherData(ctx, run, changed)
	}
	run, err := r.repair(ctx, run, data, damage)
	if err != nil {
		return nil, err
	}
	return run, r.settle(ctx, run)
}

// repair makes a run's snapshots again from its data, if they have damage.
func (r starter) repair(ctx context.Context, run *shard.Run, data *prepare.Data, damage error) (*shard.Run, error) {
	if run.Preparation != shard.PreparationVersion {
		return r.prepareAgain(ctx, run, data, damage)
	}
	r.tell(data.Manifest.Notices)
	if damage == nil {
		r.notice("Resuming: the settings and the data are the same as when this run was made.")
		return run, nil
	}
	r.notice(fmt.Sprintf("Making the snapshots again, since %v.", damage))
	if err := data.Build(ctx, run, func(int, *graph.Graph, *graph.Holdout) error { return nil }); err != nil {
		return nil, err
	}
	return run, checkSnapshots(ctx, run)
}

// checkSettings refuses a run with other settings than sw, whose defaults are resolved.
func checkSettings(run *shard.Run, sw *sweep.Sweep) error {
	if differences := run.Sweep.Diff(sw); len(differences) > 0 {
		return fault.Inputf("the run %s has other settings:\n  %s\nChoose another --run; with --reuse %[1]s, it computes only the new cells",
			run.Name, strings.Join(differences, "\n  "))
	}
	return nil
}

// onOtherData refuses a run whose data has changed, unless it is frozen. A frozen
// one keeps its place among the sweep's runs.
func (r starter) onOtherData(ctx context.Context, run *shard.Run, changed string) error {
	if !r.Frozen {
		return fault.Inputf("the run %s was made from other data (%s); choose another --run, or add --frozen to finish it on the data that it began with",
			run.Name, changed)
	}
	return keepSweep(ctx, run)
}

// changedInputs says how two readings of one sweep differ in their files, or is empty.
func changedInputs(was, is *shard.Manifest) string {
	if was.Data() == is.Data() {
		return ""
	}
	var before, now []shard.Input
	for _, dataset := range was.Datasets {
		before = append(before, dataset.Inputs...)
	}
	for _, dataset := range is.Datasets {
		now = append(now, dataset.Inputs...)
	}
	for _, input := range now {
		if !slices.ContainsFunc(before, func(old shard.Input) bool { return old.XXH64 == input.XXH64 }) {
			return input.Path + " differs"
		}
	}
	switch {
	case len(now) < len(before):
		return "a file is gone"
	case was.Preparation != is.Preparation && slices.EqualFunc(before, now, func(a, b shard.Input) bool { return a.XXH64 == b.XXH64 }):
		return "" // versions may digest the same files differently
	}
	return "a file has moved, or was copied"
}
