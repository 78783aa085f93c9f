package queue

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	// pullWait is how long one pull waits at the server. A task arrives the moment
	// it is there; this only bounds how long a pull that the server lost is trusted.
	pullWait = 2 * time.Second
	// refusalDelay keeps a refused task from the workers for a moment, so that one
	// which refuses it can reach the tasks behind it.
	refusalDelay = time.Second
	// maxCause keeps an event far below the server's limit on a message.
	maxCause = 2000
)

// ErrEmpty says that no task came within a short wait.
var ErrEmpty = errors.New("no task is waiting")

// Attend answers roll calls in a worker's name, until leave is called.
func (q *Queue) Attend(worker string) (leave func(), err error) {
	here := encode(Event{Kind: Here, Worker: worker})
	listener, err := q.conn.Subscribe(rollSubject, func(call *nats.Msg) {
		_ = call.Respond(here) // the roll is called again soon
	})
	return func() { _ = listener.Unsubscribe() }, err
}

// Delivery is a task in a worker's hands, until one of Finish, Retry, Refuse,
// HandBack and Drop is called or the lease ends.
//
// None of them reports an error. If the word is lost, the lease ends, and the
// next worker finds in the store what became of the task.
type Delivery struct {
	Task
	queue   *Queue
	worker  string
	message jetstream.Msg
}

// Next takes one task for a worker. It never fetches ahead, since the lease of
// a fetched task would run while it waited. It discards what is not a task.
func (q *Queue) Next(ctx context.Context, worker string) (*Delivery, error) {
	consumer, err := q.ensure(ctx)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, pullWait)
	defer cancel()
	message, err := consumer.Next(jetstream.FetchContext(ctx))
	if errors.Is(err, nats.ErrTimeout) || errors.Is(err, context.DeadlineExceeded) {
		return nil, ErrEmpty
	} else if err != nil {
		q.recheck()
		return nil, err
	}
	delivery := &Delivery{queue: q, worker: worker, message: message}
	if delivery.Task, err = parseTask(message.Data()); err != nil {
		q.log.Warn("discarded a message that is not a task", "subject", message.Subject(), "error", err)
		delivery.Drop()
		return nil, ErrEmpty
	}
	return delivery, nil
}

// Renew starts the lease again.
func (d *Delivery) Renew() { _ = d.message.InProgress() }

// Advance announces how much of the task is done.
func (d *Delivery) Advance(percent int) {
	_ = d.queue.conn.Publish(d.event(Event{Kind: Advanced, Percent: percent}))
}

// Drop takes the task off the queue.
func (d *Delivery) Drop() { _ = d.message.Ack() }

// HandBack gives the task to the next free worker.
func (d *Delivery) HandBack() { _ = d.message.Nak() }

// Finish takes the task off the queue, and announces it as [Done], [Failed] or [Uncomputable].
func (d *Delivery) Finish(kind Kind, cause string) {
	d.Drop()
	_ = d.queue.conn.Publish(d.event(Event{Kind: kind, Cause: cause}))
}

// Retry announces a failed try, and hands the task back.
func (d *Delivery) Retry(cause string) {
	_ = d.queue.conn.Publish(d.event(Event{Kind: Retried, Cause: cause}))
	d.HandBack()
}

// Refuse tells the run's coordinators why this worker cannot do the task, and hands
// it back. If none is listening it drops the task, and reports false: the run may
// be deleted, and if it is not, its next coordinator will queue the task again.
func (d *Delivery) Refuse(cause string) (wanted bool) {
	subject, event := d.event(Event{Kind: Refused, Cause: cause})
	if _, err := d.queue.conn.Request(subject, event, Renewal); errors.Is(err, nats.ErrNoResponders) {
		d.Drop()
		return false
	}
	_ = d.message.NakWithDelay(refusalDelay)
	return true
}

// event returns the message for an event of this task.
func (d *Delivery) event(event Event) (subject string, data []byte) {
	event.Worker, event.Task, event.Cause = d.worker, d.ID, event.Cause[:min(len(event.Cause), maxCause)]
	return eventPrefix + runToken(d.Run, d.RunID), encode(event)
}
