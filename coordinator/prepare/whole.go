package prepare

import (
	"context"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/science/catalog"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/split"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/stage"
)

// Whole replaces a child's stages with those of all of one data set's filtered
// interactions, with no window and no hold-out. It needs only the store.
func Whole(ctx context.Context, child *shard.Run, dataset, threads int) error {
	child.Stages, child.Fits = nil, nil
	src := &source{Dataset: &child.Sweep.Datasets[dataset], index: dataset}
	src.Window, src.Split = split.Window{}, split.Rule{By: split.ByNone}
	src.tag = tag(child.Manifest, dataset)

	files := stage.NewFiles(child)
	defer files.Close()
	history, err := files.History(ctx, dataset)
	if err != nil {
		return err
	}
	items, err := files.Arrays(ctx, child.Datasets[dataset].Catalog)
	if err != nil {
		return err
	}
	src.data, src.catalog = split.Whole(history), catalog.FromArrays(items)
	defer array.Release(len(history.Rows.Edge)) // the graph is then in the store
	visit := func(int, *graph.Graph, *graph.Holdout) error { return nil }
	return newBuilder(&Data{Manifest: child.Manifest, threads: max(1, threads)}, child, visit).buildFolds(ctx, src)
}
