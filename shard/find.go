package shard

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/support/store"
)

// Resolve turns a reference, as for [Open], into a run's name.
func Resolve(ctx context.Context, runs store.Store, ref string) (string, error) {
	at := strings.LastIndexByte(ref, '@')
	if at < 0 {
		name := strings.TrimSuffix(ref, "/") // as a shell completes it
		if !fs.ValidPath(name) || name == "." {
			return "", fault.Inputf("%q is not a run's name; give the name alone, and its place as --store", ref)
		}
		return name, nil
	}
	sweep, which := ref[:at], ref[at+1:]
	age := slices.Index([]string{"latest", "previous"}, which)
	if age < 0 {
		return "", fault.Inputf("%q names no run; after @ comes latest or previous", ref)
	}
	complete, err := completedOf(ctx, runs, sweep)
	if err != nil {
		return "", err
	}
	if age >= len(complete) {
		return "", fault.Inputf("%w %s: the sweep %q has %d complete in this store; meander status lists the runs",
			ErrNoRun, ref, sweep, len(complete))
	}
	return complete[age].Run, nil
}

// Neighbours returns the complete runs of r's sweep that come just before and
// after it. A name is empty where there is none.
func (r *Run) Neighbours(ctx context.Context) (older, newer string, err error) {
	complete, err := completedOf(ctx, r.Store, r.Sweep.Name)
	for _, other := range complete {
		if other.Created.After(r.Created) {
			newer = other.Run
		} else if other.Run != r.Name {
			return other.Run, newer, err
		}
	}
	return "", newer, err
}

func completedOf(ctx context.Context, runs store.Store, sweep string) ([]Success, error) {
	complete, err := Completed(ctx, runs)
	return slices.DeleteFunc(complete, func(s Success) bool { return s.Sweep != sweep }), err
}

// Completed returns a store's complete runs, the newest first. A run's age is
// counted from its planning, so mending an old one does not make it the latest.
func Completed(ctx context.Context, runs store.Store) ([]Success, error) {
	names, err := runs.Folders(ctx, "")
	if err != nil {
		return nil, err
	}
	all := make([]Success, len(names))
	err = parallel.Ranges(ctx, readers, len(names), 1, func(_, i, _ int) error {
		folder := Run{Store: runs, Name: names[i]}
		err := folder.get(ctx, successFile, &all[i])
		if err == nil {
			all[i].Run = names[i]
		} else if !unreadable(err) && !errors.Is(err, fs.ErrPermission) { // as for lost+found
			return err
		}
		return nil
	})
	all = slices.DeleteFunc(all, func(s Success) bool { return s.Run == "" })
	slices.SortStableFunc(all, func(a, b Success) int { return b.Created.Compare(a.Created) })
	return all, err
}

// Survey returns the status of each run whose sweep's name is wanted, the newest
// first. A run whose manifest cannot be understood goes to skipped instead.
func Survey(ctx context.Context, runs store.Store, wanted func(sweep string) bool, skipped func(error)) ([]*Status, error) {
	names, err := runs.Folders(ctx, "")
	if err != nil {
		return nil, err
	}
	names = slices.DeleteFunc(names, func(name string) bool { return CheckName(name) != nil })
	all, refusals := make([]*Status, len(names)), make([]error, len(names))
	err = parallel.Ranges(ctx, readers, len(names), 1, func(_, i, _ int) error {
		run, err := Open(ctx, runs, names[i])
		if errors.Is(err, fault.ErrInput) || errors.Is(err, fs.ErrPermission) { // as for lost+found
			refusals[i], err = err, nil
		} else if err == nil && wanted(run.Sweep.Name) {
			all[i], err = run.Status(ctx)
		}
		return err
	})
	for _, refusal := range refusals {
		if refusal != nil && !errors.Is(refusal, ErrNoRun) {
			skipped(refusal)
		}
	}
	all = slices.DeleteFunc(all, func(s *Status) bool { return s == nil })
	slices.SortStableFunc(all, func(a, b *Status) int { return b.Created.Compare(a.Created) })
	return all, err
}
