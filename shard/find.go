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
	sweep, which, ok := strings.CutLast(ref, "@")
	if !ok {
		name := strings.TrimSuffix(ref, "/") // as a shell completes it
		if !fs.ValidPath(name) || name == "." {
			return "", fault.Inputf("%q is not a run's name; give the name alone, and its place as --store", ref)
		}
		return name, nil
	}
	choose := map[string]func(History) string{"latest": History.Latest, "previous": History.Previous}[which]
	if choose == nil {
		return "", fault.Inputf("%q names no run; after @ comes latest or previous", ref)
	}
	history, err := ReadHistory(ctx, runs, sweep)
	if err != nil {
		return "", err
	}
	name := choose(history)
	if name == "" && history.Latest() != "" {
		return "", fault.Inputf("%w %s: every run before %s is unfinished, damaged or has failed its gate, if there is any", ErrNoRun, ref, history.Latest())
	} else if name == "" {
		return "", fault.Inputf("%w %s: the sweep %q has no complete run in this store; meander status lists the runs", ErrNoRun, ref, sweep)
	}
	return name, nil
}

// runFolders returns the folders of a store that have a name fit for a run.
func runFolders(ctx context.Context, runs store.Store) ([]string, error) {
	names, err := runs.Folders(ctx, "")
	return slices.DeleteFunc(names, func(name string) bool { return CheckName(name) != nil || !fs.ValidPath(name) }), err
}

// Survey returns the status of each run whose sweep's name is wanted, the newest
// first. A run whose manifest cannot be understood goes to skipped instead.
func Survey(ctx context.Context, runs store.Store, wanted func(sweep string) bool, skipped func(error)) ([]*Status, error) {
	names, err := runFolders(ctx, runs)
	if err != nil {
		return nil, err
	}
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
