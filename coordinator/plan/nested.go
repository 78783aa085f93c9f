package plan

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/catalog"
	"github.com/meander/meander/internal/science/diversify"
	"github.com/meander/meander/internal/science/interaction"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/registry"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/science/split"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/stage"
)

// nested is a plan for the lists of one cell of a run, in RUN/exports/NAME. It
// is made from the store alone, and uses its parent's snapshots where they are.
type nested struct {
	*Plan
	parent  *shard.Run
	dataset int // in parent.Datasets
}

// Refit returns a stored run inside parent whose only cell is parent's, trained
// on all filtered interactions, with a list of k for every user.
func Refit(ctx context.Context, parent *shard.Run, cell, k int, options Options) (*shard.Run, error) {
	n, err := newNested(parent, cell, k, options)
	if err != nil {
		return nil, err
	}
	m := n.Manifest
	spec, err := registry.Resolve(m.Cells[0].Model, true)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(spec.AllFits(), func(fit model.Fit) bool { return fit.Run == nil }) {
		return nil, fault.Inputf("cell %s has scores from a file, which cannot be fitted again on all the data; "+
			"say --as-evaluated, or run it with split: {by: none}", m.Cells[0].ID)
	}
	src := &source{Dataset: &m.Sweep.Datasets[0]}
	src.Window, src.Split, m.Cells[0].Fold = split.Window{}, split.Rule{By: split.ByNone}, 0
	src.tag = n.tag(0)

	stored := parent.Datasets[n.dataset]
	history, release, err := stage.OpenFile(ctx, parent, stored.History)
	if err != nil {
		return nil, err
	}
	defer release()
	items, release, err := stage.OpenFile(ctx, parent, stored.Catalog)
	if err != nil {
		return nil, err
	}
	defer release()
	src.data, src.catalog = split.Whole(interaction.HistoryFromArrays(history)), catalog.FromArrays(items)
	defer array.Release(len(src.data.History.Rows.Edge)) // the graph is then in the store
	if err := n.addFolds(ctx, src); err != nil {
		return nil, err
	}
	return n.create(ctx, fmt.Sprintf("%s-k%d", m.Cells[0].ID, k))
}

// Replay returns a stored run inside parent that scores one cell again on the
// same graphs, and keeps its lists of k.
func Replay(ctx context.Context, parent *shard.Run, cell, k int, split string, options Options) (*shard.Run, error) {
	n, err := newNested(parent, cell, k, options)
	if err != nil {
		return nil, err
	}
	if parent.Results != shard.ResultsVersion {
		return nil, fault.Inputf("%s has results version %d, so this meander would not make the same lists; rerun it first", parent.Name, parent.Results)
	}
	for _, pass := range parent.PassesOf(cell, split) {
		if err := n.addParentStage(ctx, parent.Passes[pass].Stage); err != nil {
			return nil, err
		}
	}
	return n.create(ctx, fmt.Sprintf("%s-k%d-%s-as-evaluated", parent.Cells[cell].ID, k, split))
}

func newNested(parent *shard.Run, index, k int, options Options) (*nested, error) {
	cell, sw := parent.Cells[index], parent.Sweep
	if err := diversify.Check(cell.Diversify, k); err != nil {
		return nil, fault.Inputf("cell %s: %w", cell.ID, err)
	}
	at := slices.IndexFunc(sw.Datasets, func(set sweep.Dataset) bool { return set.Name == cell.Dataset })
	if at < 0 || at >= len(parent.Datasets) {
		return nil, fault.Damagedf("%s lacks the data set of cell %s", parent.ManifestKey(), cell.ID)
	}
	sw.Datasets = []sweep.Dataset{sw.Datasets[at]}
	sw.Models, sw.Segments, sw.Diversify = []param.Setting{cell.Model}, []param.Setting{cell.Segment}, []param.Setting{cell.Diversify}
	sw.Evaluate.K, sw.Evaluate.Select.K, sw.Output.Lists = []int{k}, k, true
	if cell.Diversify.Name == param.None {
		sw.Evaluate.Distance = "" // it would only be measured
	}
	n := &nested{newPlan(sw, options), parent, at}
	set := parent.Datasets[at]
	set.History, set.Catalog = inParent(set.History), inParent(set.Catalog)
	n.Manifest.Datasets, n.Manifest.Cells, n.Manifest.Cluster = []shard.Dataset{set}, []sweep.Cell{cell}, options.Cluster
	return n, nil
}

// inParent returns a parent's snapshot as a nested run finds it.
func inParent(file shard.File) shard.File {
	file.Key = path.Join("../..", file.Key)
	return file
}

func (n *nested) addParentStage(ctx context.Context, index int) error {
	opened, err := stage.Open(ctx, n.parent, index)
	if err != nil {
		return err
	}
	defer opened.Close()
	s := &staged{Stage: n.parent.Stages[index], graph: opened.Graph, holdout: opened.Holdout, cells: []int{0}}
	bytes := s.Graph.Size + s.Holdout.Size
	s.Dataset, s.Graph, s.Holdout = 0, inParent(s.Graph), inParent(s.Holdout)
	id := n.Manifest.Cells[0].Segmentation
	segmentation := s.Segmentations[id]
	if s.Segmentations = nil; id != "" {
		segmentation.File = inParent(segmentation.File)
		s.Segmentations = map[string]shard.Segmentation{id: segmentation}
	}
	return n.addStage(s, bytes, func(fit model.Fit, planned *shard.Fit) error {
		for _, stored := range n.parent.Fits {
			if stored.Stage == index && stored.Key == fit.Key && stored.File != nil {
				planned.File = new(inParent(*stored.File))
			}
		}
		return nil
	})
}

// create stores the plan. An earlier export of the same name keeps its manifest
// and its finished shards.
func (n *nested) create(ctx context.Context, name string) (*shard.Run, error) {
	if err := n.schedule(); err != nil {
		return nil, err
	}
	name = fmt.Sprintf("%s-v%d", name, shard.ResultsVersion)
	run := &shard.Run{Store: n.parent.Store, Name: n.parent.Key("exports", name), Manifest: n.Manifest}
	if err := n.Store(ctx, run); err != nil {
		return nil, err
	}
	err := run.Create(ctx)
	if errors.Is(err, fs.ErrExist) {
		return shard.Open(ctx, run.Store, run.Name)
	}
	return run, err
}
