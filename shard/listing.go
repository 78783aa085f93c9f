package shard

import (
	"context"
	"slices"
)

// Listing is the files of a run at one moment, with their sizes, by key. It
// says what is there, not whether it is whole.
type Listing struct {
	run        *Run
	sizes      map[string]int64
	failedFits map[string]bool
	// ruledOut has the fits that cannot be computed, and those that need them.
	ruledOut map[string]bool
}

// List lists the run's whole folder, and the fits that it shares.
func (r *Run) List(ctx context.Context) (Listing, error) {
	if r.Child {
		return r.list(ctx, r.Key(), r.sharedKey(modelsFolder))
	}
	return r.list(ctx, r.Key())
}

// ListOutcomes lists only what Done and Failed need.
func (r *Run) ListOutcomes(ctx context.Context) (Listing, error) {
	return r.list(ctx, r.Key(failuresFolder), r.Key(uncomputableFolder), r.sharedKey(modelsFolder), r.Key(shardsFolder))
}

func (r *Run) list(ctx context.Context, folders ...string) (Listing, error) {
	l := Listing{r, map[string]int64{}, map[string]bool{}, map[string]bool{}}
	for _, folder := range folders {
		entries, err := r.Store.List(ctx, folder)
		if err != nil {
			return Listing{}, err
		}
		for _, entry := range entries {
			l.sizes[entry.Key] = entry.Size
		}
	}
	for _, fit := range r.Fits {
		task := Task{ID: fit.ID, Key: r.FitKey(fit.ID), Needs: r.fitIDs(fit.Needs)}
		l.ruledOut[fit.ID] = l.Has(r.UncomputableKey(fit.ID)) || l.RuledOut(task)
		l.failedFits[fit.ID] = l.Failed(task)
	}
	return l, nil
}

// Has reports whether a key was listed.
func (l Listing) Has(key string) bool {
	_, listed := l.sizes[key]
	return listed
}

// Done reports whether a task has its outcome: its file is there, or it is ruled out.
func (l Listing) Done(task Task) bool { return l.Has(task.Key) || l.RuledOut(task) }

// RuledOut reports whether a task is, or needs, a fit that cannot be computed.
func (l Listing) RuledOut(task Task) bool {
	return l.ruledOut[task.ID] || slices.ContainsFunc(task.Needs, func(id string) bool { return l.ruledOut[id] })
}

// Failed reports whether a task has failed, or needs a fit that has.
func (l Listing) Failed(task Task) bool {
	return !l.Done(task) && (l.hasFailure(task.ID) || slices.ContainsFunc(task.Needs, l.fitFailed))
}

func (l Listing) hasFailure(id string) bool { return l.Has(l.run.Key(failureFile(id))) }

func (l Listing) fitFailed(id string) bool { return l.failedFits[id] }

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
	if shards.Total > 0 && shards.Done == shards.Total { // no fit is needed any more, and some are not kept
		fits = Counts{Total: fits.Total, Done: fits.Total}
	}
	return shards, fits
}
