// Package shard defines the unit of work, and the run folder that it lives in.
//
// A task is a shard or a fit. Its state is in the store, and nowhere else:
//
//	                     ┌─ interrupted: the try is struck out ─┐
//	                     ▼                                      │
//	planned ───────▶ pending ── a try is marked in tries/ ─▶ being tried ──▶ done
//	                   ▲  ▲                                     │
//	                   │  └── an error, or its worker is lost ──┤
//	                   │                                        │ on the last try
//	                   └───── run or rerun ───── failed ◀───────┘
//
// Done means that the task's file is there, and that overrides a failure. Failed
// means that there is a record in failures/, for the task or for a fit that it
// needs. A file that proves damaged is deleted, which makes its task pending.
// A fit that cannot be computed counts as done, and so do the tasks that need it: see [ErrUncomputable].
package shard

import "fmt"

// Shard is a pass over a range of users.
type Shard struct {
	ID   string
	Pass int
	// From and To are positions in the stage's Holdout.Users.
	From, To int
}

// Shards returns the shards of one pass, in user order.
func (m *Manifest) Shards(pass int) []Shard {
	cuts := m.Passes[pass].Cuts
	shards := make([]Shard, len(cuts)-1)
	for n := range shards {
		shards[n] = Shard{fmt.Sprintf("p%03d-s%04d", pass, n), pass, cuts[n], cuts[n+1]}
	}
	return shards
}

// Task is a piece of work for the queue: a fit, or else a shard.
type Task struct {
	ID  string
	Key string // of its file in the store
	// Fit is the fit's place in Manifest.Fits, or -1.
	Fit   int
	Shard Shard
	// Needs are the ids of the fits that must be done first.
	Needs []string
}

// IsFit reports whether the task is a fit.
func (t Task) IsFit() bool { return t.Fit >= 0 }

// fitIDs returns the ids of those of some fits that are tasks.
func (m *Manifest) fitIDs(fits []int) (ids []string) {
	for _, i := range fits {
		if m.Fits[i].File == nil {
			ids = append(ids, m.Fits[i].ID)
		}
	}
	return ids
}

// Tasks returns the run's fits, and then its shards. Each comes after those that it needs.
func (r *Run) Tasks() []Task {
	var tasks []Task
	for i, fit := range r.Fits {
		if fit.File == nil {
			tasks = append(tasks, Task{ID: fit.ID, Key: r.FitKey(fit.ID), Fit: i, Needs: r.fitIDs(fit.Needs)})
		}
	}
	for p, pass := range r.Passes {
		needs := r.fitIDs(pass.Fits)
		for _, s := range r.Shards(p) {
			tasks = append(tasks, Task{ID: s.ID, Key: r.ShardKey(s.ID), Fit: -1, Shard: s, Needs: needs})
		}
	}
	return tasks
}
