package release

import (
	"flag"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/meander/meander/formats/result"
	"github.com/meander/meander/internal/support/store"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/stage"
	"github.com/meander/meander/test/testenv"
)

var update = flag.Bool("update", false, "pin what is new, and what has moved under a new version")

const pinsFile = "testdata/pinned.txt"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// pin is a digest of some bits, with the versions that vouch for them.
type pin struct{ versions, digest string }

// TestNoBitMovesUnnoticed holds every split's graphs, and every cell's id, lists,
// scores and metrics, to their pinned digests.
func TestNoBitMovesUnnoticed(t *testing.T) {
	dir, names := everySweep(t)
	now := map[string]pin{}
	for _, name := range names {
		testenv.Run(t, dir, nil, testenv.Binary(t), "run", name+".yaml", "--run", name)
		run := must(shard.Open(t.Context(), must(store.Open(t.Context(), filepath.Join(dir, "runs"))), name))
		pinStages(t, run, now)
		pinCells(t, run, now)
	}

	pinned := map[string]pin{}
	for line := range strings.Lines(testenv.ReadFile(t, pinsFile)) {
		fields := strings.Fields(line)
		pinned[strings.Join(fields[2:], " ")] = pin{fields[0], fields[1]}
	}
	var text strings.Builder
	for _, what := range slices.Sorted(maps.Keys(now)) {
		switch was, is := pinned[what], now[what]; {
		case was.versions == is.versions && was.digest != is.digest:
			t.Errorf("the bits of %s have moved; if that is meant, raise the version in package shard and run this test with -update", what)
		case was != is && !*update:
			t.Errorf("%s is not pinned under the versions %s; run this test with -update", what, is.versions)
		}
		fmt.Fprintln(&text, now[what].versions, now[what].digest, what)
		delete(pinned, what)
	}
	if len(pinned) > 0 {
		t.Errorf("these are pinned and no longer come up, as when a cell's id changes: %q", slices.Sorted(maps.Keys(pinned)))
	}
	if *update && !t.Failed() {
		testenv.WriteFile(t, pinsFile, text.String())
	}
}

func digest(values ...any) string { return sweep.Digest(fmt.Sprint(values...))[:12] }

func pinStages(t *testing.T, run *shard.Run, pins map[string]pin) {
	for index, planned := range run.Stages {
		s := must(stage.Open(t.Context(), run, index))
		g, h := s.Graph, s.Holdout
		bits := digest(g.Users, g.UserKey, g.Recent, g.Age, g.Strength, h.Edges, h.Users, h.UserRef, h.ItemRef, h.Barred)
		for _, id := range slices.Sorted(maps.Keys(planned.Segmentations)) {
			bits = digest(bits, id, must(s.Arrays(t.Context(), planned.Segmentations[id].File)))
		}
		pins[run.Name+" graph "+planned.ID] = pin{fmt.Sprint(run.Preparation), bits}
		s.Close()
	}
}

func pinCells(t *testing.T, run *shard.Run, pins map[string]pin) {
	lists := make([]strings.Builder, len(run.Cells))
	for _, task := range slices.DeleteFunc(run.Tasks(), shard.Task.IsFit) {
		rows := must(result.Open(must(run.Store.Get(t.Context(), task.Key)), run.Label(task.ID)))
		for group := range rows.RowGroups() {
			for _, block := range must(rows.Blocks(group, func(int) bool { return true })) {
				for n, user := range block.Users {
					items, scores := block.List(n)
					own := &lists[run.Passes[task.Shard.Pass].Cells[block.Cell]]
					fmt.Fprint(own, run.Passes[task.Shard.Pass].Stage, block.K, user, items, scores)
					for _, metric := range block.Metrics {
						fmt.Fprint(own, " ", metric[n])
					}
					own.WriteString("\n")
				}
			}
		}
	}
	for n, cell := range run.Cells {
		// Sorted, since the order of the rows depends on how the users are cut into shards.
		rows := slices.Sorted(strings.Lines(lists[n].String()))
		if len(rows) == 0 {
			t.Errorf("cell %s of %s has no rows", cell.ID, run.Name)
		}
		what := strings.Join([]string{run.Name, cell.Model.Name, cell.Segment.Name, cell.Diversify.Name, cell.ID}, " ")
		pins[what] = pin{fmt.Sprint(run.Preparation, "/", run.Results), digest(rows)}
	}
}
