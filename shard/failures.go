package shard

import (
	"context"
	"fmt"
	"slices"

	"github.com/meander/meander/internal/base/parallel"
)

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

// Missing returns the ids of the shards that are neither done nor failed.
func (s *Status) Missing() (ids []string) {
	for _, task := range s.listing.run.Tasks() {
		if !task.IsFit() && !s.listing.Done(task) && !s.listing.Failed(task) {
			ids = append(ids, task.ID)
		}
	}
	return ids
}

func (s *Status) describe(task Task, tasks []Task) FailedTask {
	run := s.listing.run
	undone := []Task{task}
	var stage int
	if task.IsFit() {
		stage = run.Fits[task.Fit].Stage
		undone = nil
		blocked := map[string]bool{task.ID: true}
		for _, other := range tasks {
			if s.listing.Done(other) || !slices.ContainsFunc(other.Needs, func(id string) bool { return blocked[id] }) {
				continue
			}
			blocked[other.ID] = true
			if !other.IsFit() {
				undone = append(undone, other)
			}
		}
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
