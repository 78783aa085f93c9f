package shard

import (
	"context"
	"slices"
	"time"
)

const turnsFile = "turns.json"

// turns is turns.json, which puts a sweep's runs in order without a clock. A turn
// is one more than the highest that any run of the sweep has.
type turns struct {
	record
	// Run is the folder's name when meander last ran there. A copy has another.
	Run   string `json:"run"`
	Sweep string `json:"sweep"`
	// NamedAfter is the sweep file whose name the sweep took, for lack of its own.
	NamedAfter string `json:"named_after,omitempty"`
	// Read is the turn at which the run command last read the data and found it to
	// be this run's, and Finished the one at which it last saw the run complete.
	Read     int       `json:"read"`
	Finished int       `json:"finished"`
	Data     []DataAge `json:"data,omitempty"`
}

// DataAge says how fresh a data set is.
type DataAge struct {
	Dataset string `json:"dataset"`
	Digest  string `json:"digest"`
	// Time is that of the newest interaction or, without times, when the data was first read.
	Time time.Time `json:"time"`
}

// NoteRead records that the sweep's data, just read, is this run's.
func (r *Run) NoteRead(ctx context.Context, history History, namedAfter string) error {
	own := history.find(r.Name).turns
	own.Run, own.Sweep, own.NamedAfter, own.Read, own.Data = r.Name, r.Sweep.Name, namedAfter, history.nextTurn(), nil
	for _, set := range r.Datasets {
		own.Data = append(own.Data, history.ageOf(set))
	}
	return r.put(ctx, turnsFile, &own)
}

// HasRead reports whether NoteRead was ever called for a run, or for the one that it is a copy of.
func (h History) HasRead(run *Run) bool {
	at := h.place(run)
	return at >= 0 && h[at].Read > 0
}

// NoteFinished makes a complete run its sweep's latest.
func (r *Run) NoteFinished(ctx context.Context) error {
	history, err := ReadHistory(ctx, r.Store, r.Sweep.Name)
	if err != nil {
		return err
	}
	own := history.find(r.Name).turns
	if own.Run != "" && own.Finished == history.nextTurn()-1 {
		return nil
	}
	own.Run, own.Sweep, own.Finished = r.Name, r.Sweep.Name, history.nextTurn()
	return r.put(ctx, turnsFile, &own)
}

// NoteMended is NoteFinished for any other command. It counts the run as finished
// when its data was read, so repairing an old run does not make it the latest.
func (r *Run) NoteMended(ctx context.Context) error {
	var own turns
	if err := r.get(ctx, turnsFile, &own); err != nil && !unreadable(err) {
		return err
	}
	if own.Finished >= own.Read {
		return nil
	}
	own.Finished = own.Read
	return r.put(ctx, turnsFile, &own)
}

func (h History) nextTurn() int {
	turn := 0
	for _, run := range h {
		turn = max(turn, run.Read, run.Finished)
	}
	return turn + 1
}

// ageOf keeps the age that unchanged data has, so that a feed that has stopped never looks fresh.
func (h History) ageOf(set Dataset) DataAge {
	for _, run := range h {
		if at := slices.IndexFunc(run.Data, func(age DataAge) bool { return age.Dataset == set.Name && age.Digest == set.Source }); at >= 0 {
			return run.Data[at]
		}
	}
	age := DataAge{set.Name, set.Source, time.Now().UTC()}
	if !set.Newest.IsZero() && set.Newest.Before(age.Time) {
		age.Time = set.Newest
	}
	return age
}
