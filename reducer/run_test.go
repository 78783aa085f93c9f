package reducer

import (
	"fmt"
	"io"
	"math"
	"slices"
	"testing"

	"github.com/meander/meander/formats/result"
	"github.com/meander/meander/formats/snapshot"
	"github.com/meander/meander/internal/numeric/rng"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/metric"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/science/segment"
	"github.com/meander/meander/internal/support/store"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
)

const (
	users = 60
	items = 40
)

var cutoffs = []int{2, 5}

// madeUp is a run whose figures a test dictates. It has one pass for each of
// its splits, with every cell in it.
type madeUp struct {
	cells  []sweep.Cell
	splits []string
	rule   sweep.Select
	// cuts divide the users into shards, and grain into row groups.
	cuts  []int
	grain int
	// figure gives every metric of a user. Without it they are noise, with nulls.
	figure func(cell int, split string, user uint32) float64
}

func cellOf(model string, values param.Values) sweep.Cell {
	return sweep.Cell{ID: fmt.Sprint(model, values), Dataset: "d", Model: param.Setting{Name: model, Values: values}}
}

func groupOf(cell sweep.Cell, user uint32) string {
	switch {
	case cell.Segmentation == "":
		return segment.All
	case user%3 == 0:
		return segment.Seeking
	}
	return segment.Others
}

// list gives later cells a wider choice of items, and so a higher gini.
func list(cell, k int, user uint32) (listed []uint32) {
	for n := range min(k, int(user%7)) {
		listed = append(listed, (user%uint32(1+8*cell)+uint32(n))%items)
	}
	return listed
}

func (m madeUp) value(cell int, split string, k, column int, user uint32) float64 {
	if m.figure != nil {
		return m.figure(cell, split, user)
	}
	random := rng.New(fmt.Sprint(cell, split, k, column), int(user))
	if value := random.Float64(); value > 0.1 && column > 0 {
		return value
	}
	return math.NaN()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (m madeUp) store(t *testing.T) *shard.Run {
	t.Helper()
	runs, err := store.Open(t.Context(), t.TempDir())
	check(t, err)
	run := &shard.Run{Store: runs, Name: "run", Manifest: &shard.Manifest{ID: "id", Cells: m.cells}}
	run.Sweep.Evaluate = sweep.Evaluate{K: cutoffs, Select: m.rule}

	holdout := graph.Holdout{Limit: items, ItemRef: make([]uint32, items)}
	for user := range uint32(users) {
		holdout.Users, holdout.UserRef = append(holdout.Users, user), append(holdout.UserRef, user)
	}
	file := shard.File{Key: "holdout"}
	check(t, runs.Put(t.Context(), run.Key(file.Key), func(w io.Writer) (err error) {
		file.Checksum, err = snapshot.Write(w, "", holdout.Arrays())
		return err
	}))
	for n, split := range m.splits {
		pass := shard.Pass{Stage: n, Cuts: slices.Concat([]int{0}, m.cuts, []int{users})}
		for cell := range m.cells {
			pass.Cells = append(pass.Cells, cell)
		}
		run.Stages = append(run.Stages, shard.Stage{Split: split, Group: segment.All, Holdout: file})
		run.Passes = append(run.Passes, pass)
		for _, planned := range run.Shards(n) {
			m.write(t, run, planned, holdout.Users[planned.From:planned.To])
		}
	}
	return run
}

// write stores a shard with the given users, which need not be the planned ones.
func (m madeUp) write(t *testing.T, run *shard.Run, planned shard.Shard, own []uint32) {
	t.Helper()
	id := func(n uint32) []byte { return fmt.Append(nil, n) }
	header := result.Header{Label: run.Label(planned.ID), Split: m.splits[planned.Pass], UserID: id, ItemID: id, Items: items}
	for _, cell := range m.cells {
		header.Cells = append(header.Cells, result.Cell{ID: cell.ID, Group: func(user uint32) string { return groupOf(cell, user) }})
	}
	check(t, run.Store.Put(t.Context(), run.ShardKey(planned.ID), func(to io.Writer) error {
		w := result.NewWriter(to, header)
		for some := range slices.Chunk(own, m.grain) {
			var blocks []result.Block
			for cell := range m.cells {
				for _, k := range cutoffs {
					blocks = append(blocks, m.block(cell, header.Split, k, some))
				}
			}
			check(t, w.Write(t.Context(), blocks))
		}
		return w.Close()
	}))
}

func (m madeUp) block(cell int, split string, k int, some []uint32) result.Block {
	b := result.Block{
		Cell: cell, K: k, Users: some, Stride: k, Metrics: make([][]float64, len(metric.PerUser)),
		Items: make([]uint32, k*len(some)), Scores: make([]float32, k*len(some)),
	}
	for n, user := range some {
		b.Lengths = append(b.Lengths, uint32(copy(b.Items[n*k:], list(cell, k, user))))
		for column := range b.Metrics {
			b.Metrics[column] = append(b.Metrics[column], m.value(cell, split, k, column, user))
		}
	}
	return b
}

func reduced(t *testing.T, run *shard.Run, options Options) *Tables {
	t.Helper()
	tables, err := Reduce(t.Context(), run, options)
	check(t, err)
	return tables
}
