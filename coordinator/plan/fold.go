package plan

import (
	"context"
	"fmt"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/science/segment"
	"github.com/meander/meander/internal/science/split"
	"github.com/meander/meander/shard"
)

// fold makes the stages of one fold of a data set, as often as it is asked to.
type fold struct {
	*source
	plan   *Plan
	number int
	cells  []int // in Manifest.Cells
	// atHand says that all its stages' snapshots are among Plan.arrays.
	atHand bool
}

// staged is a stage in memory.
type staged struct {
	shard.Stage
	graph   *graph.Graph
	holdout *graph.Holdout
	cells   []int
	arrays  map[string]array.Set // its snapshots, by key
}

// file names one of a data set's snapshots.
func (s *source) file(name string) shard.File {
	return shard.File{Key: fmt.Sprintf("snapshots/%s-%s.arrow", name, s.tag)}
}

// id names a data set in files. Different names can have the same slug.
func (s *source) id() string { return fmt.Sprintf("d%d-%s", s.index, slug(s.Name)) }

// build hands each stage to yield in turn, so that only one or two need be in memory.
func (f *fold) build(ctx context.Context, yield func(*staged) error) error {
	sw := &f.plan.Manifest.Sweep
	parts, err := f.data.Fold(ctx, sw.Seed, f.number, f.plan.options.Threads)
	if err != nil {
		return err
	}
	request := split.Request{
		Held: split.Test, Everyone: f.Split.By == split.ByNone, Candidates: sw.Evaluate.Candidates,
		Recent: needingTimes(sw) != "", Ratings: distanceNeeds(sw).Ratings,
	}
	if err := f.buildSplit(ctx, parts, request, yield); err != nil || f.Split.Validation == "" {
		return err
	}
	request.Held = split.Validation
	return f.buildSplit(ctx, parts, request, yield)
}

// buildSplit makes the graph of everyone, segments its users, and makes the
// groups' own graphs where a segmentation asks for them.
func (f *fold) buildSplit(ctx context.Context, parts *split.Fold, request split.Request, yield func(*staged) error) error {
	all, err := f.stage(ctx, parts, request, "", segment.All)
	if err != nil {
		return err
	}
	if all.Evaluated == 0 {
		return nothingToEvaluate(all)
	}
	input := &segment.Input{
		Graph: all.graph, ItemRef: all.holdout.ItemRef, Catalog: f.catalog, Items: f.data.History.ItemIDs.Len(),
		Known: func(items []uint32, user uint32) []uint32 {
			return parts.Known(items, all.holdout.UserRef[user], request.Held)
		},
	}
	cells := f.plan.Manifest.Cells
	for _, same := range groupBy(f.cells, func(cell int) string { return cells[cell].Segmentation }) {
		cell := cells[same[0]]
		if cell.Segment.Name == param.None {
			all.cells = append(all.cells, same...)
			continue
		}
		result, err := segment.Assign(ctx, cell.Segment, input, f.plan.options.Threads)
		if err != nil {
			return fmt.Errorf("segments: %s: %w", cell.Segment.Name, err)
		}
		if !segment.ByGroup(cell.Segment) {
			f.addSegmentation(all, same, result)
		} else if err := f.buildGroups(ctx, parts, request, all, same, result, yield); err != nil {
			return err
		}
	}
	if len(all.cells) == 0 {
		return nil
	}
	return yield(all)
}

// buildGroups makes a stage for each group of the segmentation that cells share.
func (f *fold) buildGroups(ctx context.Context, parts *split.Fold, request split.Request,
	all *staged, cells []int, result *segment.Result, yield func(*staged) error,
) error {
	cell := f.plan.Manifest.Cells[cells[0]]
	for _, group := range []string{segment.Seeking, segment.Others} {
		users, theirs := result.Members(group)
		request.Users = make([]uint32, len(users))
		for n, user := range users {
			request.Users[n] = all.holdout.UserRef[user]
		}
		s, err := f.stage(ctx, parts, request, "-"+cell.Segmentation+"-"+group, group)
		if err != nil {
			return err
		}
		if s.Evaluated == 0 {
			f.plan.notice("%s: under segmentation %s (%s), group %s has nobody to evaluate on the %s split, so it has no rows",
				f.Name, cell.Segmentation, cell.Segment.Name, group, s.Split)
			continue
		}
		f.addSegmentation(s, cells, theirs)
		if err := yield(s); err != nil {
			return err
		}
	}
	return nil
}

func (f *fold) stage(ctx context.Context, parts *split.Fold, request split.Request, suffix, group string) (*staged, error) {
	built, err := parts.Build(ctx, request, f.plan.options.Threads)
	if err != nil {
		return nil, err
	}
	name := shard.Test
	if request.Everyone {
		name = shard.Unsplit
	} else if request.Held == split.Validation {
		name = shard.Validation
	}
	g, h := built.Graph, built.Holdout
	id := fmt.Sprintf("%s-f%d-%s%s", f.id(), f.number, name, suffix)
	stage := shard.Stage{
		ID: id, Dataset: f.index, Fold: f.number, Split: name, Group: group,
		Users: g.Users.Len(), Items: g.Items.Len(), Edges: len(g.Users.Edge), HeldOut: len(h.Edges.Edge),
		Dropped: built.Dropped, Evaluated: len(h.Users), Candidates: h.Candidates(),
		Graph: f.file(id + "-graph"), Holdout: f.file(id + "-holdout"),
	}
	arrays := map[string]array.Set{stage.Graph.Key: g.Arrays(), stage.Holdout.Key: h.Arrays()}
	return &staged{Stage: stage, graph: g, holdout: h, arrays: arrays}, nil
}

// addSegmentation puts cells, which share a segmentation, on a stage.
func (f *fold) addSegmentation(s *staged, cells []int, result *segment.Result) {
	cell := f.plan.Manifest.Cells[cells[0]]
	counts := shard.Segmentation{File: f.file(s.ID + "-segments-" + cell.Segmentation), Featured: result.Featured}
	counts.Seeking, counts.Unclassified, counts.FewPicks = result.Counts(cell.Segment)
	counts.Others = s.Users - counts.Seeking
	if s.Segmentations == nil {
		s.Segmentations = map[string]shard.Segmentation{}
	}
	s.Segmentations[cell.Segmentation], s.arrays[counts.File.Key] = counts, result.Arrays()
	s.cells = append(s.cells, cells...)
}

func nothingToEvaluate(s *staged) error {
	switch {
	case s.Edges == 0:
		return fault.Inputf("nothing is left to train on after the %s split; check split.at against the data's times", s.Split)
	case s.HeldOut == 0:
		return fault.Inputf("the %s split holds out nothing of the %d users who have a training edge; "+
			"hold out more, or say split: {by: none} for lists without accuracy", s.Split, s.Users)
	}
	return fault.Inputf("nobody can be evaluated after the %s split: no user has both a held-out candidate and another one "+
		"(%d held-out interactions, %d candidate items); the data is too small or too sparse", s.Split, s.HeldOut, s.Candidates)
}

// groupBy returns the items of each key, in order of first appearance.
func groupBy[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	places := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, known := places[k]; !known {
			places[k], groups = len(groups), append(groups, nil)
		}
		groups[places[k]] = append(groups[places[k]], item)
	}
	return groups
}
