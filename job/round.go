package job

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/meander/meander/formats/result"
	"github.com/meander/meander/internal/numeric/dense"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/metric"
	"github.com/meander/meander/internal/science/model/blend"
	"github.com/meander/meander/reducer"
	"github.com/meander/meander/shard"
)

// measurement computes the metrics of a round's trials. It is the coordinator.Report of the round's child.
type measurement struct {
	child   *shard.Run
	round   *shard.Round
	threads int
}

func (m measurement) Write(ctx context.Context) (invalid []string, err error) {
	tables, err := reducer.Reduce(ctx, m.child, reducer.Options{Threads: m.threads})
	if lacking, ok := errors.AsType[*reducer.Incomplete](err); ok {
		return slices.Concat(lacking.Damaged, lacking.Missing), nil
	} else if err != nil {
		return nil, err
	}
	for _, row := range tables.Rows {
		figures := map[string]float64{}
		for n, def := range metric.All {
			if !math.IsNaN(row.Values[n]) {
				figures[def.Name] = row.Values[n]
			}
		}
		m.round.Trials[row.Cell].Figures = figures
	}
	for _, failed := range tables.Failed {
		m.round.Trials[failed.Index].Failure = failed.Cause
	}
	return nil, nil
}

// weigh scores a round's shortlists, and fits the blend on them.
func (s *searcher) weigh(ctx context.Context, child *shard.Run, done []shard.Round, round *shard.Round) error {
	if err := s.score(ctx, child); err != nil {
		return err
	}
	g := s.validation.Graph
	reader := &exampleReader{holdout: s.validation.Holdout, logPopularity: blend.LogPopularity(g), column: make([]int, g.Items.Len())}
	for _, part := range child.Shards(0) { // its cells share one pass
		if err := reader.readShard(ctx, child, part); err != nil {
			return err
		}
	}
	return s.steering.Weigh(ctx, done, round, reader.examples, s.Threads)
}

// exampleReader turns the lists of a round of weighing into what a blend is fitted on.
type exampleReader struct {
	holdout       *graph.Holdout
	logPopularity []float32
	column        []int // by item, for the user at hand
	examples      []blend.Example
}

func (r *exampleReader) readShard(ctx context.Context, child *shard.Run, part shard.Shard) error {
	data, err := child.Store.Get(ctx, child.ShardKey(part.ID))
	if err != nil {
		return err
	}
	file, err := result.Open(data, child.Label(part.ID))
	if err != nil {
		return err
	}
	for n := range file.RowGroups() {
		blocks, err := file.Blocks(n, nil)
		if err != nil {
			return err
		}
		for at := range blocks[0].Users {
			r.add(blocks, at)
		}
	}
	return nil
}

// add takes one user's lists, which all have the same items. A user with no
// held-out item among them has nothing to teach.
func (r *exampleReader) add(blocks []result.Block, at int) {
	shortlist, _ := blocks[0].List(at)
	relevant := r.holdout.Relevant(blocks[0].Users[at])
	var e blend.Example
	for column, item := range shortlist {
		r.column[item] = column
		if _, hit := slices.BinarySearch(relevant, item); hit {
			e.Hits = append(e.Hits, column)
		}
	}
	if len(e.Hits) == 0 {
		return
	}
	e.Terms = dense.New[float32](1+len(blocks), len(shortlist))
	for column, item := range shortlist {
		e.Terms.Set(0, column, r.logPopularity[item])
	}
	for n := range blocks {
		row := e.Terms.Row(1 + blocks[n].Cell)
		items, scores := blocks[n].List(at)
		for rank, item := range items {
			row[r.column[item]] = scores[rank]
		}
	}
	r.examples = append(r.examples, e)
}
