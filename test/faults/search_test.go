package faults

import (
	"bytes"
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/meander/meander/shard"
	"github.com/meander/meander/test/testenv"
)

const smallSearch = `
datasets: [{path: data}]
models: [p3, itemknn, {model: ease, recency: 0}]
search: {effort: 0.1}
`

// sameSearch holds a search's files to those of an undisturbed one.
func (s *site) sameSearch(run string) {
	for _, file := range []string{"metrics.csv", "trials.parquet", "best.yaml", "selected.json"} {
		if want := s.get("undisturbed/report/" + file); want == nil || !bytes.Equal(s.get(run+"/report/"+file), want) {
			s.Errorf("the %s of %s differs", file, run)
		}
	}
	if s.get(run+"/rounds/1/run.json") != nil {
		s.Errorf("%s still has its rounds", run)
	}
}

// One search is killed again and again, each time a little further on.
func TestSearchKilledInEachPhase(t *testing.T) {
	s := newSiteWith(t, 1, true)
	s.write("sweep.yaml", smallSearch)
	s.succeed("run", "sweep.yaml", "--run", "undisturbed", "--local", "--threads", "1")
	worker := s.meander("worker")
	for _, writing := range []string{
		"rounds/1/trials.json", "rounds/2/run.json", "rounds/3/shards/", "rounds/5/trials.json", night + "/run.json", night + "/shards/", "best.yaml",
	} {
		var reached atomic.Bool
		killed, free := context.WithCancel(t.Context())
		s.gate.onWrite(writing, func(w http.ResponseWriter, _ *http.Request) {
			reached.Store(true)
			<-killed.Done()
			w.WriteHeader(http.StatusServiceUnavailable)
		})
		coordinator := s.run(night, "--shards", "2")
		testenv.Eventually(t, "the search writes "+writing, reached.Load)
		coordinator.Kill()
		if s.get(night+"/_SUCCESS") != nil {
			t.Fatalf("the search has _SUCCESS before it wrote %s", writing)
		}
		s.gate.open()
		free()
	}
	s.succeed("rerun", night)
	s.sameSearch(night)
	if times := strings.Count(worker.Output(), "run=night/rounds/1 task=p000-s0000 seconds="); times != 1 {
		t.Errorf("a shard of the first round was done %d times", times)
	}
}

func TestSearchIsCancelledAndResumedByTwoCoordinators(t *testing.T) {
	s := newSite(t)
	s.write("sweep.yaml", smallSearch)
	s.succeed("run", "sweep.yaml", "--run", "undisturbed", "--local")
	coordinator := s.run(night)
	s.hear(coordinator, "progress")
	if got := s.status(night); got.State != shard.Running || got.Shards.Pending == 0 {
		t.Errorf("the search is %s, with the shards %+v", got.State, got.Shards)
	}
	s.exits(s.meander("report", night), 1, "still searching")
	s.exits(s.meander("recommend", night, "--user", "1"), 1, "no cell is best yet")
	s.exits(s.meander("explore", night, "--listen", "127.0.0.1:0"), 1, "still searching")
	s.succeed("cancel", night)
	s.exits(coordinator, 1, "cancelled", "meander rerun night")
	s.nats.awaitEmpty()
	if got := s.status(night).State; got != shard.Cancelled {
		t.Errorf("the search is %s", got)
	}

	first, second := s.run(night), s.meander("rerun", night)
	s.meander("worker")
	s.meander("worker")
	s.exits(first, 0)
	s.exits(second, 0)
	s.sameSearch(night)
}

func TestAWatchFollowsASearchToItsEnd(t *testing.T) {
	s := newSite(t)
	s.write("sweep.yaml", smallSearch)
	coordinator := s.run(night)
	s.hear(coordinator, "progress")
	watch := s.meander("status", night, "--watch", "--json")
	s.hear(watch, `"over":false`)
	s.meander("worker")
	s.exits(watch, 0, `"over":true`)
	s.exits(coordinator, 0)
}
