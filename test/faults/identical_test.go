package faults

import (
	"bytes"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/meander/meander/test/testenv"
)

// The other tests take it for granted that a sweep has one metrics.csv.
func TestMetricsAreIdenticalHoweverTheyAreComputed(t *testing.T) {
	s := newSite(t)
	s.write("sweep.yaml", `
datasets:
  - {name: by-time, path: data, split: {by: time, test: 0.3, validation: 0.1}}
  - {name: at-random, path: data, split: {by: random}}
models:
  - {model: [trw, nrrw, tfidfrw, anp3], engine: [walk, exact], walks: 300, beta: [0, 0.5]}
  - {model: [itemknn, bprmf, popular]}
evaluate: {k: [5, 20]}
`)
	metrics := func(run string, flags ...string) []byte {
		s.succeed(append([]string{"run", "sweep.yaml", "--run", run}, flags...)...)
		return s.get(run + "/report/metrics.csv")
	}
	want := metrics("plain", "--local", "--threads", "1", "--shards", "1")
	if rows := bytes.Count(want, []byte("\n")); rows < 100 {
		t.Fatalf("metrics.csv has only %d rows", rows)
	}
	same := func(run string, flags ...string) {
		if !bytes.Equal(metrics(run, flags...), want) {
			t.Errorf("the metrics.csv of %s differs", run)
		}
	}
	same("2-threads", "--local", "--threads", "2", "--shards", "1")
	same("37-shards", "--local", "--threads", "1", "--shards", "37")
	s.meander("worker", "--threads", "1")
	s.meander("worker", "--threads", "2")
	same("separate-workers", "--shards", "3")

	lines := strings.SplitAfter(testenv.ReadFile(t, s.dir, "data", "ratings.csv"), "\n")
	rows := lines[1 : len(lines)-1]
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	s.write(filepath.Join("data", "ratings.csv"), strings.Join(lines, ""))
	same("shuffled-rows", "--local")
}
