package coordinator

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/meander/meander/coordinator/plan"
	"github.com/meander/meander/formats/snapshot"
	"github.com/meander/meander/internal/numeric/rng"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/stage"
	"github.com/meander/meander/test/testenv"
	"github.com/meander/meander/worker/compute"
)

const everyModel = `
datasets:
  - {path: data, genome: data/genome-scores.csv, window: {skip: 3, take: 12}, split: {by: time, test: 3, validation: 2}}
models:
  - {model: [trw, nrrw, tfidfrw], engine: [walk, exact], walks: 200, beta: 0.5, recency: [0, 2]}
  - {model: [itemknn, userknn, bprmf, rp3beta, ease, popular, random], epochs: 2}
  - {model: routed, seeking: anp3, others: itemknn}
  - {model: adaptive, base: p3}
segments:
  - {method: buckets, first: 20}
  - {method: iwbuckets, distance: cosine, features: ratings, first: 20, scope: group}
  - {method: shannon, features: genres, first: 20}
evaluate: {candidates: overlap}`

// writeRatings gives each user 18 items in time order. Those at the positions from
// from onwards depend on seed, and some of them are items that nobody else has.
func writeRatings(t *testing.T, folder string, from, seed int) {
	t.Helper()
	var text strings.Builder
	text.WriteString("userId,movieId,rating,timestamp\n")
	for user := range uint64(60) {
		stream, items := rng.New("ratings", 0).For(user), 60
		var own []int
		for len(own) < 18 {
			if len(own) == from && items == 60 {
				stream, items = rng.New("ratings", seed).For(user), small.Items
			}
			if item := 1 + stream.Below(items); !slices.Contains(own, item) {
				fmt.Fprintf(&text, "%d,%d,4,%d\n", user, item, 1e9+len(own))
				own = append(own, item)
			}
		}
	}
	testenv.WriteFile(t, filepath.Join(folder, "data", "ratings.csv"), text.String())
}

// learned is a digest of every score, tendency and fitted array, by where it is from.
type learned map[string]string

// scoreSink adds each cell's scores to what was learned.
type scoreSink struct {
	learned
	cells []string
	user  string
}

func (s *scoreSink) User(at int, reach []uint32) { s.user = fmt.Sprint(at, reach) }

func (s *scoreSink) Scores(cell int, scores []float32) {
	s.learned[s.cells[cell]] = sweep.Digest(fmt.Sprint(s.learned[s.cells[cell]], s.user, scores))
}

func (s *scoreSink) Common(cell int, scores []float32) { s.Scores(cell, scores) }

func learn(t *testing.T, run *shard.Run, split string) learned {
	t.Helper()
	ctx, all, engine := t.Context(), learned{}, compute.New(1)
	defer engine.Close()
	for n, fit := range run.Fits {
		if run.Stages[fit.Stage].Split != split {
			continue
		}
		if err := engine.Fit(ctx, run, n, func(float64) {}); err != nil {
			t.Fatal(err)
		}
		all[run.Stages[fit.Stage].ID+" "+fit.Key] = sweep.Digest(fmt.Sprint(must(snapshot.Read(must(run.Store.Get(ctx, run.FitKey(fit.ID))))).Arrays))
	}
	for _, pass := range run.Passes {
		if run.Stages[pass.Stage].Split != split {
			continue
		}
		s, sink := must(stage.Open(ctx, run, pass.Stage)), &scoreSink{learned: all}
		for _, cell := range pass.Cells {
			name := run.Stages[pass.Stage].ID + " " + run.Cells[cell].Model.Name + " " + run.Cells[cell].ID
			sink.cells, all[name+" tendency"] = append(sink.cells, name), sweep.Digest(fmt.Sprint(must(s.Groups(ctx, cell))))
		}
		newScorer, release, err := s.Scorers(ctx, pass.Cells)
		if err != nil {
			t.Fatal(err)
		}
		scorer := newScorer()
		for user := range uint32(s.Graph.Users.Len()) {
			scorer.Score(s.Graph.Histories(nil, user), sink)
		}
		release()
		s.Close()
	}
	return all
}

func TestHeldOutItemsChangeNothingThatIsLearned(t *testing.T) {
	folder := generate(t, small, true)
	learnWith := func(split string, from, seed int) learned {
		writeRatings(t, folder, from, seed)
		return learn(t, started(t, folder, everyModel, plan.Options{}), split)
	}
	// The window has the positions from 3 to 14.
	for split, firstHeld := range map[string]int{shard.Test: 12, shard.Validation: 10} {
		before := learnWith(split, firstHeld, 1)
		if diff := cmp.Diff(before, learnWith(split, firstHeld, 2)); diff != "" || len(before) < 150 {
			t.Errorf("%s: of %d things learned, these changed: %s", split, len(before), diff)
		}
	}
	// One training item is enough to show.
	one, other := learnWith(shard.Test, 11, 1), learnWith(shard.Test, 11, 2)
	for name, digest := range one {
		if other[name] == digest && !strings.Contains(name, " random ") {
			t.Errorf("%s does not depend on the last training item", name)
		}
	}
}
