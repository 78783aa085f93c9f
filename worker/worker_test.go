package worker

import (
	"context"
	"io"
	"log/slog"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/support/store"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/queue"
)

// The failure rules are tested on real processes, in test/faults. These are
// the cases that cannot be brought about from outside.

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// fitter is an Engine whose fits end with err, or are stored if that is nil.
type fitter struct {
	Engine
	err error
}

func (f fitter) Fit(ctx context.Context, run *shard.Run, index int, _ func(float64)) error {
	return run.Store.Put(ctx, run.FitKey(run.Fits[index].ID), func(io.Writer) error { return f.err })
}

func (fitter) Close() {}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// workOnFit queues a fit of 2 GiB with three tries, and starts a worker.
func workOnFit(t *testing.T, options Options) (events <-chan queue.Event, ended <-chan error) {
	var err error
	options.Log, options.Alone = slog.New(slog.DiscardHandler), true
	options.Store, err = store.Open(t.Context(), t.TempDir())
	check(t, err)
	run := &shard.Run{Store: options.Store, Name: "run", Manifest: &shard.Manifest{
		Format: shard.FormatVersion, ID: "id", Datasets: make([]shard.Dataset, 1), Cells: make([]sweep.Cell, 1),
		Stages: []shard.Stage{{ID: "stage"}}, Fits: []shard.Fit{{ID: "fit", Memory: 2 << 30}},
	}}
	check(t, run.Create(t.Context()))
	q, err := queue.Embed(t.Context(), options.Log)
	check(t, err)
	t.Cleanup(q.Close)
	feed, err := q.Feed(run, 3)
	check(t, err)
	t.Cleanup(feed.Close)
	check(t, feed.Publish(t.Context(), []string{"fit"}))

	end := make(chan error, 1)
	go func() { end <- Run(t.Context(), q, options); close(end) }()
	t.Cleanup(func() { <-end }) //nolint:errcheck // a test that cares has read it
	return feed.Events, end
}

func TestFits(t *testing.T) {
	for name, c := range map[string]struct {
		options Options
		kinds   []queue.Kind
		cause   string
	}{
		"within the limit": {Options{Engine: fitter{}, Memory: 2 << 30}, []queue.Kind{queue.Done}, ""},
		"past the limit":   {Options{Engine: fitter{}, Memory: 1 << 30}, []queue.Kind{queue.Refused}, "needs about 2.0 GiB"},
		"hopeless":         {Options{Engine: fitter{err: fault.Inputf("it diverged")}}, []queue.Kind{queue.Failed}, "it diverged"},
	} {
		t.Run(name, func(t *testing.T) {
			events, _ := workOnFit(t, c.options)
			for _, want := range c.kinds {
				if got := <-events; got.Kind != want || !strings.Contains(got.Cause, c.cause) {
					t.Fatalf("the event is %+v, want %s with %q", got, want, c.cause)
				}
			}
		})
	}
}

func TestTheOnlyWorkerEndsRatherThanHandBack(t *testing.T) {
	_, ended := workOnFit(t, Options{Engine: fitter{}, Results: 999})
	if err := <-ended; err == nil || !strings.Contains(err.Error(), "results version") {
		t.Errorf("the worker ended with %v", err)
	}
}
