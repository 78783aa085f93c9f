package shard

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/param"
)

// The values of Round.Purpose, in the order in which they come.
const (
	// Tuning tries new settings.
	Tuning = "tune"
	// Promoting tries the closest rivals again, on other users.
	Promoting = "promote"
	// Weighing scores the shortlists on which a blend is fitted. It measures nothing.
	Weighing = "weigh"
	// Blending tries the blend, on users whom it was not fitted on.
	Blending = "blend"
)

// Round is a step of a search: some settings, tried on a sample of one data
// set's validation users.
type Round struct {
	Dataset int          `json:"dataset"` // in Manifest.Datasets
	Purpose string       `json:"purpose"`
	Sample  graph.Sample `json:"sample,omitzero"`
	Users   int          `json:"users"`
	Trials  []Trial      `json:"trials,omitempty"`
	// Blend is what a round of Weighing arrived at. It takes the place of its Trials.
	Blend *Trial `json:"blend,omitempty"`
}

// Trial is one setting in a round.
type Trial struct {
	Model param.Setting `json:"model"`
	// Space tells apart the entries of the sweep that name the same model.
	Space int `json:"space,omitempty"`
	// Work is the estimated time of one core, without what earlier trials had done for it.
	Work time.Duration `json:"work"`
	// Figures has the metrics that are defined, at the cutoff that the sweep selects at.
	Figures map[string]float64 `json:"figures,omitempty"`
	// Failure says why the setting could not be computed.
	Failure string `json:"failure,omitempty"`
}

// RoundsFolder holds a search's rounds while they last, each as a child plan.
const RoundsFolder = "rounds"

const outcomeFile = "trials.json"

// Searching reports whether the run is a search whose rounds are not over. It
// has no cells until they are, and is like any other run afterwards.
func (m *Manifest) Searching() bool { return m.Sweep.Search != nil && len(m.Cells) == 0 }

// NewRound returns the child for a search's round, numbered from 1.
func (r *Run) NewRound(number int) *Run { return r.NewChild(RoundsFolder, strconv.Itoa(number)) }

// outcome is a round's trials.json.
type outcome struct {
	record
	Round
}

// EndRound stores what became of the round that the child r is for.
func (r *Run) EndRound(ctx context.Context, round Round) error {
	return r.put(ctx, outcomeFile, &outcome{Round: round})
}

// RoundsDone returns the rounds that a search has ended so far.
func (r *Run) RoundsDone(ctx context.Context) (rounds []Round, err error) {
	for r.Searching() {
		var next outcome
		if err := r.NewRound(len(rounds)+1).get(ctx, outcomeFile, &next); unreadable(err) {
			return rounds, nil
		} else if err != nil {
			return nil, err
		}
		rounds = append(rounds, next.Round)
	}
	return r.Rounds, nil
}

// OpenRound returns the stored child for a round, or nil if it has not been planned.
func (r *Run) OpenRound(ctx context.Context, number int) (*Run, error) {
	child, err := Open(ctx, r.Store, r.NewRound(number).Name)
	if errors.Is(err, ErrNoRun) {
		return nil, nil
	}
	return child, err
}

// Busy returns the plan whose tasks are to do now, and the rounds that are done.
// That is a search's round in progress, or else the run itself.
func (r *Run) Busy(ctx context.Context) (busy *Run, done []Round, err error) {
	if done, err = r.RoundsDone(ctx); err == nil && r.Searching() {
		busy, err = r.OpenRound(ctx, len(done)+1)
	}
	return cmp.Or(busy, r), done, err
}

// Narrow makes a stage evaluate only a sample of users, which are all that it can.
func (s *Stage) Narrow(sample graph.Sample, users []uint32) {
	s.Sample, s.Evaluated = sample, len(sample.Of(users))
}
