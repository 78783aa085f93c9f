package faults

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/meander/meander/shard"
	"github.com/meander/meander/test/testenv"
)

func (s *site) open(run string) *shard.Run {
	s.Helper()
	opened, err := shard.Open(s.Context(), s.store, run)
	check(s, err)
	return opened
}

func (s *site) delete(run string) {
	entries, err := s.store.List(s.Context(), run)
	check(s, err)
	for _, entry := range entries {
		check(s, s.store.Delete(s.Context(), entry.Key))
	}
}

// harms are the ways in which a file goes wrong. Nil deletes it.
var harms = []struct {
	name string
	do   func(data []byte) []byte
}{
	{"deleted", func([]byte) []byte { return nil }},
	{"emptied", func(data []byte) []byte { return data[:0] }},
	{"cut short", func(data []byte) []byte { return data[:len(data)/2] }},
	{"bit-flipped", flip},
}

// flip changes one bit, and never changes it back.
func flip(data []byte) []byte {
	data = slices.Clone(data)
	if at := slices.IndexFunc(data[len(data)/2:], func(b byte) bool { return b&4 == 0 }); at >= 0 {
		data[len(data)/2+at] |= 4
	}
	return data
}

// harm changes a file of the store, if it is there.
func (s *site) harm(key string, do func([]byte) []byte) {
	s.Helper()
	data := s.get(key)
	if data == nil {
		return
	}
	if data = do(data); data == nil {
		check(s, s.store.Delete(s.Context(), key))
	} else {
		check(s, s.store.PutUnsynced(s.Context(), key, data))
	}
}

// harmCache flips a bit in every copy that the site's processes have fetched, and counts them.
func (s *site) harmCache() (copies int) {
	files, err := filepath.Glob(filepath.Join(s.cache, "meander-blob-*"))
	check(s, err)
	for _, file := range files {
		if data, err := os.ReadFile(file); err == nil && filepath.Ext(file) == "" {
			draft := filepath.Join(s.cache, "harmed")
			check(s, os.WriteFile(draft, flip(data), 0o600))
			check(s, os.Rename(draft, file))
			copies++
		}
	}
	return copies
}

func TestDamagedShard(t *testing.T) {
	s := newSite(t)
	s.meander("worker")
	s.completes(s.run(night), night)
	s.completes(s.run("other"), "other")
	run := s.open(night)
	key := run.ShardKey(victim)
	whole := s.get(key)
	mend := func(name string, do func([]byte) []byte) {
		s.harm(key, do)
		s.completes(s.meander("rerun", night), night)
		if !bytes.Equal(s.get(key), whole) {
			t.Errorf("a shard that was %s is not whole after a rerun", name)
		}
	}
	for _, harm := range harms {
		mend(harm.name, harm.do)
	}
	mend("copied from another run", func([]byte) []byte { return s.get("other/shards/" + victim + ".parquet") })
	mend("copied from its neighbor", func([]byte) []byte { return s.get(run.ShardKey("p000-s0001")) })

	s.harm(key, flip)
	s.exits(s.meander("report", night), 1, victim)
	s.looksIncomplete(night)
	s.completes(s.run(night), night)
}

func TestDamagedFit(t *testing.T) {
	s := newSite(t)
	s.completes(s.run(night, "--local"), night)
	run := s.open(night)
	s.harm(run.FitKey(run.Fits[0].ID), flip)
	for _, task := range run.Tasks() {
		if len(task.Needs) > 0 {
			s.harm(task.Key, flip)
		}
	}
	s.meander("worker")
	s.completes(s.meander("rerun", night), night)
}

func TestDamagedSnapshotInTheStore(t *testing.T) {
	s := newSite(t)
	coordinator := s.run(night, "--max-attempts", "1")
	s.nats.awaitQueued(night)
	run := s.open(night)
	s.harm(run.Key(run.Stages[0].Graph.Key), flip)
	s.meander("worker")
	s.exits(coordinator, 1, "checksum")
	s.looksIncomplete(night)
	s.exits(s.meander("rerun", night), 1, "a snapshot is damaged", "meander run")
	s.completes(s.run(night), night)
}

func TestFullFolder(t *testing.T) {
	s := newSite(t)
	// No file can grow past a few blocks, as on a disk with only that much left.
	s.exits(s.spawn("sh", "-c", `ulimit -f 4; exec "$0" run sweep.yaml --run night`, testenv.Binary(t)), 1, "file too large")
	s.looksIncomplete(night)

	lift := s.rule(night, victim, fills)
	s.rigged()
	s.failsOnly(s.run(night), 1, "no space left on device")
	lift()
	s.completes(s.meander("rerun", night), night)
}

func TestS3(t *testing.T) {
	s := newSiteWith(t, 1, true)

	t.Log("down for a while")
	coordinator, worker, release := s.midShard()
	s.s3.Stop()
	release()
	s.hear(worker, "WARN")
	s.s3.Start(t)
	s.completes(coordinator, night)
	worker.Kill()

	t.Log("damaged copies in a worker's cache")
	coordinator = s.meander("rerun", night, "--shard", victim, "--max-attempts", "1")
	s.nats.awaitQueued(night)
	if s.harmCache() == 0 {
		t.Fatal("nothing is cached")
	}
	worker = s.meander("worker")
	s.completes(coordinator, night)
	worker.Kill()

	for run, refusal := range map[string]struct {
		status     int
		code, says string
	}{
		"read-only": {http.StatusForbidden, "AccessDenied", "permission denied"},
		"full":      {http.StatusInsufficientStorage, "XMinioStorageFull", "the store is full"},
	} {
		t.Log(run)
		coordinator = s.run(run, "--max-attempts", "1")
		s.nats.awaitQueued(run)
		s.gate.onWrite("", func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(refusal.status)
			fmt.Fprintf(w, "<Error><Code>%s</Code><Message>the store is %s</Message></Error>", refusal.code, run)
		})
		worker = s.meander("worker")
		s.hear(coordinator, refusal.says)
		s.hear(worker, refusal.says)
		s.looksIncomplete(run)
		s.gate.open()
		s.completes(coordinator, run)
		worker.Kill()
	}
}
