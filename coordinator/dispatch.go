package coordinator

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/queue"
)

// Tasks are queued the moment that a worker's event makes room. These clocks
// only notice what no event tells: a lost message, or a worker that came or went.
const (
	tick = time.Second
	// ticksPerAudit is how often the schedule is checked against the store and the queue.
	ticksPerAudit = 5
	// presence is how long a worker counts as alive after its last message.
	presence = 3 * tick
	// repeatAfter is how often a lasting trouble is logged.
	repeatAfter = 30 * time.Second
)

// Progress counts the shards and fits that a coordinator set out to do.
type Progress struct {
	Total, Done, Failed, Workers int
	// Fitting names a fit that has been running for a while, as in "ials 40%", or is empty.
	Fitting string
}

// dispatch keeps a run's tasks flowing through the queue.
type dispatch struct {
	*drive
	*schedule
	feed    *queue.Feed
	workers map[string]time.Time // when each was last heard
	// started is when the dispatch began, and advanced when a task was last settled.
	started, advanced time.Time
	// longFit is the latest report of a fit's progress.
	longFit queue.Event
	// unsent is set while some queued tasks may not have reached the queue.
	unsent bool
	// refused is set when a worker has handed a task back since the last tick.
	refused bool

	queueTrouble, refusals, absence, standstill rate.Sometimes
}

// dispatch returns once every task is done or failed. It leaves none on the queue.
func (d *drive) dispatch(ctx context.Context, tasks []shard.Task) error {
	feed, err := d.queue.Feed(d.run, d.MaxAttempts)
	if err != nil {
		return err
	}
	defer feed.Close()
	defer func() {
		if err := d.queue.Withdraw(context.WithoutCancel(ctx), d.run); err != nil {
			d.Log.Warn("could not take the run's tasks off the queue", "error", err)
		}
	}()
	now := time.Now()
	return (&dispatch{
		drive: d, schedule: newSchedule(tasks), feed: feed, workers: map[string]time.Time{}, started: now, advanced: now,
		queueTrouble: rate.Sometimes{Interval: repeatAfter}, refusals: rate.Sometimes{Interval: repeatAfter},
		absence: rate.Sometimes{Interval: repeatAfter}, standstill: rate.Sometimes{Interval: d.Patience},
	}).loop(ctx)
}

func (d *dispatch) loop(ctx context.Context) error {
	clock := time.NewTicker(tick)
	defer clock.Stop()
	d.callRoll()
	for ticks, total := 0, len(d.open); ; {
		d.Progress(Progress{total, d.done, d.failed, len(d.workers), d.fitting()})
		if len(d.open) == 0 {
			return nil
		}
		// Each worker has a task in hand and one waiting. More would only make
		// other runs wait.
		d.publish(ctx, d.next(2*len(d.workers)+2))
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case event := <-d.feed.Events:
			d.hear(event)
			for range len(d.feed.Events) {
				d.hear(<-d.feed.Events)
			}
		case <-clock.C:
			if err := d.hopeless(ctx); err != nil {
				return err
			}
			if ticks++; ticks%ticksPerAudit == 0 || d.unsent {
				d.audit(ctx)
			}
			d.complain()
			d.callRoll()
		}
	}
}

// hopeless returns why waiting cannot help, or nil. Workers refuse the tasks of a plan that has been replaced.
func (d *dispatch) hopeless(ctx context.Context) error {
	if err := d.queue.Err(); err != nil || !d.refused {
		return err
	}
	d.refused = false
	return d.run.CheckPlan(ctx)
}

func (d *dispatch) publish(ctx context.Context, ids []string) {
	if len(ids) == 0 {
		return
	}
	if err := d.feed.Publish(ctx, ids); err != nil && ctx.Err() == nil {
		d.unsent = true
		d.queueTrouble.Do(func() { d.Log.Warn("cannot queue tasks; trying again", "error", err) })
	}
}

func (d *dispatch) callRoll() {
	maps.DeleteFunc(d.workers, func(_ string, heard time.Time) bool { return time.Since(heard) > presence })
	if d.feed.CallRoll() != nil {
		d.unsent = true // the server is away, and may come back empty
	}
}

func (d *dispatch) hear(event queue.Event) {
	d.workers[event.Worker] = time.Now()
	cause, _, _ := strings.Cut(event.Cause, "\n") // status shows a panic's stack
	about := []any{"task", event.Task, "worker", event.Worker, "cause", cause}
	switch event.Kind {
	case queue.Done:
		d.note(event.Task, true)
	case queue.Failed:
		if d.note(event.Task, false) {
			d.Log.Error("a task failed on its last try", "task", event.Task, "reported_by", event.Worker, "cause", cause)
		}
	case queue.Advanced:
		d.longFit, d.advanced = event, time.Now()
	case queue.Uncomputable:
		if d.ruleOut(event.Task) {
			d.advanced = time.Now()
			d.Log.Warn("a setting cannot be computed; the others continue", "task", event.Task, "cause", cause)
		}
	case queue.Retried:
		d.Log.Warn("a try failed", about...)
	case queue.Refused:
		d.refused = true
		d.refusals.Do(func() { d.Log.Warn("a worker handed a task back", about...) })
	}
}

func (d *dispatch) fitting() string {
	fit := d.open[d.longFit.Task]
	if fit == nil || !fit.IsFit() {
		return ""
	}
	name, _, _ := strings.Cut(d.run.Fits[fit.Fit].Key, " ")
	return fmt.Sprintf("%s %d%%", name, d.longFit.Percent)
}

func (d *dispatch) note(id string, done bool) (wasOpen bool) {
	if wasOpen = d.settle(id, done); wasOpen {
		d.advanced = time.Now()
	}
	return wasOpen
}

// audit settles the tasks whose events were lost, and queues again those whose messages were.
func (d *dispatch) audit(ctx context.Context) {
	if listing, err := d.run.ListOutcomes(ctx); err == nil { // the heartbeat reports the store's trouble
		for id, e := range d.open {
			if listing.Done(e.Task) || listing.Failed(e.Task) {
				d.note(id, listing.Done(e.Task))
			}
		}
	}
	d.unsent = false
	d.publish(ctx, d.outstanding())
}

// complain logs why no task is finishing.
func (d *dispatch) complain() {
	switch quiet := time.Since(d.advanced); {
	case !d.queue.Connected() || len(d.open) == 0:
	case len(d.workers) == 0 && time.Since(d.started) > presence:
		d.absence.Do(func() {
			d.Log.Warn("no worker is connected; start meander worker with the same --nats and --store", "waiting", len(d.open))
		})
	case quiet > d.Patience:
		d.standstill.Do(func() {
			d.Log.Warn("no task has finished lately", "for", quiet.Round(time.Second).String(),
				"workers", len(d.workers), "waiting", len(d.open))
		})
	}
}
