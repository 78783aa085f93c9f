package plan

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/support/store"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/internal/support/synthetic"
	"github.com/meander/meander/shard"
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

func makePlan(t *testing.T, folder, text string, options Options) (*Plan, error) {
	t.Helper()
	return Make(t.Context(), must(sweep.Parse(filepath.Join(folder, "s.yaml"), []byte(text))), options)
}

// stored stores a plan as a run of its own.
func stored(t *testing.T, p *Plan) *shard.Run {
	t.Helper()
	run := &shard.Run{Store: must(store.Open(t.Context(), t.TempDir())), Name: "run", Manifest: p.Manifest}
	if err := errors.Join(p.Store(t.Context(), run), run.Create(t.Context())); err != nil {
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
	first := must(makePlan(t, folder, text, Options{}))
	want := checksums(t, stored(t, first))
	if len(want) != 2+2*2*3*3 {
		t.Fatalf("the snapshots are %q", slices.Sorted(maps.Keys(want)))
	}

	// Past its budget, a plan builds its stages a second time.
	moved := must(makePlan(t, generate(t, small, false), text, Options{Threads: 3, Shards: 5}))
	for _, f := range moved.folds {
		f.atHand = false
	}
	maps.DeleteFunc(moved.arrays, func(key string, _ array.Set) bool { return strings.Contains(key, "-f1-") })
	if diff := cmp.Diff(want, checksums(t, stored(t, moved))); diff != "" || moved.DefaultName() != first.DefaultName() {
		t.Errorf("%s is not %s: %s", moved.DefaultName(), first.DefaultName(), diff)
	}

	grown := small
	grown.Interactions++
	for _, rival := range []*Plan{
		must(makePlan(t, generate(t, grown, false), text, Options{})),
		must(makePlan(t, folder, text+"\nseed: 2", Options{})),
	} {
		for key := range checksums(t, stored(t, rival)) {
			if want[key] != "" || rival.DefaultName() == first.DefaultName() {
				t.Fatalf("%s would overwrite %s", rival.DefaultName(), key)
			}
		}
	}
}

func TestPassesAndFits(t *testing.T) {
	m := must(makePlan(t, generate(t, small, false), `
datasets: [data]
models:
  - {model: [trw, tfidfrw], beta: {from: 0, to: 1.49, step: 0.01}}
  - {model: trw, walks: 10}
  - {model: ease}
  - {model: routed, seeking: ease, others: {model: ease, l2: 1}}
segments: shannon`, Options{})).Manifest
	var got []string
	for _, pass := range m.Passes {
		got = append(got, fmt.Sprint(len(pass.Cells), pass.Fits, len(pass.Cuts)-1))
	}
	if want := []string{"150 [] 1", "150 [] 1", "1 [] 1", "1 [0] 1", "1 [0 1] 1"}; !slices.Equal(got, want) {
		t.Errorf("the cells, fits and shards of the passes are %q, want %q", got, want)
	}
}

func TestCuts(t *testing.T) {
	if got := (work{upTo: []float64{0, 30, 40}, users: 60}).cuts(4); !slices.Equal(got, []int{0, 10, 20, 30, 60}) {
		t.Errorf("costly users get the cuts %v", got)
	}
	testenv.Property(t, func(t *rapid.T) {
		w := work{upTo: []float64{0}}
		for _, cost := range rapid.SliceOfN(rapid.Float64Range(1, 1e12), 1, 20).Draw(t, "costs") {
			w.upTo = append(w.upTo, w.total()+cost)
		}
		w.users = len(w.upTo) - 1 + rapid.IntRange(0, 100).Draw(t, "more users")
		shards := rapid.IntRange(1, 150).Draw(t, "shards")
		cuts := w.cuts(shards)
		if !slices.IsSorted(cuts) || len(slices.Compact(cuts)) != 1+min(shards, w.users) || cuts[0] != 0 || cuts[len(cuts)-1] != w.users {
			t.Fatal(cuts)
		}
	})
}

func TestAFitTooLargeIsRefusedUnlessOthersCompute(t *testing.T) {
	folder := generate(t, synthetic.Shape{Users: 2000, Items: 8000, Interactions: 100_000, Seed: 1}, false)
	const text, need = "datasets: [data]\nmodels: [ease]", "of memory, and this machine has 64 MiB"
	if _, err := makePlan(t, folder, text, Options{Memory: 64 << 20}); !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), need) {
		t.Errorf("alone: %v", err)
	}
	if p := must(makePlan(t, folder, text, Options{Memory: 64 << 20, Cluster: true})); !strings.Contains(fmt.Sprint(p.Notices), need) {
		t.Errorf("on a cluster: %q", p.Notices)
	}
}

func TestAGenomeOfFullSize(t *testing.T) {
	if testing.Short() {
		t.Skip("it writes and reads 16 million relevances")
	}
	folder := generate(t, synthetic.Shape{Users: 3000, Items: 14_000, Interactions: 200_000, Seed: 1}, true)
	p := must(makePlan(t, folder, `
datasets: [{path: data, genome: data/genome-scores.csv}]
models: [popular]
segments: [{method: buckets}, {method: iwbuckets, distance: cosine}, {method: shannon}]`, Options{Threads: 2}))
	if genome := p.folds[0].catalog.Genome; genome.Rows.Len() != 14_000 || genome.Tags.Len() != 1128 {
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
		if err := store.PutFile(t.Context(), s3.URL+"/"+name, func(w io.Writer) error { _, err := w.Write(data); return err }); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"data/ratings.csv", "data/movies.csv"} {
		upload(name, must(os.ReadFile(filepath.Join(folder, name))))
	}
	upload("bad.csv", []byte("user,item,rating\n1,1,5\n1,2,five\n"))
	text := "models: [popular]\nbase: " + s3.URL + "\ndatasets: "

	local := must(makePlan(t, folder, "models: [popular]\ndatasets: data", Options{}))
	remote := must(makePlan(t, t.TempDir(), text+"data", Options{}))
	if path := remote.Manifest.Datasets[0].Inputs[0].Path; remote.DefaultName() != local.DefaultName() || path != s3.URL+"/data/ratings.csv" {
		t.Errorf("%s from %s is not %s", remote.DefaultName(), path, local.DefaultName())
	}
	for _, want := range []string{"bad.csv:3: ", "missing.csv: "} {
		name, _, _ := strings.Cut(want, ":")
		if _, err := makePlan(t, folder, text+name, Options{}); !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), s3.URL+"/"+want) {
			t.Errorf("%s gives %v", name, err)
		}
	}
	if left := must(os.ReadDir(scratch)); len(left) > 0 {
		t.Errorf("%s is left behind", left[0].Name())
	}
}
