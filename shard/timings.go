package shard

import (
	"context"
	"time"
)

const timingsFile = "timings.json"

// Timings are the seconds that a run's phases took, summed over its resumptions.
// The coordinator stores them just before the run is reduced.
type Timings struct {
	record
	Prepare float64 `json:"prepare_seconds"`
	Score   float64 `json:"score_seconds"`
}

// Timings returns the run's timings. They only inform, so ones that cannot be read are zero.
func (r *Run) Timings(ctx context.Context) Timings {
	var timings Timings
	if r.get(ctx, timingsFile, &timings) != nil {
		return Timings{}
	}
	return timings
}

// AddTimings adds to the run's timings.
func (r *Run) AddTimings(ctx context.Context, prepare, score time.Duration) error {
	timings := r.Timings(ctx)
	timings.Prepare += prepare.Seconds()
	timings.Score += score.Seconds()
	return r.putUnsynced(ctx, timingsFile, &timings)
}
