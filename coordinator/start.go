package coordinator

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/meander/meander/coordinator/plan"
	"github.com/meander/meander/coordinator/prepare"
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

// Start returns the requested run, with its manifest stored and its snapshots
// whole. It makes the run, or finds the one that is there. A run of that name
// with other settings or data is a fault.ErrInput, and is left untouched.
func Start(ctx context.Context, r Request) (*shard.Run, error) {
	if r.Name != "" {
		run, err := r.find(ctx)
		if err != nil {
			return nil, err
		}
		if run != nil && r.Frozen {
			if resumed, err := r.resumeFrozen(ctx, run); resumed || err != nil {
				return run, err
			}
		}
	}
	data, err := prepare.Read(ctx, r.Sweep, r.Plan.Threads)
	if err != nil {
		return nil, err
	}
	run, err := r.fromData(ctx, data)
	if err != nil {
		return nil, err
	}
	return run, keepSweep(ctx, run)
}

// Summarise prepares and plans a sweep as Start does, and writes nothing.
func Summarise(ctx context.Context, sw *sweep.Sweep, options plan.Options) (*plan.Summary, error) {
	data, err := prepare.Read(ctx, sw, options.Threads)
	if err != nil {
		return nil, err
	}
	p, err := prepareAndPlan(ctx, data, nil, options)
	if err != nil {
		return nil, err
	}
	return p.Summary(data), nil
}

// prepareAndPlan builds the data's stages, stores them in to unless that is nil, and plans on each.
func prepareAndPlan(ctx context.Context, data *prepare.Data, to *shard.Run, options plan.Options) (*plan.Plan, error) {
	p, err := plan.New(ctx, data.Manifest, options)
	if err != nil {
		return nil, err
	}
	if err := data.Build(ctx, to, p.Add); err != nil {
		return nil, err
	}
	return p, p.Finish()
}

// find returns the run of the requested name, or nil.
func (r Request) find(ctx context.Context) (*shard.Run, error) {
	if err := shard.CheckName(r.Name); err != nil {
		return nil, err
	}
	run, err := shard.Open(ctx, r.Store, r.Name)
	if errors.Is(err, shard.ErrNoRun) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return run, run.CheckNotNewer()
}

func (r Request) fromData(ctx context.Context, data *prepare.Data) (*shard.Run, error) {
	if r.Name == "" {
		r.Name = data.DefaultName()
	}
	stored, err := r.find(ctx)
	if err != nil {
		return nil, err
	} else if stored != nil {
		return r.resume(ctx, stored, data)
	}
	run := &shard.Run{Store: r.Store, Name: r.Name, Manifest: data.Manifest}
	err = r.create(ctx, run, data, run.Create)
	if !errors.Is(err, fs.ErrExist) {
		return run, err
	}
	// Another coordinator was first, and its plan holds.
	if stored, err = r.find(ctx); err != nil {
		return nil, err
	} else if stored == nil {
		return nil, shard.ErrDeleted
	}
	if err := checkSettings(stored, &run.Sweep); err != nil {
		return nil, err
	}
	return stored, r.checkData(stored, run.Manifest)
}

// create prepares and plans a run, whose manifest commit then stores.
func (r Request) create(ctx context.Context, run *shard.Run, data *prepare.Data, commit func(context.Context) error) error {
	p, err := prepareAndPlan(ctx, data, run, r.Plan)
	if err == nil {
		r.tell(run.Notices, p.Notices)
		err = commit(ctx)
	}
	if err != nil {
		dropUnused(ctx, run)
		return err
	}
	r.noteSameData(ctx, run)
	if p.Reused > 0 {
		r.Notice(fmt.Sprintf("Reusing %d of the %d cells from %s.", p.Reused, len(run.Cells), r.Plan.Reuse.Name))
	}
	return p.CopyReused(ctx, run)
}

func (r Request) tell(notices ...[]string) {
	for _, text := range slices.Concat(notices...) {
		r.Notice(text)
	}
}

// dropUnused deletes the snapshots of a run that was not created, but for those
// of another coordinator's run in the same place.
func dropUnused(ctx context.Context, run *shard.Run) {
	unused := snapshotKeys(run)
	if stored, err := shard.Open(ctx, run.Store, run.Name); err == nil {
		unused = without(unused, snapshotKeys(stored))
	} else if !errors.Is(err, shard.ErrNoRun) {
		return
	}
	_ = run.Store.Delete(ctx, unused...) // the error that led here matters more
}

func snapshotKeys(run *shard.Run) (keys []string) {
	run.EachFile(func(file *shard.File) {
		if file.Key != "" {
			keys = append(keys, run.FileKey(*file))
		}
	})
	return keys
}

func without(keys, kept []string) []string {
	return slices.DeleteFunc(keys, func(key string) bool { return slices.Contains(kept, key) })
}

// keepSweep gives a run its sweep.yaml, unless it has one.
func keepSweep(ctx context.Context, run *shard.Run) error {
	key := run.Key(shard.SweepFile)
	if there, err := run.Has(ctx, key); there || err != nil {
		return err
	}
	return run.Store.Put(ctx, key, func(to io.Writer) error {
		_, err := to.Write(run.Sweep.YAML())
		return err
	})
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
