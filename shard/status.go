package shard

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/meander/meander/internal/fault"
	"github.com/meander/meander/internal/parallel"
	"github.com/meander/meander/internal/store"
)

// Status is a run as a listing of its folder shows it. No shard is read for it.
type Status struct {
	Run     string    `json:"run"`
	Sweep   string    `json:"sweep"`
	State   State     `json:"state"`
	Created time.Time `json:"created_at"`
	// Finished is nil unless the run is complete.
	Finished *time.Time `json:"finished_at"`
	Pruned   bool       `json:"pruned"`
	Cells    int        `json:"cells"`
	Shards   Counts     `json:"shards"`
	Fits     Counts     `json:"fits"`
	Bytes    int64      `json:"bytes"`
	// Folders gives the bytes in each of the run's folders.
	Folders   map[string]int64 `json:"bytes_by_folder"`
	Heartbeat *Heartbeat       `json:"heartbeat"`

	listing Listing
}

// Status lists the run.
func (r *Run) Status(ctx context.Context) (*Status, error) {
	// The heartbeat is deleted after _SUCCESS is written, and that after the last
	// shard. Reading in the opposite order never takes a finishing run for a broken one.
	s := &Status{Run: r.Name, Sweep: r.Sweep.Name, Created: r.Created, Cells: len(r.Cells), Heartbeat: new(Heartbeat)}
	if err := r.get(ctx, heartbeatFile, s.Heartbeat); unreadable(err) {
		s.Heartbeat = nil
	} else if err != nil {
		return nil, err
	}
	var success Success
	err := r.get(ctx, successFile, &success)
	if err != nil && !unreadable(err) {
		return nil, err
	}
	succeeded := err == nil
	if s.listing, err = r.List(ctx); err != nil {
		return nil, err
	}
	s.measure()
	s.Shards, s.Fits = s.listing.Count()
	if s.Pruned = success.Pruned; s.Pruned {
		s.Shards = Counts{Total: s.Shards.Total, Done: s.Shards.Total}
		s.Fits = Counts{Total: s.Fits.Total, Done: s.Fits.Total}
	}
	if s.State = s.state(succeeded); s.State == Complete {
		s.Finished = &success.Finished
	}
	return s, nil
}

func (s *Status) measure() {
	s.Folders = map[string]int64{}
	for key, size := range s.listing.sizes {
		s.Bytes += size
		if folder, _, nested := strings.Cut(strings.TrimPrefix(key, s.Run+"/"), "/"); nested {
			s.Folders[folder] += size
		}
	}
}

func (s *Status) state(succeeded bool) State {
	switch beat := s.Heartbeat; {
	case succeeded && s.Shards.Done == s.Shards.Total:
		return Complete
	case s.listing.Has(path.Join(s.Run, cancelFile)):
		return Cancelled
	case beat != nil && beat.alive():
		return Running
	case beat != nil && beat.State != Running:
		return beat.State
	case succeeded || s.Shards.Failed > 0:
		return Failed
	}
	return Stalled
}

// FailedTask is a failure, with what it leaves undone.
type FailedTask struct {
	Failure
	Dataset string `json:"dataset"`
	Fold    int    `json:"fold"`
	Split   string `json:"split"`
	// Users is how many a shard has; a fit has none.
	Users int `json:"users"`
	// Shards are the shard itself, or those that need the fit.
	Shards []string `json:"shards"`
	Cells  []string `json:"cells"`
}

// Failures reads the records of the tasks that have failed, in the plan's order.
func (s *Status) Failures(ctx context.Context) ([]FailedTask, error) {
	run, tasks := s.listing.run, s.listing.run.Tasks()
	failed := slices.DeleteFunc(slices.Clone(tasks), func(task Task) bool {
		return s.listing.Done(task) || !s.listing.hasFailure(task.ID)
	})
	failures := make([]FailedTask, len(failed))
	err := parallel.Ranges(ctx, readers, len(failed), 1, func(_, i, _ int) error {
		failures[i] = s.describe(failed[i], tasks)
		err := run.get(ctx, failureFile(failed[i].ID), &failures[i].Failure)
		if unreadable(err) {
			failures[i].Failure, err = Failure{ID: failed[i].ID, Cause: fmt.Sprint("unknown: ", err)}, nil
		}
		return err
	})
	return failures, err
}

func (s *Status) describe(task Task, tasks []Task) FailedTask {
	run := s.listing.run
	undone := []Task{task}
	var stage int
	if task.IsFit() {
		stage = run.Fits[task.Fit].Stage
		undone = slices.DeleteFunc(slices.Clone(tasks), func(other Task) bool {
			return !slices.Contains(other.Needs, task.ID) || s.listing.Done(other)
		})
	} else {
		stage = run.Passes[task.Shard.Pass].Stage
	}
	at := run.Stages[stage]
	failure := FailedTask{
		Dataset: run.Datasets[at.Dataset].Name, Fold: at.Fold, Split: at.Split, Users: task.Shard.To - task.Shard.From,
	}
	for i, other := range undone {
		failure.Shards = append(failure.Shards, other.ID)
		if i == 0 || other.Shard.Pass != undone[i-1].Shard.Pass {
			for _, cell := range run.Passes[other.Shard.Pass].Cells {
				failure.Cells = append(failure.Cells, run.Cells[cell].ID)
			}
		}
	}
	return failure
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
