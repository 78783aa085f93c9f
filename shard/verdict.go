package shard

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"github.com/meander/meander/internal/base/fault"
)

const verdictFile = "gate.json"

// The values of Verdict.Outcome.
const (
	GatePassed   = "passed"
	GateFailed   = "failed"
	GateAccepted = "accepted"
)

// Verdict is gate.json: how a run fared at its gate.
//
//	none ──▶ passed ──▶ failed ──▶ accepted
//
// It only ever moves to the right: a gate moves it as far as failed, and only the
// accept command moves it on.
type Verdict struct {
	record
	Outcome string    `json:"outcome"`
	Time    time.Time `json:"time"`
	// Baseline is the run that it was compared with, if there was one.
	Baseline string   `json:"baseline,omitempty"`
	Rules    []string `json:"rules,omitempty"`
	// Reason says why the gate failed.
	Reason string `json:"reason,omitempty"`
}

// Is reports whether there is a verdict, with that outcome.
func (v *Verdict) Is(outcome string) bool { return v != nil && v.Outcome == outcome }

// Blocks reports whether the run must be neither a baseline nor exported for use.
func (v *Verdict) Blocks() bool { return v != nil && !v.Is(GatePassed) && !v.Is(GateAccepted) }

// Verdict returns the run's verdict, or nil. One that is damaged counts as failed.
func (r *Run) Verdict(ctx context.Context) (*Verdict, error) {
	v := new(Verdict)
	switch err := r.get(ctx, verdictFile, v); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case errors.Is(err, fault.ErrDamaged):
		return &Verdict{Outcome: GateFailed, Reason: err.Error()}, nil
	default:
		return v, err
	}
}

// SetVerdict replaces the run's verdict.
func (r *Run) SetVerdict(ctx context.Context, v Verdict) error {
	v.Time = time.Now().UTC()
	return r.put(ctx, verdictFile, &v)
}
