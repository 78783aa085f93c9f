package shard

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"
)

const (
	heartbeatFile = "heartbeat.json"
	cancelFile    = "_CANCELLED"

	// Beat is how often a coordinator leaves a heartbeat.
	Beat = 2 * time.Second
	// silence is the age at which a heartbeat counts as stopped. It allows for a
	// slow store, and for clocks that differ a little.
	silence = 10 * Beat
)

// The reasons why work on a run is no longer wanted.
var (
	ErrCancelled = errors.New("the run was cancelled")
	ErrDeleted   = errors.New("the run was deleted")
	ErrReplanned = errors.New("another coordinator has planned the run again")
)

// State is what has become of a run.
type State string

// The states of a run.
const (
	Running   State = "running"   // a coordinator is alive
	Stalled   State = "stalled"   // its coordinator vanished or ran out of time
	Cancelled State = "cancelled" // by the command, or by a signal to its coordinator
	Failed    State = "failed"    // it ended with shards failed or missing, or on an error
	Complete  State = "complete"
)

// Heartbeat is heartbeat.json: a coordinator's sign of life, or its last word.
// A run that completes has none.
type Heartbeat struct {
	record
	Coordinator string    `json:"coordinator"`
	Time        time.Time `json:"time"`
	State       State     `json:"state"`
	Cause       string    `json:"cause,omitempty"`
}

func (h Heartbeat) alive() bool {
	return h.State == Running && time.Since(h.Time) < silence && !inFuture(h.Time)
}

// Process returns the name by which this process appears in a run's records.
func Process() string {
	host, _ := os.Hostname() // without it, the pid still tells something
	return fmt.Sprintf("%s-%d", host, os.Getpid())
}

// SetHeartbeat leaves a heartbeat.
func (r *Run) SetHeartbeat(ctx context.Context, state State, cause string) error {
	return r.putUnsynced(ctx, heartbeatFile, &Heartbeat{Coordinator: Process(), Time: time.Now().UTC(), State: state, Cause: cause})
}

// HeartbeatKey returns the store's key for the heartbeat.
func (r *Run) HeartbeatKey() string { return r.Key(heartbeatFile) }

// Cancel tells the run's coordinators and workers to stop.
func (r *Run) Cancel(ctx context.Context) error { return r.put(ctx, cancelFile, &record{}) }

// Uncancel undoes Cancel.
func (r *Run) Uncancel(ctx context.Context) error { return r.Store.Delete(ctx, r.Key(cancelFile)) }

// Wanted returns ErrDeleted, ErrCancelled or the store's error, or nil if work on the run should go on.
func (r *Run) Wanted(ctx context.Context) error {
	if there, err := r.Has(ctx, r.ManifestKey()); err != nil {
		return err
	} else if !there {
		return ErrDeleted
	}
	cancelled, err := r.Has(ctx, r.Key(cancelFile))
	if cancelled {
		return ErrCancelled
	}
	return err
}

// Watch returns a context that ends, with ErrDeleted or ErrCancelled as its
// cause, within a Beat of the run ceasing to be wanted. Until then it calls each
// at every Beat, with the store's error if there was one. When stop has returned,
// each is not running.
func (r *Run) Watch(ctx context.Context, each func(context.Context, error)) (watched context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		beat := time.NewTicker(Beat)
		defer beat.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-beat.C:
			}
			if err := r.Wanted(ctx); errors.Is(err, ErrDeleted) || errors.Is(err, ErrCancelled) {
				cancel(err)
			} else {
				each(ctx, err)
			}
		}
	}()
	return ctx, func() { cancel(nil); <-ended }
}
