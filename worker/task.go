package worker

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/queue"
)

// lastWrite bounds the write that strikes out an interrupted try.
const lastWrite = 3 * time.Second

// outcome is what a worker made of a delivery.
type outcome string

const (
	done         outcome = "done"
	retried      outcome = "retried"      // a try failed, and there are more
	failed       outcome = "failed"       // the last try failed or was lost
	uncomputable outcome = "uncomputable" // the setting rules the fit out, which is a result
	interrupted  outcome = "interrupted"  // the worker is stopping; costs no try
	refused      outcome = "refused"      // the worker is at fault, or its store; costs no try
	dropped      outcome = "dropped"      // nobody wants the task any more
)

// take sees one delivery through, and returns its outcome with the cause.
func (w *worker) take(stopping context.Context, delivery *queue.Delivery) (outcome, error) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(stopping))
	defer cancel()
	go w.keep(ctx, stopping, delivery, cancel)

	started := time.Now()
	w.Monitor.begin()
	result, cause := w.attempt(ctx, delivery)
	switch {
	case errors.Is(cause, shard.ErrCancelled), errors.Is(cause, errUnplanned):
		result = dropped
	case result == refused && ctx.Err() != nil:
		result = interrupted
	}
	cancel() // a renewal that followed the answer would delay a task that is handed back
	result = answer(delivery, result, cause)
	w.Monitor.end(result, time.Since(started))

	log := w.Log.With("run", delivery.Run, "task", delivery.ID)
	switch result {
	case done:
		log.Info("task done", "seconds", time.Since(started).Round(time.Millisecond).Seconds())
	case refused:
		w.refusals.Do(func() { log.Warn("task refused and handed back", "cause", cause) })
	case interrupted, dropped, uncomputable:
		log.Info("task "+string(result), "cause", cause)
	default:
		log.Error("task "+string(result), "cause", cause)
	}
	return result, cause
}

// keep renews the lease until ctx ends, and interrupts the task a Grace after stopping does.
func (w *worker) keep(ctx, stopping context.Context, delivery *queue.Delivery, interrupt func()) {
	renewal := time.NewTicker(queue.Renewal)
	defer renewal.Stop()
	var graceOver <-chan time.Time
	for stop := stopping.Done(); ; {
		select {
		case <-ctx.Done():
			return
		case <-renewal.C:
			delivery.Renew()
		case <-stop:
			stop, graceOver = nil, time.After(w.Grace)
		case <-graceOver:
			interrupt()
		}
	}
}

// answer tells the queue, and returns the outcome as it then stands.
func answer(delivery *queue.Delivery, result outcome, cause error) outcome {
	switch result {
	case done:
		delivery.Finish(queue.Done, "")
	case failed:
		delivery.Finish(queue.Failed, cause.Error())
	case uncomputable:
		delivery.Finish(queue.Uncomputable, cause.Error())
	case retried:
		delivery.Retry(cause.Error())
	case interrupted:
		delivery.HandBack()
	case dropped:
		delivery.Drop()
	case refused:
		if !delivery.Refuse(cause.Error()) {
			return dropped
		}
	}
	return result
}

// attempt does all that a message asks in the store.
func (w *worker) attempt(ctx context.Context, message *queue.Delivery) (outcome, error) {
	if message.Format != queue.Format || message.Results != w.Results {
		return refused, fmt.Errorf("the task has results version %d and format %d, but this worker has %d and %d; run one release of meander everywhere",
			message.Results, message.Format, w.Results, queue.Format)
	}
	run, task, err := w.runs.find(ctx, message.Task)
	if err != nil {
		return refused, err
	}
	if stored, err := run.Has(ctx, task.Key); err != nil {
		return refused, err
	} else if stored {
		return done, nil
	}
	if err := w.checkMemory(run, task); err != nil {
		return refused, err
	}
	tries, err := run.Tries(ctx, task.ID)
	if err != nil {
		return refused, err
	}
	if len(tries) < message.MaxAttempts {
		tries = append(tries, shard.Try{Worker: w.Name, Started: time.Now().UTC()})
		result, err := w.try(ctx, run, task, tries, message.Advance)
		last := len(tries) == message.MaxAttempts || errors.Is(err, fault.ErrInput)
		if result != retried || !last {
			return result, err
		}
	}
	if err := run.Fail(ctx, task.ID, tries); err != nil {
		return refused, err
	}
	return failed, errors.New(tries[len(tries)-1].Cause())
}

// try marks the last of tries, computes the task, and notes in that try why it failed.
func (w *worker) try(ctx context.Context, run *shard.Run, task shard.Task, tries []shard.Try, advance func(percent int)) (outcome, error) {
	if err := run.SetTries(ctx, task.ID, tries); err != nil {
		return refused, err
	}
	var percent atomic.Int64
	announced := 0
	watched, stop := run.Watch(ctx, func(context.Context, error) {
		if now := int(percent.Load()); now != announced {
			announced = now
			advance(now)
		}
	})
	defer stop()
	cause := parallel.Guard(func() error {
		if task.IsFit() {
			return w.Engine.Fit(watched, run, task.Fit, func(share float64) { percent.Store(int64(100 * share)) })
		}
		return w.Engine.Shard(watched, run, task.Shard)
	})
	last := len(tries) - 1
	switch {
	case cause == nil:
		return done, nil
	case ctx.Err() != nil:
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastWrite)
		defer cancel()
		return interrupted, errors.Join(errors.New("the worker is stopping"), run.SetTries(ctx, task.ID, tries[:last]))
	case watched.Err() != nil:
		return dropped, context.Cause(watched)
	}
	if err := run.Wanted(ctx); errors.Is(err, shard.ErrDeleted) {
		return dropped, err // a record would bring its folder back
	}
	if errors.Is(cause, shard.ErrUncomputable) {
		if err := run.SetUncomputable(ctx, task.ID, cause.Error()); err != nil {
			return refused, errors.Join(cause, err)
		}
		return uncomputable, cause
	}
	tries[last].Error = cause.Error()
	if err := run.SetTries(ctx, task.ID, tries); err != nil {
		return refused, errors.Join(cause, err)
	}
	return retried, cause
}

// checkMemory refuses a fit that is too large for this worker. A larger one can take it.
func (w *worker) checkMemory(run *shard.Run, task shard.Task) error {
	if !task.IsFit() || w.Memory == 0 || run.Fits[task.Fit].Memory <= w.Memory {
		return nil
	}
	return fmt.Errorf("the fit needs about %s of memory, and this worker's limit is %s; start a worker with more",
		humanize.IBytes(uint64(run.Fits[task.Fit].Memory)), humanize.IBytes(uint64(w.Memory)))
}
