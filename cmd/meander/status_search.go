package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/meander/meander/job"
	"github.com/meander/meander/shard"
)

// searchView is how far a search has got.
type searchView struct {
	// Over says that only the finalists are left. Until then, the run's counts are those of its round in progress.
	Over   bool `json:"over"`
	Rounds int  `json:"rounds_done"`
	Trials int  `json:"trials_done"`

	text string
}

// addSearch adds a search's progress to the view, and returns the status of the tasks that are to do now.
func (v *runView) addSearch(ctx context.Context, run *shard.Run) (*shard.Status, error) {
	busy, done, err := run.Busy(ctx)
	if err != nil {
		return nil, err
	}
	s := &searchView{Over: !run.Searching(), Rounds: len(done), text: fmt.Sprintf("in round %d", len(done)+1)}
	for _, round := range done {
		s.Trials += len(round.Trials)
	}
	v.Search = s
	if s.Over {
		s.text = fmt.Sprintf("%d trials in %d rounds", s.Trials, s.Rounds)
	} else if len(done) > 0 {
		last := done[len(done)-1].Dataset
		s.text += "; " + job.DescribeRounds(run.Manifest, slices.DeleteFunc(done, func(r shard.Round) bool { return r.Dataset != last }))
	}
	if busy == run {
		return v.Status, nil
	}
	status, err := busy.Status(ctx)
	if err == nil {
		v.Cells, v.Shards, v.Fits = status.Cells, status.Shards, status.Fits
	}
	return status, err
}
