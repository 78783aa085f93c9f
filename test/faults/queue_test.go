package faults

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/meander/meander/shard"
)

func TestNATSRestarted(t *testing.T) {
	for name, wipe := range map[string]bool{"with its disk": false, "wiped": true} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			coordinator, worker, release := s.midShard()
			s.nats.nodes[0].Kill()
			s.hear(coordinator, "lost the connection to NATS")
			release() // so that the worker's word is lost
			s.hear(worker, "task done run=night task="+victim)
			s.nats.restart(wipe)
			s.completes(coordinator, night)
		})
	}
}

func TestOneOfThreeNATSNodesKilled(t *testing.T) {
	t.Parallel()
	s := newSiteWith(t, 3, false)
	// This is the stream that a worker makes if it comes before the third node.
	s.nats.ask("there is a stream with one replica", func(ctx context.Context, js jetstream.JetStream) error {
		_, err := js.CreateStream(ctx, jetstream.StreamConfig{
			Name: "MEANDER", Subjects: []string{"meander.work.>"}, Retention: jetstream.WorkQueuePolicy,
		})
		return err
	})
	coordinator, _, release := s.midShard()
	s.nats.leader().Kill()
	release()
	s.completes(coordinator, night)
}

// garbage returns messages that are no tasks, or tasks that nobody planned.
func garbage(run *shard.Run) []string {
	task := func(name, id string) string {
		return fmt.Sprintf(`{"format":1,"results":%d,"run":%q,"run_id":%q,"task":%q,"max_attempts":3}`, run.Results, name, run.ID, id)
	}
	return []string{
		"", "\x00\xff", "{", "null", "[1]", `{"format":1}`, strings.Repeat("[", 100_000),
		task("../outside", victim), task(run.Name, "../../outside"), task(run.Name, "p999-s9999"), task("no such run", victim),
	}
}

func TestGarbageOnTheQueue(t *testing.T) {
	s := newSite(t)
	coordinator := s.run(night)
	s.nats.awaitQueued(night)
	for _, message := range garbage(s.open(night)) {
		s.nats.publish("meander.work.garbage.x", message)
	}
	worker := s.meander("worker")
	s.completes(coordinator, night)
	s.nats.awaitEmpty()
	s.hear(worker, "not a task")
	for folder, want := range map[string]int{s.dir: 3, filepath.Join(s.dir, "runs"): 1} {
		if found, _ := os.ReadDir(folder); len(found) != want {
			t.Errorf("%s holds %v", folder, found)
		}
	}
}

func TestMessagesOfADeletedRun(t *testing.T) {
	s := newSite(t)
	coordinator := s.run(night)
	s.nats.awaitQueued(night)
	coordinator.Kill()
	s.delete(night)
	s.hear(s.meander("worker"), "task dropped")
	s.nats.awaitEmpty()
	if left, err := s.store.List(t.Context(), night); err != nil || len(left) > 0 {
		t.Errorf("the deleted run has %v (%v)", left, err)
	}
	s.completes(s.run(night), night)
}

func TestSmallRunDoesNotWaitBehindALargeOne(t *testing.T) {
	s := newSite(t)
	// The only worker stops for good at the tenth of the large run's 150 shards.
	s.rule(night, "p000-s0009", holds)
	large, _, release := s.midShard("--shards", "50")
	s.write("small.yaml", "datasets: [{name: films, path: data}]\nmodels: [{model: popular}]\n")
	small := s.meander("run", "small.yaml", "--run", "small", "--shards", "1")
	s.nats.awaitQueued("small")
	release()
	s.exits(small, 0)
	s.looksIncomplete(night)
	s.rule(night, "p000-s0009", holds)()
	s.completes(large, night)
}

func TestRerunWithinSecondsOfTheRun(t *testing.T) {
	s := newSite(t)
	worker := s.rigged()
	s.completes(s.run(night), night)
	release := s.rule(night, victim, holds)
	rerun := s.meander("rerun", night, "--shard", victim)
	s.hear(worker, "holding")
	s.looksIncomplete(night)
	release()
	s.completes(rerun, night)
}
