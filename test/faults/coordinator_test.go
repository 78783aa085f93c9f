package faults

import (
	"context"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/meander/meander/shard"
	"github.com/meander/meander/test/testenv"
)

// The gate shows where a coordinator has got to, and keeps it there.
func TestCoordinatorKilledInEachPhase(t *testing.T) {
	s := newSiteWith(t, 1, true)
	s.meander("worker")
	for _, phase := range []struct{ run, writing string }{
		{"preparing", "-graph-"},
		{"planning", "run.json"},
		{"starting", "heartbeat.json"},
		{"scoring", victim + ".parquet"},
		{"reducing", "timings.json"},
		{"reporting", "report.html"},
		{"finishing", "_SUCCESS"},
	} {
		var reached atomic.Bool
		killed, free := context.WithCancel(t.Context())
		s.gate.onWrite(phase.writing, func(w http.ResponseWriter, _ *http.Request) {
			reached.Store(true)
			<-killed.Done()
			w.WriteHeader(http.StatusServiceUnavailable)
		})
		coordinator := s.run(phase.run)
		testenv.Eventually(t, "the coordinator is "+phase.run, reached.Load)
		coordinator.Kill()
		if phase.run != "reporting" && phase.run != "finishing" { // whose shards are all verified
			s.looksIncomplete(phase.run)
		}
		if s.get(phase.run+"/_SUCCESS") != nil {
			t.Errorf("%s has _SUCCESS", phase.run)
		}
		s.gate.open()
		free()
		s.completes(s.run(phase.run), phase.run)
	}
}

func TestTwoCoordinatorsOnOneRun(t *testing.T) {
	s := newSite(t)
	first, second := s.run(night), s.run(night, "--shards", "3") // whichever plans first, its plan holds
	s.hear(first, "progress")
	s.hear(second, "progress")
	s.meander("worker")
	s.meander("worker")
	s.exits(second, 0)
	s.completes(first, night)
}

func TestResumingRedoesNoFinishedShard(t *testing.T) {
	s := newSite(t)
	coordinator, worker, release := s.midShard()
	coordinator.Kill()
	worker.Kill()
	release()
	s.rule(night, "p000-s0000", panics)
	s.rule(night, "p000-s0001", panics)
	s.rigged()
	s.completes(s.run(night), night)
}

func TestInterruptTakesTheRunOffTheQueue(t *testing.T) {
	s := newSite(t)
	coordinator := s.run(night)
	s.nats.awaitQueued(night)
	if got := s.status(night).State; got != shard.Running {
		t.Errorf("the run is %s", got)
	}
	s.signal(coordinator, os.Interrupt)
	s.exits(coordinator, 1, "meander rerun night")
	s.nats.awaitEmpty()
	if got := s.status(night).State; got != shard.Cancelled {
		t.Errorf("the run is %s", got)
	}
	s.completes(s.meander("rerun", night, "--local"), night)
}

func TestCancel(t *testing.T) {
	s := newSite(t)
	coordinator, worker, release := s.midShard()
	watcher := s.meander("status", night, "--watch")
	s.hear(watcher, "running")
	s.succeed("cancel", night, "--nats", "")
	s.exits(coordinator, 1, "cancelled")
	s.exits(watcher, 1, "cancelled")
	s.hear(worker, "task dropped run=night task="+victim)
	s.nats.awaitEmpty()
	s.looksIncomplete(night)
	release()
	s.completes(s.run(night), night)
}

func TestCancelClearsTheQueueOfADeadCoordinator(t *testing.T) {
	s := newSite(t)
	coordinator := s.run(night)
	s.nats.awaitQueued(night)
	coordinator.Kill()
	s.succeed("cancel", night)
	s.nats.awaitEmpty()
}

func TestRunDeletedUnderItsCoordinator(t *testing.T) {
	s := newSite(t)
	coordinator, worker, _ := s.midShard()
	s.delete(night)
	s.exits(coordinator, 1, "the run was deleted")
	s.hear(worker, "task dropped run=night task="+victim)
	s.nats.awaitEmpty()
}

func TestCoordinatorSaysThatNoWorkerIsThere(t *testing.T) {
	s := newSite(t)
	coordinator := s.run(night)
	s.hear(coordinator, "no worker is connected")
	s.meander("worker")
	s.completes(coordinator, night)
}

func TestTimeoutLeavesARunThatResumes(t *testing.T) {
	s := newSite(t)
	first := s.run(night)
	s.nats.awaitQueued(night)
	first.Kill()
	timed := s.run(night, "--timeout", "2s")
	s.exits(timed, 1, "--timeout of 2s has passed")
	s.looksIncomplete(night)
	if strings.Contains(timed.Output(), "progress") { // unless the machine is so slow that it never began
		s.nats.awaitEmpty()
		if got := s.status(night).State; got != shard.Stalled {
			t.Errorf("the run is %s", got)
		}
	}
	s.exits(s.meander("rerun", night, "--nats", ""), 64, "began on a cluster")
	s.meander("worker")
	s.completes(s.meander("rerun", night), night)
}

// Two coordinators that end a search, or upgrade a run, can each store a plan.
func TestACoordinatorFollowsAPlanThatReplacesItsOwn(t *testing.T) {
	s := newSite(t)
	coordinator := s.run(night)
	s.nats.awaitQueued(night)
	other := s.open(night)
	other.ID = "OTHER"
	check(s, other.Replace(t.Context()))
	s.meander("worker")
	s.completes(coordinator, night)
}
