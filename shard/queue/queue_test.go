package queue

import (
	"errors"
	"log/slog"
	"os"
	"slices"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
	"go.uber.org/goleak"

	"github.com/meander/meander/shard"
	"github.com/meander/meander/test/testenv"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var quiet = slog.New(slog.DiscardHandler)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func embed(t *testing.T) *Queue {
	q, err := Embed(t.Context(), quiet)
	check(t, err)
	t.Cleanup(q.Close)
	return q
}

func feed(t *testing.T, q *Queue, name string) (*Feed, *shard.Run) {
	run := &shard.Run{Name: name, Manifest: &shard.Manifest{ID: "ID"}}
	f, err := q.Feed(run, 3)
	check(t, err)
	t.Cleanup(f.Close)
	return f, run
}

func next(t *testing.T, q *Queue) *Delivery {
	for {
		delivery, err := q.Next(t.Context(), "w")
		if !errors.Is(err, ErrEmpty) {
			check(t, err)
			return delivery
		}
	}
}

func queued(t *testing.T, q *Queue) uint64 {
	stream, err := q.js.Stream(t.Context(), streamName)
	check(t, err)
	return stream.CachedInfo().State.Msgs
}

func TestATaskIsQueuedOnceUntilItIsFinished(t *testing.T) {
	q := embed(t)
	f, _ := feed(t, q, "run")
	publish := func(want uint64) {
		t.Helper()
		check(t, f.Publish(t.Context(), []string{"a", "a"}))
		if got := queued(t, q); got != want {
			t.Fatalf("%d are queued, want %d", got, want)
		}
	}
	publish(1)
	delivery := next(t, q)
	publish(1)
	delivery.Drop()
	testenv.Eventually(t, "the task is gone", func() bool { return queued(t, q) == 0 })
	publish(1)
	next(t, q).Finish(Done, "")
	if event := <-f.Events; event != (Event{Kind: Done, Worker: "w", Task: "a"}) {
		t.Errorf("the event is %+v", event)
	}
}

func TestWithdrawTakesOneRunWhateverItsName(t *testing.T) {
	q := embed(t)
	names := []string{"a", "a.b", "a_b", "a b", "a/exports/b", "ä", "*", ">"}
	var runs []*shard.Run
	for _, name := range names {
		f, run := feed(t, q, name)
		check(t, f.Publish(t.Context(), []string{"x.y", "z"}))
		runs = append(runs, run)
	}
	for n, run := range slices.Backward(runs) {
		check(t, q.Withdraw(t.Context(), run))
		if got := queued(t, q); got != uint64(2*n) {
			t.Fatalf("after withdrawing %q, %d are queued, want %d", run.Name, got, 2*n)
		}
	}
}

func TestARefusedTaskStaysOnlyWhileItIsWanted(t *testing.T) {
	q := embed(t)
	f, _ := feed(t, q, "run")
	check(t, f.Publish(t.Context(), []string{"a"}))
	if !next(t, q).Refuse("why") {
		t.Fatal("the task was dropped")
	}
	if event := <-f.Events; event.Kind != Refused || event.Cause != "why" {
		t.Errorf("the event is %+v", event)
	}
	check(t, f.listener.Unsubscribe())
	if next(t, q).Refuse("why") {
		t.Error("the task was handed back to nobody")
	}
}

func TestEmbeddedServerLeavesNoFile(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	q := embed(t)
	f, _ := feed(t, q, "run")
	check(t, f.Publish(t.Context(), []string{"a"}))
	next(t, q).Finish(Done, "")
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("there is %v", left)
	}
}

// A task that is accepted survives its encoding, and cannot make a subject that
// the server would refuse or take for a wildcard.
func FuzzTask(f *testing.F) {
	f.Add(encode(Task{Format, 1, "nightly.2/exports/c", "ID", "p000-s0000", 3}))
	f.Add([]byte(`{"run": "> *", "run_id": "\r\n", "task": "\ud800", "max_attempts": 1}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		task, err := parseTask(data)
		if err != nil {
			return
		}
		if again, err := parseTask(encode(task)); again != task {
			t.Fatalf("%+v comes back as %+v, %v", task, again, err)
		}
		subject, _ := (&Delivery{Task: task}).event(Event{Kind: Done})
		if !server.IsValidPublishSubject(subject) || !server.SubjectsCollide(subject, eventPrefix+"*") ||
			len(subject) > server.MAX_CONTROL_LINE_SIZE-200 {
			t.Fatalf("the subject is %q", subject)
		}
	})
}
