// Package stage maps one of a run's graphs, with all that scoring on it needs.
package stage

import (
	"context"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/catalog"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/interaction"
	"github.com/meander/meander/internal/science/segment"
	"github.com/meander/meander/shard"
)

// Stage is safe for concurrent use. All that it returns points into mapped
// files, and must not be touched after Close.
type Stage struct {
	*Files
	Index int // in Run.Stages

	Graph   *graph.Graph
	Holdout *graph.Holdout
	// UserIDs and ItemIDs are the whole data set's. Holdout.UserRef and ItemRef lead to them.
	UserIDs, ItemIDs array.Strings

	planned func() map[string][]shard.Fit
}

// Open maps stage index of a run.
func Open(ctx context.Context, run *shard.Run, index int) (*Stage, error) {
	s := &Stage{Files: NewFiles(run), Index: index, planned: plannedFits(run, index)}
	planned := run.Stages[index]
	var sets []array.Set
	for _, file := range []shard.File{planned.Graph, planned.Holdout, run.Datasets[planned.Dataset].IDs} {
		set, err := s.Arrays(ctx, file)
		if err != nil {
			s.Close()
			return nil, err
		}
		sets = append(sets, set)
	}
	ids := interaction.HistoryFromArrays(sets[2])
	s.Graph, s.Holdout, s.UserIDs, s.ItemIDs = graph.FromArrays(sets[0]), graph.HoldoutFromArrays(sets[1]), ids.UserIDs, ids.ItemIDs
	s.Holdout.Users = planned.Sample.Of(s.Holdout.Users)
	return s, nil
}

// UserID returns the id of one of the graph's users, or of a guest.
func (s *Stage) UserID(user uint32) []byte {
	if guest, ok := s.Holdout.Guest(user); ok {
		return s.Holdout.Guests.IDs.At(guest)
	}
	return s.UserIDs.At(s.Holdout.UserRef[user])
}

// HistoryOf returns what a model starts from for one of the graph's users, or for a guest.
func (s *Stage) HistoryOf(user uint32) graph.History { return s.Holdout.History(s.Graph, user) }

// ItemID returns the id of one of the graph's or the hold-out's items.
func (s *Stage) ItemID(item uint32) []byte { return s.ItemIDs.At(s.Holdout.ItemRef[item]) }

// Catalog returns the data set's catalogue. Holdout.ItemRef leads to its entries.
func (s *Stage) Catalog(ctx context.Context) (*catalog.Catalog, error) {
	set, err := s.Arrays(ctx, s.Run.Datasets[s.Run.Stages[s.Index].Dataset].Catalog)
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
	segmentation := s.Run.Stages[s.Index].Segmentations[id]
	if segmentation == nil {
		return nil, fault.Damagedf("the graph %s lacks the segmentation %s", s.Run.Stages[s.Index].ID, id)
	}
	set, err := s.Arrays(ctx, segmentation.File)
	if err != nil {
		return nil, err
	}
	return segment.FromArrays(set), nil
}
