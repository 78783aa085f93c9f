package faults

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/meander/meander/internal/support/store"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/test/testenv"
)

const (
	// sweepFile has three passes, and one of them needs a fit.
	sweepFile = `name: nightly
datasets: [{name: films, path: data}]
models: [{model: trw, walks: 200, beta: [0, 0.5]}, {model: itemknn}, {model: popular}]
`
	// night is the run that most cases disturb, and victim the shard that they strike.
	night      = "night"
	victim     = "p000-s0002"
	shardCount = 12
)

// site is a folder with data and a sweep, a store, and a NATS cluster. Its
// processes find the last two by their environment.
type site struct {
	*testing.T
	dir, rules string
	env        []string
	store      store.Store
	nats       *natsCluster
	// s3, gate and cache are set where the store is MinIO.
	s3    *testenv.S3
	gate  *gate
	cache string
}

// newSite makes the test parallel, and gives it a folder store and one NATS server.
func newSite(t *testing.T) *site {
	t.Parallel()
	return newSiteWith(t, 1, false)
}

func newSiteWith(t *testing.T, nodes int, onS3 bool) *site {
	s := &site{T: t, dir: t.TempDir(), rules: t.TempDir(), nats: startNATS(t, nodes)}
	location := filepath.Join(s.dir, "runs")
	s.env = []string{"MEANDER_NATS=" + s.nats.url, "MEANDER_LEASE=3s", "MEANDER_THREADS=1"}
	if onS3 {
		s.s3, s.cache = testenv.MinIO(t), t.TempDir()
		s.gate, location = startGate(t, s.s3), s.s3.URL
		s.env = slices.Concat(s.env, s.s3.Env(t), []string{"AWS_ENDPOINT_URL_S3=" + s.gate.url, "MEANDER_CACHE=" + s.cache})
		s.s3.Setenv(t)
	}
	s.env = append(s.env, "MEANDER_STORE="+location)
	var err error
	s.store, err = store.Open(t.Context(), location)
	check(t, err)
	s.write("sweep.yaml", sweepFile)
	s.succeed("generate", "--out", "data", "--users", "200", "--items", "120", "--interactions", "4000")
	return s
}

func (s *site) write(name, text string) {
	check(s, os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o600))
}

func (s *site) spawn(program string, args ...string) *testenv.Process {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = s.dir, append(os.Environ(), s.env...)
	return testenv.Start(s.T, cmd)
}

// meander starts the shipped binary.
func (s *site) meander(args ...string) *testenv.Process { return s.spawn(testenv.Binary(s.T), args...) }

// succeed runs the shipped binary to exit status 0, and returns its standard output.
func (s *site) succeed(args ...string) string {
	s.Helper()
	return testenv.Run(s.T, s.dir, s.env, testenv.Binary(s.T), args...)
}

// run starts a coordinator for the sweep.
func (s *site) run(name string, flags ...string) *testenv.Process {
	return s.meander(append([]string{"run", "sweep.yaml", "--run", name, "--shards", "4"}, flags...)...)
}

// rigged starts a worker that obeys the site's rules.
func (s *site) rigged(flags ...string) *testenv.Process {
	return s.spawn(self(s.T), append([]string{"worker", "-rules", s.rules}, flags...)...)
}

// rule makes rigged workers do something to a task, until lift is called.
func (s *site) rule(run, task, action string) (lift func()) {
	file := ruleFile(s.rules, run, task, action)
	check(s, os.WriteFile(file, nil, 0o600))
	return func() { check(s, os.RemoveAll(file)) }
}

// midShard starts the night's run and one worker, and returns when that worker is
// in the middle of the victim. It stays there until release is called.
func (s *site) midShard(flags ...string) (coordinator, worker *testenv.Process, release func()) {
	s.Helper()
	release = s.rule(night, victim, holds)
	coordinator, worker = s.run(night, flags...), s.rigged()
	s.hear(worker, "holding")
	return coordinator, worker, release
}

// hear waits until a process has said something.
func (s *site) hear(p *testenv.Process, words string) {
	s.Helper()
	testenv.Eventually(s, "a process says: "+words, func() bool {
		ended := p.Ended()
		said := strings.Contains(p.Output(), words)
		if ended && !said {
			s.Fatalf("%s ended without saying %q", p, words)
		}
		return said
	})
}

// exits waits for a process to end with a status, having said all of words.
func (s *site) exits(p *testenv.Process, status int, words ...string) {
	s.Helper()
	if got := p.ExitCode(s); got != status {
		s.Fatalf("%s ended with status %d, want %d", p, got, status)
	}
	for _, said := range words {
		s.hear(p, said)
	}
}

func (s *site) signal(p *testenv.Process, signal os.Signal) {
	if err := p.Process.Signal(signal); !errors.Is(err, os.ErrProcessDone) {
		check(s, err)
	}
}

type status struct {
	State    shard.State
	Shards   shard.Counts
	Report   *string
	Failures []shard.FailedTask
}

func (s *site) status(run string) (found status) {
	s.Helper()
	check(s, json.Unmarshal([]byte(s.succeed("status", run, "--json")), &found))
	return found
}

// get returns a file of the store, or nil.
func (s *site) get(key string) []byte {
	s.Helper()
	data, err := s.store.Get(s.Context(), key)
	if !errors.Is(err, fs.ErrNotExist) {
		check(s, err)
	}
	return data
}

// undisturbed is the metrics.csv of a run in one process, which every site would give.
var undisturbed struct {
	sync.Once
	metrics []byte
}

func (s *site) reference() []byte {
	undisturbed.Do(func() {
		runs := s.TempDir()
		s.succeed("run", "sweep.yaml", "--local", "--store", runs, "--run", "undisturbed")
		undisturbed.metrics, _ = os.ReadFile(filepath.Join(runs, "undisturbed", "report", "metrics.csv"))
	})
	if len(undisturbed.metrics) == 0 {
		s.Fatal("the undisturbed run has no metrics.csv")
	}
	return undisturbed.metrics
}

// completes waits for a coordinator to succeed, and holds its run to the undisturbed one.
func (s *site) completes(coordinator *testenv.Process, run string) {
	s.Helper()
	s.exits(coordinator, 0)
	if !bytes.Equal(s.get(run+"/report/metrics.csv"), s.reference()) {
		s.Fatalf("the metrics.csv of %s is not that of an undisturbed run", run)
	}
	if got := s.status(run); got.State != shard.Complete || got.Report == nil || len(got.Failures) > 0 {
		s.Fatalf("%s ended well, but its status is %+v", run, got)
	}
}

// looksIncomplete fails the test if a script or a reader could take a run for finished.
// A report may be there: it is whole before _SUCCESS is written, and outlasts a damaged shard.
func (s *site) looksIncomplete(run string) {
	s.Helper()
	if s.get(run+"/_SUCCESS") != nil {
		s.Fatalf("%s is incomplete, but has _SUCCESS", run)
	}
	if metrics := s.get(run + "/report/metrics.csv"); metrics != nil && !bytes.Equal(metrics, s.reference()) {
		s.Fatalf("%s is incomplete, but has a report on what there is", run)
	}
	if s.get(run+"/run.json") == nil {
		return
	}
	if got := s.status(run); got.State == shard.Complete || got.Report != nil {
		s.Fatalf("%s is incomplete, but its status is %+v", run, got)
	}
}

func self(t *testing.T) string {
	path, err := os.Executable()
	check(t, err)
	return path
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
