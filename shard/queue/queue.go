// Package queue delivers tasks from coordinators to workers over NATS JetStream.
//
//	meander.work.RUN.TASK   a [Task], in the work-queue stream MEANDER, which every
//	                        worker pulls from through the one consumer "workers"
//	meander.events.RUN      an [Event], from a worker to the run's coordinators
//	meander.roll            a coordinator asks which workers are there
//
// The queue only delivers. Any message may be lost or repeated, and the stream
// itself may vanish: it is made again on demand, and coordinators refill it from
// what the store lacks.
package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	streamName   = "MEANDER"
	consumerName = "workers"
	workPrefix   = "meander.work."
	eventPrefix  = "meander.events."
	rollSubject  = "meander.roll"

	// DefaultLease is how long a silent worker keeps its task.
	DefaultLease = 30 * time.Second
	// Renewal is how often a worker must call [Delivery.Renew]. It does not
	// depend on the lease, so that a coordinator can change that under running workers.
	Renewal = time.Second
	// MinLease leaves room for two late renewals.
	MinLease = 3 * Renewal

	// maxAge ends the messages that nobody takes or withdraws.
	maxAge = 24 * time.Hour
	// maxBytes bounds the stream where the account demands a bound. It holds some 50,000 tasks.
	maxBytes = 16 << 20
	// maxWorkers replaces the server's limit of 512 waiting pulls.
	maxWorkers = 100_000
	// replicas lets a cluster lose one node.
	replicas = 3
	// requestTimeout bounds each exchange with the server.
	requestTimeout = 3 * time.Second
)

// The server's error codes that matter here.
const (
	errNoPeers     = jetstream.ErrorCode(server.JSClusterNoPeersErrF)
	errNoReplicas  = jetstream.ErrorCode(server.JSStreamReplicasNotSupportedErr)
	errUnbounded   = jetstream.ErrorCode(server.JSStreamMaxBytesRequired)
	errQueued      = jetstream.ErrorCode(server.JSStreamWrongLastSequenceErrF)
	errBeingQueued = jetstream.ErrorCode(server.JSStreamWrongLastSequenceConstantErr)
)

// Queue is a connection to the queue. It is safe for concurrent use.
type Queue struct {
	conn    *nats.Conn
	js      jetstream.JetStream
	log     *slog.Logger
	storage jetstream.StorageType
	lease   time.Duration // zero accepts the queue's own
	// consumer is nil until the stream and the consumer are known to exist.
	consumer atomic.Pointer[jetstream.Consumer]
	// stop ends the embedded server, if there is one.
	stop func()
}

func (q *Queue) attach(conn *nats.Conn) (err error) {
	q.conn = conn
	q.js, err = jetstream.New(conn, jetstream.WithPublishAsyncTimeout(requestTimeout))
	return err
}

// Connected reports whether the server can be reached just now.
func (q *Queue) Connected() bool { return q.conn.IsConnected() }

// Err returns nil unless the server has ended the connection for good. The client
// reconnects after anything but a protocol error that it does not know.
func (q *Queue) Err() error {
	if !q.conn.IsClosed() {
		return nil
	}
	return errors.Join(nats.ErrConnectionClosed, q.conn.LastError())
}

// Close sends what is buffered, and ends the connection.
func (q *Queue) Close() {
	q.conn.Close()
	if q.stop != nil {
		q.stop()
	}
}

// ensure returns the workers' consumer, and makes it and its stream if need be.
func (q *Queue) ensure(ctx context.Context) (jetstream.Consumer, error) {
	if !q.Connected() {
		return nil, errors.New("there is no connection to NATS")
	}
	if known := q.consumer.Load(); known != nil {
		return *known, nil
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	stream, err := q.openStream(ctx)
	if _, refused := errors.AsType[*jetstream.APIError](err); refused {
		return nil, fmt.Errorf("the server refuses the stream %s: %w", streamName, err)
	} else if err != nil {
		return nil, fmt.Errorf("opening the stream %s (is JetStream enabled?): %w", streamName, err)
	}
	consumer, err := q.openConsumer(ctx, stream)
	if err != nil {
		return nil, fmt.Errorf("opening the consumer %s: %w", consumerName, err)
	}
	q.consumer.Store(&consumer)
	return consumer, nil
}

// recheck makes the next call check again that the stream and the consumer exist.
func (q *Queue) recheck() { q.consumer.Store(nil) }

// openStream also gives its replicas to a stream that was made while too few nodes were up.
func (q *Queue) openStream(ctx context.Context) (jetstream.Stream, error) {
	stream, err := q.js.Stream(ctx, streamName)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		return q.createStream(ctx)
	} else if err != nil {
		return nil, err
	}
	if config := stream.CachedInfo().Config; config.Replicas < replicas && q.clustered() {
		config.Replicas = replicas
		_, _ = q.js.UpdateStream(ctx, config) // one replica works too
	}
	return stream, nil
}

func (q *Queue) clustered() bool { return q.conn.ConnectedClusterName() != "" }

// createStream asks a cluster for replicas, and settles for one if it is too small.
// It sets a size only where it must, since the server reserves that much.
func (q *Queue) createStream(ctx context.Context) (jetstream.Stream, error) {
	config := jetstream.StreamConfig{
		Name:      streamName,
		Subjects:  []string{workPrefix + ">"},
		Retention: jetstream.WorkQueuePolicy,
		Storage:   q.storage,
		MaxAge:    maxAge,
	}
	if q.clustered() {
		config.Replicas = replicas
	}
	for {
		stream, err := q.js.CreateStream(ctx, config)
		switch {
		case config.Replicas > 1 && hasCode(err, errNoPeers, errNoReplicas):
			config.Replicas = 1
		case config.MaxBytes == 0 && hasCode(err, errUnbounded):
			config.MaxBytes = maxBytes
		default:
			return stream, err
		}
	}
}

func (q *Queue) openConsumer(ctx context.Context, stream jetstream.Stream) (jetstream.Consumer, error) {
	config := jetstream.ConsumerConfig{
		Durable:       consumerName,
		AckPolicy:     jetstream.AckExplicitPolicy,
		AckWait:       cmp.Or(q.lease, DefaultLease),
		MaxDeliver:    -1, // tries are counted in the store
		MaxAckPending: -1,
		MaxWaiting:    maxWorkers,
	}
	if q.lease != 0 {
		return stream.CreateOrUpdateConsumer(ctx, config)
	}
	consumer, err := stream.Consumer(ctx, consumerName)
	if errors.Is(err, jetstream.ErrConsumerNotFound) {
		return stream.CreateConsumer(ctx, config)
	}
	return consumer, err
}

func hasCode(err error, codes ...jetstream.ErrorCode) bool {
	var refusal *jetstream.APIError
	return errors.As(err, &refusal) && slices.Contains(codes, refusal.ErrorCode)
}
