package coordinator

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/meander/meander/coordinator/plan"
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/support/store"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
)

// Request asks for a run of a sweep.
type Request struct {
	Store store.Store
	Sweep *sweep.Sweep
	// Name is the run's name, or empty for one made from the sweep and its data.
	Name string
	// Frozen resumes a run from its snapshots, whatever has become of the data.
	Frozen bool
	Plan   plan.Options
	// Notice tells people something.
	Notice func(string)
}

// Prepare returns the requested run, with its manifest stored and its snapshots
// whole. It makes the run, or finds the one that is there. A run of that name
// with other settings or data is a fault.ErrInput, and is left untouched.
func Prepare(ctx context.Context, r Request) (*shard.Run, error) {
	if r.Name != "" {
		run, err := r.find(ctx, r.Name)
		if err != nil {
			return nil, err
		}
		if run != nil && r.Frozen {
			if err := checkSnapshots(ctx, run); !errors.Is(err, fault.ErrDamaged) {
				r.Notice("Resuming from the run's snapshots, without reading the data.")
				return run, err
			}
		}
	}
	run, err := r.fromData(ctx)
	if err == nil {
		array.Release(interactionsRead(run.Manifest))
	}
	return run, err
}

// CheckMendable refuses a run that cannot be driven from the store alone.
func CheckMendable(ctx context.Context, run *shard.Run) error {
	if err := run.CheckKept(ctx); err != nil {
		return err
	}
	err := checkSnapshots(ctx, run)
	if errors.Is(err, fault.ErrDamaged) {
		err = fmt.Errorf("a snapshot is damaged: %w; only the data can mend it, so use: meander run SWEEP --run %s, "+
			"where SWEEP is your sweep file or a copy of %s", err, run.Name, run.Store.Where(run.Key(plan.SweepFile)))
	}
	return err
}

// find returns the run of that name, or nil. It refuses one with other settings.
func (r Request) find(ctx context.Context, name string) (*shard.Run, error) {
	if err := shard.CheckName(name); err != nil {
		return nil, err
	}
	run, err := shard.Open(ctx, r.Store, name)
	if errors.Is(err, shard.ErrNoRun) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if differences := run.Sweep.Diff(r.Sweep); len(differences) > 0 {
		return nil, fault.Inputf("the run %s has other settings:\n  %s\nChoose another --run; with --reuse %[1]s, it computes only the new cells",
			name, strings.Join(differences, "\n  "))
	}
	return run, nil
}

func (r Request) fromData(ctx context.Context) (*shard.Run, error) {
	p, err := plan.Make(ctx, r.Sweep, r.Plan)
	if err != nil {
		return nil, err
	}
	for _, text := range p.Notices {
		r.Notice(text)
	}
	if r.Name == "" {
		r.Name = p.DefaultName()
	}
	run, err := r.find(ctx, r.Name)
	if err == nil && run == nil {
		if run, err = r.create(ctx, p); !errors.Is(err, fs.ErrExist) {
			return run, err
		}
		run, err = r.find(ctx, r.Name) // another coordinator was first, and its plan holds
	}
	if err != nil {
		return nil, err
	}
	if run == nil {
		return nil, shard.ErrDeleted
	}
	return run, r.resume(ctx, run, p)
}

func (r Request) create(ctx context.Context, p *plan.Plan) (*shard.Run, error) {
	run := &shard.Run{Store: r.Store, Name: r.Name, Manifest: p.Manifest}
	run.Cluster = r.Plan.Cluster
	if err := p.Store(ctx, run); err != nil {
		return nil, err
	}
	if err := run.Create(ctx); err != nil {
		return nil, err
	}
	r.noteSameData(ctx, run)
	if p.Reused > 0 {
		r.Notice(fmt.Sprintf("Reusing %d of the %d cells from %s.", p.Reused, len(run.Cells), r.Plan.Reuse.Name))
	}
	return run, p.CopyReused(ctx, run)
}

// resume holds a stored run to the data that p has read, and mends its snapshots from that.
func (r Request) resume(ctx context.Context, run *shard.Run, p *plan.Plan) error {
	damage := checkSnapshots(ctx, run)
	if damage != nil && !errors.Is(damage, fault.ErrDamaged) {
		return damage
	}
	switch changed := changedInputs(run.Manifest, p.Manifest); {
	case changed != "" && damage != nil:
		return fault.Inputf("the run %s cannot go on: %w, and its data has changed (%s); choose another --run", run.Name, damage, changed)
	case changed != "" && !r.Frozen:
		return fault.Inputf("the run %s was made from other data (%s); choose another --run, or add --frozen to go on with its snapshots",
			run.Name, changed)
	case changed != "":
		return nil
	case damage == nil:
		r.Notice("Resuming: the settings and the data are the same as when this run was made.")
		return nil
	}
	r.Notice(fmt.Sprintf("Making the snapshots again, since %v.", damage))
	if err := p.Store(ctx, run); err != nil {
		return err
	}
	return checkSnapshots(ctx, run)
}

// changedInputs names the files that differ between two plans of one sweep, or is empty.
func changedInputs(was, is *shard.Manifest) string {
	if was.Data() == is.Data() {
		return ""
	}
	var before []shard.Input
	for _, dataset := range was.Datasets {
		before = append(before, dataset.Inputs...)
	}
	for _, dataset := range is.Datasets {
		for _, input := range dataset.Inputs {
			if !slices.ContainsFunc(before, func(old shard.Input) bool { return old.XXH64 == input.XXH64 }) {
				return input.Path + " differs"
			}
		}
	}
	return "a file is gone"
}

// noteSameData says so if a new run has the data of its sweep's latest, as when a
// nightly feed has stopped.
func (r Request) noteSameData(ctx context.Context, run *shard.Run) {
	complete, _ := shard.Completed(ctx, r.Store) // a notice is not worth a failure
	at := slices.IndexFunc(complete, func(s shard.Success) bool { return s.Sweep == run.Sweep.Name })
	if at >= 0 && complete[at].Data == run.Data() {
		r.Notice(fmt.Sprintf("The data is the same as that of the last run, %s.", complete[at].Run))
	}
}

func interactionsRead(m *shard.Manifest) (n int) {
	for _, dataset := range m.Datasets {
		if len(dataset.Steps) > 0 {
			n += dataset.Steps[0].Interactions
		}
	}
	return n
}
