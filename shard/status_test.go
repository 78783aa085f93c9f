package shard

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/support/store"
)

func TestStates(t *testing.T) {
	ctx := t.Context()
	fail := func(run *Run, id string) { check(t, run.Fail(ctx, id, []Try{{Worker: "w", Error: "why"}})) }
	for name, c := range map[string]struct {
		arrange func(*Run)
		state   State
		shards  Counts
	}{
		"planned": {func(*Run) {}, Stalled, Counts{4, 0, 0, 4}},
		"beating": {func(r *Run) { check(t, r.SetHeartbeat(ctx, Running, "")); fail(r, "p000-s0000") }, Running, Counts{4, 0, 1, 3}},
		"silent": {func(r *Run) {
			check(t, r.putUnsynced(ctx, heartbeatFile, &Heartbeat{State: Running, Time: time.Now().Add(-2 * silence)}))
		}, Stalled, Counts{4, 0, 0, 4}},
		"torn heartbeat": {func(r *Run) { touch(t, r, r.HeartbeatKey()) }, Stalled, Counts{4, 0, 0, 4}},
		"cancelled":      {func(r *Run) { check(t, errors.Join(r.SetHeartbeat(ctx, Running, ""), r.Cancel(ctx))) }, Cancelled, Counts{4, 0, 0, 4}},
		"failed fit":     {func(r *Run) { fail(r, "f0") }, Failed, Counts{4, 0, 2, 2}},
		"overridden":     {func(r *Run) { fail(r, "f0"); fail(r, "p000-s0000"); complete(t, r) }, Complete, Counts{4, 4, 0, 0}},
		"not reported":   {func(r *Run) { complete(t, r); check(t, r.MarkIncomplete(ctx)) }, Stalled, Counts{4, 4, 0, 0}},
		"shard gone":     {func(r *Run) { complete(t, r); check(t, r.Store.Delete(ctx, r.ShardKey("p001-s0001"))) }, Failed, Counts{4, 3, 0, 1}},
	} {
		run := newRun(t, newStore(t), "run", 1)
		c.arrange(run)
		got, err := run.Status(ctx)
		check(t, err)
		if got.State != c.state || got.Shards != c.shards || (got.Finished != nil) != (c.state == Complete) {
			t.Errorf("%s: %s with %+v, finished %v; want %s with %+v", name, got.State, got.Shards, got.Finished, c.state, c.shards)
		}
	}
}

func TestPruningSparesTheLiveAndTheNewestComplete(t *testing.T) {
	ctx, runs := t.Context(), newStore(t)
	exporting := newRun(t, runs, "exporting", 1)
	complete(t, exporting)
	check(t, newRun(t, runs, "exporting/exports/c0", 1).SetHeartbeat(ctx, Running, ""))
	check(t, newRun(t, runs, "live", 2).SetHeartbeat(ctx, Running, ""))
	old := newRun(t, runs, "old", 3)
	complete(t, old)
	complete(t, newRun(t, runs, "old-but-latest", 4))
	newRun(t, runs, "broken", 5)
	newRun(t, runs, "newest", 6)

	prune := func(keepReports bool) (names []string) {
		all, err := Survey(ctx, runs, func(string) bool { return true }, func(err error) { t.Error(err) })
		check(t, err)
		history, err := ReadHistory(ctx, runs, "nightly")
		check(t, err)
		cuts, err := PlanPruning(ctx, history, all, 1, keepReports)
		check(t, err)
		for _, cut := range cuts {
			check(t, cut.Apply(ctx))
			names = append(names, cut.Run)
		}
		return names
	}
	if got := prune(true); !slices.Equal(got, []string{"broken", "old"}) {
		t.Errorf("pruned %v", got)
	}
	if left, _ := runs.List(ctx, "old"); len(left) != 3 || !errors.Is(old.CheckKept(ctx), fault.ErrInput) {
		t.Errorf("of old, there is left %v", left)
	}
	if got := prune(true); len(got) > 0 {
		t.Errorf("pruned %v again", got)
	}
	prune(false)
	if left, _ := runs.Folders(ctx, ""); !slices.Equal(left, []string{"exporting", "live", "newest", "old-but-latest"}) {
		t.Errorf("there is left %v", left)
	}
}

// fullDisk takes no write until something is deleted.
type fullDisk struct {
	store.Store
	freed bool
}

func (d *fullDisk) Put(ctx context.Context, key string, write func(io.Writer) error) error {
	if !d.freed {
		return syscall.ENOSPC
	}
	return d.Store.Put(ctx, key, write)
}

func (d *fullDisk) Delete(ctx context.Context, keys ...string) error {
	d.freed = true
	return d.Store.Delete(ctx, keys...)
}

func TestPruningToTheReportWorksOnAFullDisk(t *testing.T) {
	run := newRun(t, newStore(t), "old", 1)
	complete(t, run)
	run.Store = &fullDisk{Store: run.Store}
	status, err := run.Status(t.Context())
	check(t, err)
	check(t, status.cut(true).Apply(t.Context()))
	if status, err = run.Status(t.Context()); err != nil || !status.Pruned || status.State != Complete {
		t.Errorf("the status is %+v, %v", status, err)
	}
}

// Runs of the first release have only their clocks, and the titles of their reports.
func TestHistoryWithoutTurns(t *testing.T) {
	ctx, runs := t.Context(), newStore(t)
	for name, day := range map[string]int{"my_first": 1, "second": 2, "future": 1e6, "copy": 2} {
		run := newRun(t, runs, name, day)
		complete(t, run)
		title := strings.NewReplacer("copy", "second", "_", `\_`).Replace(name)
		check(t, runs.PutUnsynced(ctx, run.Key("report", "report.md"), []byte("# "+title+"\n\ntext")))
	}
	resumed := newRun(t, runs, "resumed", -100)
	complete(t, resumed)
	check(t, errors.Join(resumed.NoteRead(ctx, nil, ""), resumed.NoteFinished(ctx)))

	history, err := ReadHistory(ctx, runs, "nightly")
	check(t, err)
	var names []string
	for _, entry := range history {
		names = append(names, entry.Name)
	}
	if !slices.Equal(names, []string{"resumed", "second", "my_first", "future"}) || slices.ContainsFunc(history, Entry.IsCopy) {
		t.Errorf("the history is %+v", history)
	}
}
