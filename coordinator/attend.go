package coordinator

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"golang.org/x/time/rate"

	"github.com/meander/meander/shard"
)

// lastWrite is the timeout for the heartbeat that says why a coordinator stopped.
const lastWrite = 3 * time.Second

// Attend shows a run as running while work lasts, and ends work's context if the
// run is cancelled or deleted. If work fails, it leaves the cause for status to show.
func Attend(ctx context.Context, run *shard.Run, log *slog.Logger, work func(context.Context) error) error {
	if err := run.Uncancel(ctx); err != nil {
		return err
	}
	if err := run.SetHeartbeat(ctx, shard.Running, ""); err != nil {
		return err
	}
	storeTrouble := rate.Sometimes{Interval: repeatAfter}
	watched, stop := run.Watch(ctx, func(ctx context.Context, err error) {
		if err == nil {
			err = run.SetHeartbeat(ctx, shard.Running, "")
		}
		if err != nil && ctx.Err() == nil {
			storeTrouble.Do(func() { log.Warn("cannot leave a heartbeat in the store", "error", err) })
		}
	})
	err := work(watched)
	if err != nil && watched.Err() != nil {
		err = context.Cause(watched)
	}
	stop()
	return signOff(ctx, run, err)
}

// signOff records the cause of an early end, if there is one, and returns it.
func signOff(ctx context.Context, run *shard.Run, cause error) error {
	state := shard.Failed
	switch {
	case cause == nil:
		return nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		state = shard.Stalled
	case errors.Is(cause, context.Canceled), errors.Is(cause, shard.ErrCancelled):
		state = shard.Cancelled
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastWrite)
	defer cancel()
	if !errors.Is(run.Wanted(ctx), shard.ErrDeleted) {
		_ = run.SetHeartbeat(ctx, state, cause.Error()) // without it, the run soon shows as stalled
	}
	return cause
}
