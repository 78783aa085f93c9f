package coordinator

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/meander/meander/coordinator/plan"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/support/store"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/internal/support/synthetic"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/stage"
	"github.com/meander/meander/test/testenv"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var small = synthetic.Shape{Users: 120, Items: 90, Interactions: 2400, Seed: 1}

// generate returns a folder with a data set in its folder data.
func generate(t *testing.T, shape synthetic.Shape, genome bool) string {
	t.Helper()
	folder := t.TempDir()
	if err := must(synthetic.New(shape)).Write(t.Context(), filepath.Join(folder, "data"), synthetic.Options{Genome: genome, Threads: 2}); err != nil {
		t.Fatal(err)
	}
	return folder
}

// start makes a run of a sweep in folder, in a store of its own.
func start(t *testing.T, folder, text string, options plan.Options) (run *shard.Run, notices []string, err error) {
	t.Helper()
	run, err = Start(t.Context(), Request{
		Store: must(store.Open(t.Context(), t.TempDir())), Sweep: must(sweep.Parse(filepath.Join(folder, "s.yaml"), []byte(text))),
	}, options, func(text string) { notices = append(notices, text) })
	return run, notices, err
}

// started returns such a run as its manifest is read back.
func started(t *testing.T, folder, text string, options plan.Options) *shard.Run {
	t.Helper()
	run, _, err := start(t, folder, text, options)
	if err != nil {
		t.Fatal(err)
	}
	return must(shard.Open(t.Context(), run.Store, run.Name))
}

func checksums(t *testing.T, run *shard.Run) map[string]string {
	t.Helper()
	sums := map[string]string{}
	run.EachFile(func(file *shard.File) {
		if sums[file.Key] = file.Checksum; must(run.Store.Stat(t.Context(), run.Key(file.Key))).Size != file.Size {
			t.Errorf("%s does not have its planned size", file.Key)
		}
	})
	return sums
}

func TestSnapshotsDependOnSweepAndDataAlone(t *testing.T) {
	const text = `
datasets: [{path: data, split: {by: random, validation: 2, repeats: 2}}]
models: [trw]
segments: {method: shannon, scope: [all, group]}`
	folder := generate(t, small, false)
	first := started(t, folder, text, plan.Options{})
	want := checksums(t, first)
	if len(want) != 3+2*2*3*3 {
		t.Fatalf("the snapshots are %q", slices.Sorted(maps.Keys(want)))
	}

	moved := started(t, generate(t, small, false), text, plan.Options{Threads: 3, Shards: 5})
	if diff := cmp.Diff(want, checksums(t, moved)); diff != "" || moved.Name != first.Name {
		t.Errorf("%s is not %s: %s", moved.Name, first.Name, diff)
	}

	grown := small
	grown.Interactions++
	for _, rival := range []*shard.Run{
		started(t, generate(t, grown, false), text, plan.Options{}),
		started(t, folder, text+"\nseed: 2", plan.Options{}),
	} {
		for key := range checksums(t, rival) {
			if want[key] != "" || rival.Name == first.Name {
				t.Fatalf("%s would overwrite %s", rival.Name, key)
			}
		}
	}
}

func TestPassesAndFits(t *testing.T) {
	m := started(t, generate(t, small, false), `
datasets: [data]
models:
  - {model: [trw, tfidfrw], beta: {from: 0, to: 1.49, step: 0.01}}
  - {model: trw, walks: 10}
  - {model: ease}
  - {model: routed, seeking: ease, others: {model: ease, l2: 1}}
segments: shannon`, plan.Options{}).Manifest
	var got []string
	for _, pass := range m.Passes {
		got = append(got, fmt.Sprint(len(pass.Cells), pass.Fits, len(pass.Cuts)-1))
	}
	if want := []string{"150 [] 1", "150 [] 1", "1 [] 1", "1 [1] 1", "1 [1 2] 1"}; !slices.Equal(got, want) {
		t.Errorf("the cells, fits and shards of the passes are %q, want %q", got, want)
	}
}

func TestAFitTooLargeIsRefusedUnlessOthersCompute(t *testing.T) {
	folder := generate(t, synthetic.Shape{Users: 2000, Items: 8000, Interactions: 100_000, Seed: 1}, false)
	const text, need = "datasets: [data]\nmodels: [ease]", "of memory, and this machine has 64 MiB"
	if _, _, err := start(t, folder, text, plan.Options{Memory: 64 << 20}); !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), need) {
		t.Errorf("alone: %v", err)
	}
	if _, notices, err := start(t, folder, text, plan.Options{Memory: 64 << 20, Cluster: true}); err != nil || !strings.Contains(fmt.Sprint(notices), need) {
		t.Errorf("on a cluster: %q, %v", notices, err)
	}
}

func TestAGenomeOfFullSize(t *testing.T) {
	if testing.Short() {
		t.Skip("it writes and reads 16 million relevances")
	}
	folder := generate(t, synthetic.Shape{Users: 3000, Items: 14_000, Interactions: 200_000, Seed: 1}, true)
	p := started(t, folder, `
datasets: [{path: data, genome: data/genome-scores.csv}]
models: [popular]
segments: [{method: buckets}, {method: iwbuckets, distance: cosine}, {method: shannon}]`, plan.Options{Threads: 2})
	s := must(stage.Open(t.Context(), p, 0))
	defer s.Close()
	if genome := must(s.Catalog(t.Context())).Genome; genome.Rows.Len() != 14_000 || genome.Tags.Len() != 1128 {
		t.Fatalf("the genome has %d items and %d tags", genome.Rows.Len(), genome.Tags.Len())
	}
	segmentations := p.Manifest.Stages[0].Segmentations
	for _, s := range segmentations {
		if len(segmentations) != 3 || s.Seeking < 300 || s.Others < 300 || s.Unclassified > 30 {
			t.Errorf("one of %d segmentations is %+v", len(segmentations), s)
		}
	}
}

func TestInputsOnS3(t *testing.T) {
	s3 := testenv.MinIO(t)
	s3.Setenv(t)
	folder, scratch := generate(t, small, false), t.TempDir()
	t.Setenv("TMPDIR", scratch)
	upload := func(name string, data []byte) {
		if err := must(store.Open(t.Context(), s3.URL)).PutUnsynced(t.Context(), name, data); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"data/ratings.csv", "data/movies.csv"} {
		upload(name, must(os.ReadFile(filepath.Join(folder, name))))
	}
	upload("bad.csv", []byte("user,item,rating\n1,1,5\n1,2,five\n"))
	text := "models: [popular]\nbase: " + s3.URL + "\ndatasets: "

	local := started(t, folder, "models: [popular]\ndatasets: data", plan.Options{})
	remote := started(t, t.TempDir(), text+"data", plan.Options{})
	if path := remote.Manifest.Datasets[0].Inputs[0].Path; remote.Name != local.Name || path != s3.URL+"/data/ratings.csv" {
		t.Errorf("%s from %s is not %s", remote.Name, path, local.Name)
	}
	// Of a glob's partitions, only those that filter.since needs are read: the oldest is damaged.
	for day := range 9 {
		rows := []byte("user,item,time\n")
		for n := range 20 {
			rows = fmt.Appendf(rows, "%d,%d,2024-01-0%d 10:%02d\n", n%5, (n+day)%17, day+1, n)
		}
		upload(fmt.Sprintf("log/day=2024-01-0%d/part.csv", day+1), append(rows, strings.Repeat("damage\n", 1-min(day, 1))...))
	}
	recent := started(t, t.TempDir(), text+`[{path: "log/day=*", filter: {since: -1d}}]`, plan.Options{})
	if inputs := recent.Manifest.Datasets[0].Inputs; len(inputs) != 3 || inputs[0].Path != s3.URL+"/log/day=2024-01-07/part.csv" {
		t.Errorf("read %v", inputs)
	}
	for _, want := range []string{"bad.csv:3: ", "missing.csv: "} {
		name, _, _ := strings.Cut(want, ":")
		if _, _, err := start(t, folder, text+name, plan.Options{}); !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), s3.URL+"/"+want) {
			t.Errorf("%s gives %v", name, err)
		}
	}
	if left := must(os.ReadDir(scratch)); len(left) > 0 {
		t.Errorf("%s is left behind", left[0].Name())
	}
}
