package shard

import (
	"context"
	"slices"
)

// Listing is the files of a run at one moment, with their sizes, by key. It
// says what is there, not whether it is whole.
type Listing struct {
	run   *Run
	sizes map[string]int64
}

// List lists the run's whole folder.
func (r *Run) List(ctx context.Context) (Listing, error) { return r.list(ctx, "") }

// ListOutcomes lists only what Done and Failed need.
func (r *Run) ListOutcomes(ctx context.Context) (Listing, error) {
	return r.list(ctx, failuresFolder, modelsFolder, shardsFolder)
}

func (r *Run) list(ctx context.Context, folders ...string) (Listing, error) {
	listing := Listing{r, map[string]int64{}}
	for _, folder := range folders {
		entries, err := r.Store.List(ctx, r.Key(folder))
		if err != nil {
			return Listing{}, err
		}
		for _, entry := range entries {
			listing.sizes[entry.Key] = entry.Size
		}
	}
	return listing, nil
}

// Has reports whether a key was listed.
func (l Listing) Has(key string) bool {
	_, listed := l.sizes[key]
	return listed
}

// Done reports whether a task's file is there.
func (l Listing) Done(task Task) bool { return l.Has(task.Key) }

// Failed reports whether a task has failed, or needs a fit that has.
func (l Listing) Failed(task Task) bool {
	return !l.Done(task) && (l.hasFailure(task.ID) || slices.ContainsFunc(task.Needs, l.fitFailed))
}

func (l Listing) hasFailure(id string) bool { return l.Has(l.run.Key(failureFile(id))) }

func (l Listing) fitFailed(id string) bool { return l.hasFailure(id) && !l.Has(l.run.FitKey(id)) }

// Counts sorts tasks by their state.
type Counts struct {
	Total   int `json:"total"`
	Done    int `json:"done"`
	Failed  int `json:"failed"`
	Pending int `json:"pending"`
}

// Count counts the run's shards and fits.
func (l Listing) Count() (shards, fits Counts) {
	for _, task := range l.run.Tasks() {
		counts := &shards
		if task.IsFit() {
			counts = &fits
		}
		counts.Total++
		switch {
		case l.Done(task):
			counts.Done++
		case l.Failed(task):
			counts.Failed++
		default:
			counts.Pending++
		}
	}
	return shards, fits
}
