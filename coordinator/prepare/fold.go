package prepare

import (
	"context"
	"fmt"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/segment"
	"github.com/meander/meander/internal/science/split"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
)

// fold makes the stages of one fold of a data set.
type fold struct {
	*builder
	*source
	number int
	parts  *split.Fold
}

// staged is a stage in memory.
type staged struct {
	shard.Stage
	graph   *graph.Graph
	holdout *graph.Holdout
}

// id names a data set in files. Different names can have the same slug.
func (s *source) id() string { return fmt.Sprintf("d%d-%s", s.index, slug(s.Name)) }

// heldParts returns the parts that each fold has a graph for.
func (s *source) heldParts() []split.Part {
	if s.Split.Validation == "" {
		return []split.Part{split.Test}
	}
	return []split.Part{split.Test, split.Validation}
}

func (s *source) splitName(held split.Part) string {
	switch {
	case s.Split.By == split.ByNone:
		return shard.Unsplit
	case held == split.Validation:
		return shard.Validation
	}
	return shard.Test
}

// buildFolds makes a data set's stages in turn, so that only one or two are in memory.
func (b *builder) buildFolds(ctx context.Context, src *source) error {
	sw, request := &b.Manifest.Sweep, graphRequest(b.Manifest, src)
	for number := range src.Split.Folds() {
		parts, err := src.data.Fold(ctx, sw.Seed, number, b.threads)
		if err != nil {
			return err
		}
		for _, request.Held = range src.heldParts() {
			if err := (&fold{b, src, number, parts}).buildSplit(ctx, request); err != nil {
				return err
			}
		}
	}
	return nil
}

// buildSplit makes the graph of everyone, segments its users, and makes the
// groups' own graphs where a segmentation asks for them.
func (f *fold) buildSplit(ctx context.Context, request split.Request) error {
	all, err := f.stage(ctx, request, "", segment.All)
	if err != nil {
		return err
	}
	if all.Evaluated == 0 {
		return nothingToEvaluate(all)
	}
	input := &segment.Input{
		Graph: all.graph, ItemRef: all.holdout.ItemRef, Catalog: f.catalog, Items: f.data.History.ItemIDs.Len(),
		Known: func(items []uint32, user uint32) []uint32 {
			return f.parts.Known(items, all.holdout.UserRef[user], request.Held)
		},
	}
	used := false
	for _, g := range f.Manifest.Sweep.Segmentations(*f.Dataset) {
		if g.ID == "" {
			used = true
			continue
		}
		result, err := segment.Assign(ctx, g.Setting, input, f.threads)
		if err != nil {
			return fmt.Errorf("segments: %s: %w", g.Name, err)
		}
		if !segment.ByGroup(g.Setting) {
			used = true
			f.addSegmentation(all, g, result)
		} else if err := f.buildGroups(ctx, request, all, g, result); err != nil {
			return err
		}
	}
	if !used {
		return nil
	}
	return f.keep(ctx, all)
}

// buildGroups makes a stage for each group of a segmentation.
func (f *fold) buildGroups(ctx context.Context, request split.Request, all *staged, g sweep.Segmentation, result *segment.Result) error {
	for _, group := range []string{segment.Seeking, segment.Others} {
		users, theirs := result.Members(group)
		request.Users = make([]uint32, len(users))
		for n, user := range users {
			request.Users[n] = all.holdout.UserRef[user]
		}
		s, err := f.stage(ctx, request, "-"+g.ID+"-"+group, group)
		if err != nil {
			return err
		}
		if s.Evaluated == 0 {
			f.notice("%s: under segmentation %s (%s), group %s has nobody to evaluate on the %s split, so it has no rows",
				f.Name, g.ID, g.Name, group, s.Split)
			continue
		}
		f.addSegmentation(s, g, theirs)
		if err := f.keep(ctx, s); err != nil {
			return err
		}
	}
	return nil
}

func (f *fold) stage(ctx context.Context, request split.Request, suffix, group string) (*staged, error) {
	built, err := f.parts.Build(ctx, request, f.threads)
	if err != nil {
		return nil, err
	}
	g, h, name := built.Graph, built.Holdout, f.splitName(request.Held)
	return &staged{
		graph: g, holdout: h,
		ID: fmt.Sprintf("%s-f%d-%s%s", f.id(), f.number, name, suffix), Dataset: f.index, Fold: f.number, Split: name, Group: group,
		Users: g.Users.Len(), Items: g.Items.Len(), Edges: len(g.Users.Edge), HeldOut: len(h.Edges.Edge),
		Dropped: built.Dropped, Tied: built.Tied, Unscored: built.Unscored, Evaluated: len(h.Users), Candidates: h.Candidates(),
	}, nil
}

func (f *fold) addSegmentation(s *staged, g sweep.Segmentation, result *segment.Result) {
	counts := &shard.Segmentation{File: f.add(f.source, s.ID+"-segments-"+g.ID, result.Arrays()), Featured: result.Featured}
	counts.Seeking, counts.Unclassified, counts.FewPicks = result.Counts(g.Setting)
	counts.Others = s.Users - counts.Seeking
	if s.Segmentations == nil {
		s.Segmentations = map[string]*shard.Segmentation{}
	}
	s.Segmentations[g.ID] = counts
}

// keep adds a stage to the manifest, shows it to the visitor, and stores it.
func (f *fold) keep(ctx context.Context, s *staged) error {
	m := f.Manifest
	s.Graph, s.Holdout = f.add(f.source, s.ID+"-graph", s.graph.Arrays()), f.add(f.source, s.ID+"-holdout", s.holdout.Arrays())
	m.Stages = append(m.Stages, s.Stage)
	if err := f.matchExternals(s); err != nil {
		return err
	}
	if err := f.visit(len(m.Stages)-1, s.graph, s.holdout); err != nil {
		return err
	}
	return f.flush(ctx)
}

func nothingToEvaluate(s *staged) error {
	switch {
	case s.Edges == 0:
		return fault.Inputf("nothing is left to train on after the %s split; check split.at against the data's times", s.Split)
	case s.HeldOut == 0:
		return fault.Inputf("the %s split holds out nothing of the %d users who have a training edge; "+
			"hold out more, or set split: {by: none} for lists without accuracy", s.Split, s.Users)
	}
	return fault.Inputf("nobody can be evaluated after the %s split: no user has both a held-out candidate and another one "+
		"(%d held-out interactions, %d candidate items); the data is too small or too sparse", s.Split, s.HeldOut, s.Candidates)
}
