package coordinator

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/meander/meander/internal/support/store"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/queue"
)

// BenchmarkThroughput moves 10,000 shards through a file-backed server on a
// port, to 200 workers that do nothing, each on a connection of its own.
func BenchmarkThroughput(b *testing.B) {
	const shards, workers = 10_000, 200
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	nats, err := server.NewServer(&server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: true, StoreDir: b.TempDir(), NoSigs: true, NoLog: true,
	})
	must(err)
	nats.Start()
	b.Cleanup(nats.Shutdown)
	quiet := slog.New(slog.DiscardHandler)
	connect := func() *queue.Queue {
		q, err := queue.Connect(b.Context(), queue.Config{URL: nats.ClientURL()}, quiet)
		must(err)
		b.Cleanup(q.Close)
		return q
	}

	var idlers sync.WaitGroup
	for n := range workers {
		q, name := connect(), fmt.Sprint("idler-", n)
		_, err := q.Attend(name)
		must(err)
		idlers.Go(func() {
			for b.Context().Err() == nil {
				if delivery, err := q.Next(b.Context(), name); err == nil {
					delivery.Finish(queue.Done, "")
				}
			}
		})
	}
	b.Cleanup(idlers.Wait)

	runs, err := store.Open(b.Context(), b.TempDir())
	must(err)
	cuts := make([]int, shards+1)
	for n := range cuts {
		cuts[n] = n
	}
	run := &shard.Run{Store: runs, Name: "idle", Manifest: &shard.Manifest{
		Results: shard.ResultsVersion, ID: "id", Passes: []shard.Pass{{Cuts: cuts}},
	}}
	must(run.Create(b.Context()))
	q := connect()

	for b.Loop() {
		var last Progress
		must(Drive(b.Context(), run, q, Options{
			Report: trusting{}, MaxAttempts: 1, Patience: time.Minute, Log: quiet, Progress: func(now Progress) { last = now },
		}))
		if last.Done != shards {
			b.Fatalf("the run ended at %+v", last)
		}
	}
	b.ReportMetric(float64(b.N*shards)/b.Elapsed().Seconds(), "shards/s")
}

// trusting is a Report that reads no shard.
type trusting struct{}

func (trusting) Write(context.Context) ([]string, error) { return nil, nil }
func (trusting) Discard(context.Context) error           { return nil }
