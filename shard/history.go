package shard

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/support/store"
)

// History is a sweep's runs, the newest first: in the order in which the run
// command last read their data. Runs of the first release, which kept no turns,
// come last, by their clocks.
type History []Entry

// ReadHistory returns the history of one sweep.
func ReadHistory(ctx context.Context, runs store.Store, sweep string) (History, error) {
	all, err := ReadHistories(ctx, runs)
	return all[sweep], err
}

// ReadHistories returns the history of every sweep in a store, by its name. A
// copy is left out while its original is there.
func ReadHistories(ctx context.Context, runs store.Store) (map[string]History, error) {
	names, err := runFolders(ctx, runs)
	if err != nil {
		return nil, err
	}
	entries := make(History, len(names))
	err = parallel.Ranges(ctx, readers, len(names), 1, func(_, i, _ int) error {
		entry, err := readEntry(ctx, &Run{Store: runs, Name: names[i]})
		if err == nil {
			entries[i] = entry
		} else if !errors.Is(err, fault.ErrInput) && !errors.Is(err, fs.ErrPermission) { // no run, as for lost+found
			return err
		}
		return nil
	})
	slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Or(b.Read-a.Read, b.created.Compare(a.created)) })
	all := map[string]History{}
	for _, entry := range entries {
		if entry.Name != "" && (!entry.IsCopy() || entries.find(entry.Run).Sweep != entry.Sweep) {
			all[entry.Sweep] = append(all[entry.Sweep], entry)
		}
	}
	return all, err
}

// find returns the zero Entry for a name that the history lacks.
func (h History) find(name string) Entry {
	if at := h.index(name); at >= 0 {
		return h[at]
	}
	return Entry{}
}

func (h History) index(name string) int {
	return slices.IndexFunc(h, func(e Entry) bool { return e.Name == name })
}

// Before returns the runs that are older than one. For a copy, it counts from the original.
func (h History) Before(run *Run) History {
	return h[h.place(run)+1:]
}

// After returns the runs that are newer than one.
func (h History) After(run *Run) History { return h[:max(0, h.place(run))] }

func (h History) place(run *Run) int {
	if at := h.index(run.Name); at >= 0 {
		return at
	}
	return slices.IndexFunc(h, func(e Entry) bool { return e.Success != nil && e.Success.Created.Equal(run.Created) })
}

// ByFinish returns the runs that have been complete, starting with the one that
// the run command last finished or found complete.
func (h History) ByFinish() History {
	turn := func(e Entry) int {
		if e.Success != nil && e.Finished == 0 { // its coordinator was stopped just before noting it
			return e.Read
		}
		return e.Finished
	}
	finished := slices.DeleteFunc(slices.Clone(h), func(e Entry) bool { return e.Success == nil && e.Finished == 0 })
	slices.SortStableFunc(finished, func(a, b Entry) int { return turn(b) - turn(a) })
	return finished
}

// Latest returns the name of the first of ByFinish, or "".
func (h History) Latest() string {
	if finished := h.ByFinish(); len(finished) > 0 {
		return finished[0].Name
	}
	return ""
}

// Baseline returns the name of the newest complete run that has not failed its gate, or "".
func (h History) Baseline() string {
	if at := slices.IndexFunc(h, Entry.CanBeBaseline); at >= 0 {
		return h[at].Name
	}
	return ""
}

// Previous returns the name of the latest run's baseline, or "".
func (h History) Previous() string { return h[h.index(h.Latest())+1:].Baseline() }

// LastSuccess returns when the latest complete run finished, or the zero time. It passes over times in the future.
func (h History) LastSuccess() time.Time {
	for _, run := range h.ByFinish() {
		if run.Success != nil && !inFuture(run.Success.Finished) {
			return run.Success.Finished
		}
	}
	return time.Time{}
}

// inFuture allows for clocks that differ a little.
func inFuture(t time.Time) bool { return time.Until(t) > 10*time.Minute }
