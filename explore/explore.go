// Package explore gives one user's lists and zooms in on them, for the terminal
// and for a web page.
//
// It scores on demand from a run's snapshots, by the code that the workers use.
// So it needs no shard, and its lists are the shards' lists.
package explore

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"

	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/science/catalog"
	"github.com/meander/meander/internal/science/distance"
	"github.com/meander/meander/internal/science/interaction"
	"github.com/meander/meander/internal/science/serve"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/stage"
)

// Past either of these, an Explorer closes all that it has open and starts anew,
// which bounds its memory however many cells are visited.
const (
	mostStages  = 4
	mostScorers = 8
)

// Explorer answers questions about one run, one at a time. It is safe to share,
// and what it returns outlives it.
type Explorer struct {
	// Filter limits the items of every list. Set it before the first question.
	Filter serve.Filter

	run *shard.Run

	mutex   sync.Mutex
	stages  map[int]*openStage
	scorers map[[2]int]*cellScorer // by stage and cell
}

// openStage is a stage with what all of its cells share.
type openStage struct {
	*stage.Stage
	history *interaction.History
	catalog *catalog.Catalog
	space   *distance.Space
}

// New returns an Explorer of a run, which need not be complete.
func New(ctx context.Context, run *shard.Run) (*Explorer, error) {
	if err := run.CheckKept(ctx); err != nil {
		return nil, err
	}
	if err := run.CheckNotNewer(); err != nil {
		return nil, err
	}
	if run.Searching() {
		return nil, fmt.Errorf("run %s is still searching, so it has no cells to explore; meander rerun finishes it", run.Name)
	}
	if run.Results != shard.ResultsVersion {
		slog.Warn("the run has an earlier results version, so the lists that are scored now can differ from those that it evaluated",
			"run", run.Name, "version", run.Results)
	}
	return &Explorer{run: run, stages: map[int]*openStage{}, scorers: map[[2]int]*cellScorer{}}, nil
}

// Close unmaps the run's files. The Explorer can be used again.
func (e *Explorer) Close() {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.closeAll()
}

func (e *Explorer) closeAll() {
	for _, scorer := range e.scorers {
		scorer.release()
	}
	for _, s := range e.stages {
		s.Close()
	}
	clear(e.scorers)
	clear(e.stages)
}

// onCell answers a question about one of the run's cells, given the stages that
// its final lists come from: one, or under scope: group one for each group.
func onCell[T any](ctx context.Context, e *Explorer, id string, answer func(cell int, stages []*openStage) (T, error)) (result T, err error) {
	cell, err := e.run.FindCell(id)
	if err != nil {
		return result, err
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if len(e.stages) > mostStages || len(e.scorers) > mostScorers {
		e.closeAll()
	}
	err = parallel.Guard(func() error {
		var stages []*openStage
		for _, pass := range e.run.Passes {
			if e.run.Stages[pass.Stage].Split == shard.Validation || !slices.Contains(pass.Cells, cell) {
				continue
			}
			s, err := e.stage(ctx, pass.Stage)
			if err != nil {
				return err
			}
			stages = append(stages, s)
		}
		if len(stages) == 0 {
			return fmt.Errorf("the run's plan lacks cell %s", id)
		}
		result, err = answer(cell, stages)
		return err
	})
	return result, err
}

func (e *Explorer) stage(ctx context.Context, index int) (_ *openStage, err error) {
	if s := e.stages[index]; s != nil {
		return s, nil
	}
	s := &openStage{}
	if s.Stage, err = stage.Open(ctx, e.run, index); err != nil {
		return nil, err
	}
	if s.catalog, err = s.Catalog(ctx); err == nil {
		s.space, err = s.Distances(ctx)
	}
	if err == nil {
		s.history, err = s.History(ctx, e.run.Stages[index].Dataset)
	}
	var barred serve.Barred
	if err == nil {
		barred, err = e.Filter.Apply(s.ItemIDs)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	barred.Restrict(s.Graph, s.Holdout)
	e.stages[index] = s
	return s, nil
}

// Item is an item as people know it.
type Item struct {
	ID     string   `json:"id"`
	Title  string   `json:"title,omitempty"`
	Genres []string `json:"genres,omitempty"`
}

// item describes an item by its number in the data set.
func (s *openStage) item(ref uint32) Item {
	item := Item{ID: s.ItemIDs.String(ref)}
	if s.catalog.Titles.Len() > 0 {
		item.Title = s.catalog.Titles.String(ref)
	}
	if genres := s.catalog.Genres; genres.Present() {
		for _, genre := range genres.Rows.Row(ref) {
			item.Genres = append(item.Genres, genres.Tags.String(genre))
		}
	}
	return item
}
