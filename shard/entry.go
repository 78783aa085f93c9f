package shard

import (
	"context"
	"errors"
	"io/fs"
	"strings"
	"time"
)

// Entry is what the small records in a run's folder say of it.
type Entry struct {
	Name string
	turns
	// Success is nil unless the run is complete.
	Success *Success
	// Damaged says that the run has been complete, and is no longer.
	Damaged bool
	// Verdict is nil unless the run has been gated or accepted.
	Verdict *Verdict

	created time.Time
}

// IsCopy reports whether someone has copied or moved the run to its present name.
func (e Entry) IsCopy() bool { return e.Run != e.Name }

// WasComplete reports whether the run is complete, or has been.
func (e Entry) WasComplete() bool { return e.Success != nil || e.Damaged }

// CanBeBaseline reports whether later runs may be compared with this one.
func (e Entry) CanBeBaseline() bool { return e.Success != nil && !e.Verdict.Blocks() }

func readEntry(ctx context.Context, folder *Run) (e Entry, err error) {
	e = Entry{Name: folder.Name, Success: new(Success)}
	if err := folder.get(ctx, successFile, e.Success); unreadable(err) {
		e.Success = nil
	} else if err != nil {
		return e, err
	}
	if err = folder.get(ctx, turnsFile, &e.turns); unreadable(err) {
		err = e.withoutTurns(ctx, folder)
	}
	if err != nil {
		return e, err
	}
	if e.Success == nil {
		e.Damaged = e.Damaged || e.Finished > 0
	} else if !inFuture(e.Success.Created) { // a time in the future says nothing, so it counts as the oldest
		e.created = e.Success.Created
	}
	e.Verdict, err = folder.Verdict(ctx)
	return e, err
}

// withoutTurns fills in an entry from what a run of the first release has.
func (e *Entry) withoutTurns(ctx context.Context, folder *Run) error {
	e.turns = turns{Run: e.Name}
	if e.Success != nil {
		e.Sweep = e.Success.Sweep
	} else {
		run, err := Open(ctx, folder.Store, e.Name)
		if err != nil {
			return err
		}
		if e.Sweep = run.Sweep.Name; !inFuture(run.Created) {
			e.created = run.Created
		}
		e.Damaged = run.Timings(ctx) != Timings{} // they are stored once scoring is over
	}
	// The report's title is the only place where such a run has its name.
	text, err := folder.Store.Get(ctx, folder.Key(reportFolder, "report.md"))
	if title, _, _ := strings.Cut(string(text), "\n"); strings.HasPrefix(title, "# ") {
		e.Run = strings.TrimSuffix(strings.ReplaceAll(title[len("# "):], `\`, ""), " (partial)")
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
