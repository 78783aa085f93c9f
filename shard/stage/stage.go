// Package stage maps one of a run's graphs, with all that scoring on it needs.
package stage

import (
	"context"
	"sync"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/science/catalog"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/interaction"
	"github.com/meander/meander/internal/science/segment"
	"github.com/meander/meander/shard"
)

// Stage is safe for concurrent use. All that it returns points into mapped
// files, and must not be touched after Close.
type Stage struct {
	Run   *shard.Run
	Index int // in Run.Stages

	Graph   *graph.Graph
	Holdout *graph.Holdout
	History *interaction.History

	mutex    sync.Mutex
	mapped   map[shard.File]array.Set
	releases []func()
}

// Open maps stage index of a run.
func Open(ctx context.Context, run *shard.Run, index int) (*Stage, error) {
	s := &Stage{Run: run, Index: index, mapped: map[shard.File]array.Set{}}
	planned := run.Stages[index]
	var sets []array.Set
	for _, file := range []shard.File{planned.Graph, planned.Holdout, run.Datasets[planned.Dataset].History} {
		set, err := s.file(ctx, file)
		if err != nil {
			s.Close()
			return nil, err
		}
		sets = append(sets, set)
	}
	s.Graph = graph.FromArrays(sets[0])
	s.Holdout = graph.HoldoutFromArrays(sets[1])
	s.History = interaction.HistoryFromArrays(sets[2])
	return s, nil
}

// UserID returns the id of one of the graph's users.
func (s *Stage) UserID(user uint32) []byte { return s.History.UserIDs.At(s.Holdout.UserRef[user]) }

// ItemID returns the id of one of the graph's or the hold-out's items.
func (s *Stage) ItemID(item uint32) []byte { return s.History.ItemIDs.At(s.Holdout.ItemRef[item]) }

// Catalog returns the data set's catalogue. Holdout.ItemRef leads to its entries.
func (s *Stage) Catalog(ctx context.Context) (*catalog.Catalog, error) {
	set, err := s.file(ctx, s.Run.Datasets[s.Run.Stages[s.Index].Dataset].Catalog)
	if err != nil {
		return nil, err
	}
	return catalog.FromArrays(set), nil
}

// Groups returns the segmentation of one of Run.Cells, or nil if it has none.
func (s *Stage) Groups(ctx context.Context, cell int) (*segment.Assignment, error) {
	id := s.Run.Cells[cell].Segmentation
	if id == "" {
		return nil, nil
	}
	set, err := s.file(ctx, s.Run.Stages[s.Index].Segmentations[id].File)
	if err != nil {
		return nil, err
	}
	return segment.FromArrays(set), nil
}

// Close unmaps the stage's files.
func (s *Stage) Close() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, release := range s.releases {
		release()
	}
	s.releases = nil
	clear(s.mapped)
}

// file maps a snapshot the first time that it is asked for.
func (s *Stage) file(ctx context.Context, file shard.File) (array.Set, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if set, ok := s.mapped[file]; ok {
		return set, nil
	}
	set, release, err := OpenFile(ctx, s.Run, file)
	if err != nil {
		return nil, err
	}
	s.mapped[file], s.releases = set, append(s.releases, release)
	return set, nil
}
