package queue

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/meander/meander/shard"
)

// eventBuffer lets a coordinator take events in batches. The subscription holds many more.
const eventBuffer = 1024

// Feed is a coordinator's side of the queue, for one run.
type Feed struct {
	// Events are what workers say of the run.
	Events <-chan Event

	queue    *Queue
	template Task
	token    string
	listener *nats.Subscription
	closed   chan struct{}
}

// Feed starts to listen for a run's events. While it is open, workers know that
// the run's tasks are wanted.
func (q *Queue) Feed(run *shard.Run, maxAttempts int) (*Feed, error) {
	events := make(chan Event, eventBuffer)
	f := &Feed{
		Events:   events,
		queue:    q,
		template: Task{Format: Format, Results: run.Results, Run: run.Name, RunID: run.ID, MaxAttempts: maxAttempts},
		token:    runToken(run.Name, run.ID),
		closed:   make(chan struct{}),
	}
	var err error
	f.listener, err = q.conn.Subscribe(eventPrefix+f.token, func(message *nats.Msg) {
		if message.Reply != "" {
			_ = message.Respond(nil) // a worker that hears nothing assumes the same
		}
		var event Event
		if json.Unmarshal(message.Data, &event) != nil {
			return
		}
		select {
		case events <- event:
		case <-f.closed:
		}
	})
	return f, err
}

// Publish queues the tasks that are not queued already, so it is safe to repeat.
// A task is queued until a worker has finished with it.
//
// The server's Nats-Msg-Id would not do: it is remembered past the ack, and would
// swallow a quick rerun.
func (f *Feed) Publish(ctx context.Context, ids []string) (err error) {
	if _, err := f.queue.ensure(ctx); err != nil {
		return err
	}
	defer func() {
		if err != nil {
			f.queue.recheck()
		}
	}()
	answers := make([]jetstream.PubAckFuture, len(ids))
	for i, id := range ids {
		task := f.template
		task.ID = id
		answers[i], err = f.queue.js.PublishAsync(workPrefix+f.token+"."+token(id), encode(task),
			jetstream.WithExpectLastSequencePerSubject(0))
		if err != nil {
			return err
		}
	}
	for _, answer := range answers {
		select {
		case <-answer.Ok():
		case err := <-answer.Err():
			if !hasCode(err, errQueued, errBeingQueued) {
				return err
			}
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

// CallRoll asks every worker for a [Here].
func (f *Feed) CallRoll() error {
	return f.queue.conn.PublishRequest(rollSubject, eventPrefix+f.token, nil)
}

// Close stops listening.
func (f *Feed) Close() {
	close(f.closed)
	_ = f.listener.Unsubscribe() // fails only when the connection has ended it already
}

// Withdraw takes a run's tasks off the queue.
func (q *Queue) Withdraw(ctx context.Context, run *shard.Run) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	stream, err := q.js.Stream(ctx, streamName)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	return stream.Purge(ctx, jetstream.WithPurgeSubject(workPrefix+runToken(run.Name, run.ID)+".*"))
}
