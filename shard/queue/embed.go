package queue

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// embeddedMemory only bounds the stream, which holds a few small messages.
const embeddedMemory = 64 << 20

// Embed starts a server inside this process, and connects to it. The server
// opens no port, keeps its stream in memory, and ends with [Queue.Close].
func Embed(ctx context.Context, log *slog.Logger) (*Queue, error) {
	// JetStream wants a folder to start in, though it will keep nothing there.
	folder, err := os.MkdirTemp("", "meander-queue-")
	if err != nil {
		return nil, fmt.Errorf("starting the embedded queue (set TMPDIR to a writable folder): %w", err)
	}
	defer os.RemoveAll(folder)

	embedded, err := server.NewServer(&server.Options{
		DontListen: true, NoSigs: true, NoLog: true,
		JetStream: true, StoreDir: folder, JetStreamMaxMemory: embeddedMemory, JetStreamMaxStore: 1,
	})
	if err != nil {
		return nil, err
	}
	embedded.Start() // with no port to listen on, it returns when all is ready
	q := &Queue{log: log, storage: jetstream.MemoryStorage, lease: DefaultLease}
	// Shutdown sleeps for the sake of waiting pulls, and has nothing to save.
	q.stop = func() { go embedded.Shutdown() }
	conn, err := nats.Connect("", nats.InProcessServer(embedded), nats.Timeout(time.Minute), nats.MaxReconnects(-1))
	if err != nil {
		q.stop()
		return nil, fmt.Errorf("starting the embedded queue: %w", err)
	}
	if err = q.attach(conn); err == nil {
		_, err = q.ensure(ctx)
	}
	if err != nil {
		q.Close()
		return nil, fmt.Errorf("starting the embedded queue: %w", err)
	}
	return q, nil
}
