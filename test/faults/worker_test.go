package faults

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"github.com/meander/meander/shard"
	"github.com/meander/meander/test/testenv"
)

func TestWorkerKilledMidShard(t *testing.T) {
	s := newSite(t)
	coordinator, worker, release := s.midShard()
	worker.Kill()
	release()
	s.looksIncomplete(night)
	s.meander("worker")
	s.completes(coordinator, night)
}

func TestWorkerFrozenPastItsLeaseAndResumed(t *testing.T) {
	s := newSite(t)
	coordinator, frozen, release := s.midShard()
	s.signal(frozen, syscall.SIGSTOP)
	release()
	s.meander("worker")
	s.completes(coordinator, night)

	s.signal(frozen, syscall.SIGCONT)
	s.hear(frozen, "task done run=night task="+victim)
	s.completes(s.meander("report", night), night)
}

// A shard that outlasts its lease stays with its worker, or its one try would not do.
func TestSlowShardIsNotLost(t *testing.T) {
	s := newSite(t)
	coordinator, _, release := s.midShard("--max-attempts", "1")
	s.meander("worker")
	s.hear(coordinator, "no task has finished lately") // after two leases
	release()
	s.completes(coordinator, night)
	if strings.Contains(coordinator.Output(), "failed on its last try") {
		t.Error("the shard was counted as lost")
	}
}

func TestTerminatedWorkerHandsBackAtNoCost(t *testing.T) {
	s := newSite(t)
	coordinator, worker, release := s.midShard("--max-attempts", "1", "--lease", "1h")
	s.signal(worker, syscall.SIGTERM)
	s.exits(worker, 0, "task interrupted")
	release()
	s.meander("worker")
	s.completes(coordinator, night)
}

func TestTerminatedWorkerFinishesWithinItsGrace(t *testing.T) {
	s := newSite(t)
	release := s.rule(night, victim, holds)
	s.run(night)
	worker := s.rigged("-grace", "1h")
	s.hear(worker, "holding")
	s.signal(worker, syscall.SIGTERM)
	release()
	s.exits(worker, 0, "task done run=night task="+victim)
}

// failsOnly holds a run that has ended to one failed task, and returns that.
func (s *site) failsOnly(coordinator *testenv.Process, failedShards int, cause string) shard.FailedTask {
	s.Helper()
	s.exits(coordinator, 1, cause, "meander rerun night")
	s.looksIncomplete(night)
	got := s.status(night)
	want := shard.Counts{Total: shardCount, Done: shardCount - failedShards, Failed: failedShards}
	if got.State != shard.Failed || got.Shards != want || len(got.Failures) != 1 {
		s.Fatalf("the status is %+v, want one failure and %+v", got, want)
	}
	failure := got.Failures[0]
	if !strings.Contains(failure.Cause, cause) || failure.Worker == "" || len(failure.Cells) == 0 || len(failure.Shards) != failedShards {
		s.Fatalf("the failure is %+v", failure)
	}
	s.exits(s.meander("report", night), 1, "incomplete")
	return failure
}

func TestShardThatAlwaysPanics(t *testing.T) {
	s := newSite(t)
	lift := s.rule(night, victim, panics)
	s.rigged()
	if failure := s.failsOnly(s.run(night), 1, "rigged to panic"); failure.ID != victim || failure.Tries != 3 || failure.Users == 0 {
		t.Errorf("the failure is %+v", failure)
	}
	lift()
	s.completes(s.meander("rerun", night), night)
}

func TestShardThatAlwaysKillsItsWorker(t *testing.T) {
	s := newSite(t)
	lift := s.rule(night, victim, kills)
	coordinator := s.run(night, "--max-attempts", "2")
	s.exits(s.rigged(), -1)
	s.nats.restart(true) // the count is not NATS's
	s.exits(s.rigged(), -1)
	s.rigged()
	if failure := s.failsOnly(coordinator, 1, "lost: the worker"); failure.ID != victim || failure.Tries != 2 {
		t.Errorf("the failure is %+v", failure)
	}
	lift()
	s.completes(s.meander("rerun", night), night)
}

func TestShardsFailWithTheirFit(t *testing.T) {
	s := newSite(t)
	coordinator := s.run(night)
	s.nats.awaitQueued(night)
	fit := s.open(night).Fits[0].ID
	lift := s.rule(night, fit, panics)
	s.rigged()
	if failure := s.failsOnly(coordinator, 4, "rigged to panic"); failure.ID != fit {
		t.Errorf("the failure is %+v", failure)
	}
	lift()
	s.completes(s.run(night), night)
}

func TestUnfitWorkerCostsNoTry(t *testing.T) {
	for cause, start := range map[string]func(*site) *testenv.Process{
		"wrong --store":   func(s *site) *testenv.Process { return s.meander("worker", "--store", s.TempDir()) },
		"results version": func(s *site) *testenv.Process { return s.rigged("-results", "999") },
	} {
		t.Run(cause, func(t *testing.T) {
			s := newSite(t)
			coordinator, unfit := s.run(night, "--max-attempts", "1"), start(s)
			s.hear(unfit, cause)
			s.hear(coordinator, cause)
			s.meander("worker")
			s.completes(coordinator, night)
		})
	}
}

func TestIdleWorkerExits(t *testing.T) {
	s := newSite(t)
	s.exits(s.meander("worker", "--idle-exit", "1s", "--log-format", "json"), 0, `"msg":"stopping for lack of work"`)
}

func TestWorkerHealthAndMetrics(t *testing.T) {
	s := newSite(t)
	address := testenv.Address(t)
	answers := func(page string) bool { return testenv.Answers("http://" + address + page) }
	worker := s.meander("worker", "--listen", address)
	s.completes(s.run(night), night)
	testenv.Eventually(t, "the metrics count the fit and every shard", func() bool {
		response, err := http.Get("http://" + address + "/metrics")
		check(t, err)
		defer response.Body.Close()
		metrics, err := io.ReadAll(response.Body)
		check(t, err)
		done := 0
		_, line, _ := strings.Cut(string(metrics), `meander_worker_tasks_total{outcome="done"}`)
		_, _ = fmt.Sscan(line, &done) // zero will not pass
		return done >= shardCount+1
	})

	s.nats.nodes[0].Kill()
	testenv.Eventually(t, "the worker is not ready", func() bool { return !answers("/readyz") })
	if !answers("/healthz") {
		t.Error("an outage of NATS makes the worker unhealthy")
	}
	s.nats.nodes[0].start()
	testenv.Eventually(t, "the worker is ready", func() bool { return answers("/readyz") })
	s.signal(worker, syscall.SIGTERM)
	s.exits(worker, 0)
}
