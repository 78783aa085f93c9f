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
	"github.com/meander/meander/coordinator/search"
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
	// Reuse, unless nil, is a run whose rows stand in for the cells that it has.
	Reuse *shard.Run
}

// starter makes or finds the run of one request.
type starter struct {
	Request
	options plan.Options
	notice  func(string)
	history shard.History // of the sweep, before its data is read
}

// Start returns the requested run, with its manifest stored and its snapshots
// whole. It makes the run, or finds the one that is there. A run of that name
// with other settings or data is a fault.ErrInput, and is left untouched.
// notice shows a message to the user.
func Start(ctx context.Context, request Request, options plan.Options, notice func(string)) (_ *shard.Run, err error) {
	options.Reuse = request.Reuse
	r := starter{Request: request, options: options, notice: notice}
	if r.history, err = shard.ReadHistory(ctx, r.Store, r.Sweep.Name); err != nil {
		return nil, err
	}
	if err := r.checkSweepName(); err != nil {
		return nil, err
	}
	if r.Name != "" {
		run, err := r.find(ctx)
		if err != nil {
			return nil, err
		}
		if run != nil && r.Frozen {
			if resumed, err := r.resumeFrozen(ctx, run); err != nil {
				return nil, err
			} else if resumed && run.Format > 1 && !r.history.HasRead(run) { // its first try ended just after run.json
				return run, r.settle(ctx, run)
			} else if resumed {
				return run, nil
			}
		}
	}
	data, err := prepare.Read(ctx, r.Sweep, r.options.Threads)
	if err != nil {
		return nil, err
	}
	return r.fromData(ctx, data)
}

// settle makes a run whose data has just been read the newest of its sweep.
func (r starter) settle(ctx context.Context, run *shard.Run) error {
	if err := run.NoteRead(ctx, r.history, r.Sweep.NamedAfter); err != nil {
		return err
	}
	return keepSweep(ctx, run)
}

// Summarise prepares and plans a sweep as Start does, and writes nothing.
func Summarise(ctx context.Context, request Request, options plan.Options) (*plan.Summary, error) {
	options.Reuse = request.Reuse
	data, err := prepare.Read(ctx, request.Sweep, options.Threads)
	if err != nil {
		return nil, err
	}
	var searches []search.Estimate
	p, err := prepareAndPlan(ctx, data, nil, options, func(s *search.Search) { searches = append(searches, s.Estimate()) })
	if err != nil {
		return nil, err
	}
	summary := p.Summary(data)
	summary.AddSearches(searches, request.Sweep.Evaluate.Select.K)
	return summary, nil
}

// prepareAndPlan builds the data's stages, stores them in to unless that is nil, and plans on each.
// A search has nothing to plan yet, and is shown to preview instead.
func prepareAndPlan(ctx context.Context, data *prepare.Data, to *shard.Run, options plan.Options, preview func(*search.Search)) (*plan.Plan, error) {
	p, err := plan.New(ctx, data.Manifest, options)
	if err != nil {
		return nil, err
	}
	visit := p.Add
	if data.Manifest.Searching() {
		visit = previewSearch(data.Manifest, preview)
	}
	if err := data.Build(ctx, to, visit); err != nil {
		return nil, err
	}
	return p, p.Finish()
}

// find returns the run of the requested name, or nil.
func (r starter) find(ctx context.Context) (*shard.Run, error) {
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

// fromData makes the run of the data that was read, or resumes the one that is there.
func (r starter) fromData(ctx context.Context, data *prepare.Data) (*shard.Run, error) {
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
	if err := run.CheckVacant(ctx); err != nil {
		return nil, err
	}
	if err := r.create(ctx, run, data, run.Create); err == nil {
		return run, r.settle(ctx, run)
	} else if !errors.Is(err, fs.ErrExist) {
		return nil, err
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
	if changed := changedInputs(stored.Manifest, run.Manifest); changed != "" {
		return stored, r.onOtherData(ctx, stored, changed)
	}
	return stored, r.settle(ctx, stored)
}

// create prepares and plans a run, whose manifest commit then stores.
func (r starter) create(ctx context.Context, run *shard.Run, data *prepare.Data, commit func(context.Context) error) error {
	p, err := prepareAndPlan(ctx, data, run, r.options, func(*search.Search) {})
	if err == nil {
		r.tell(run.Notices, p.Notices)
		err = commit(ctx)
	}
	if err != nil {
		dropUnused(ctx, run)
		return err
	}
	r.noteSameData(run)
	if p.Reused > 0 {
		r.notice(fmt.Sprintf("Reusing %d of the %d cells from %s.", p.Reused, len(run.Cells), r.Reuse.Name))
	}
	return p.CopyReused(ctx, run)
}

func (r starter) tell(notices ...[]string) {
	for _, text := range slices.Concat(notices...) {
		r.notice(text)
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
