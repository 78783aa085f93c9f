package prepare

import (
	"context"
	"maps"
	"slices"

	"github.com/meander/meander/formats/dataset"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/catalog"
	"github.com/meander/meander/internal/science/split"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
)

// bytesPerRow is what a row of the log takes while it is read and grouped.
const bytesPerRow = 32

// uncollected is the most that is dropped on the way before its memory is used again.
const uncollected = 128 << 20

// source is a data set, read and filtered.
type source struct {
	*sweep.Dataset
	index     int // in Manifest.Datasets
	data      *split.Data
	catalog   *catalog.Catalog
	externals []externalFile
	// tag is in the keys of its snapshots, and differs wherever their bytes can.
	tag string
}

// load reads and filters one of the sweep's data sets, and settles how it is split.
func (d *Data) load(ctx context.Context, index int) (*source, error) {
	m := d.Manifest
	src := &source{Dataset: &m.Sweep.Datasets[index], index: index}
	m.Datasets, d.Files = append(m.Datasets, shard.Dataset{Name: src.Name}), append(d.Files, nil)

	main, err := d.read(ctx, src)
	if err != nil {
		return nil, err
	}
	if err := adoptSplit(src.Dataset, main); err != nil {
		return nil, err
	}
	logs := main.Held
	logs[split.Train] = main.Log
	if err := d.checkDistance(main); err != nil {
		return nil, err
	}
	rows := main.Log.Rows()
	read := split.Source{Logs: logs, Catalog: main.Catalog, Repeats: usesRepeats(&m.Sweep), Now: m.Created}
	if src.data, err = split.Prepare(ctx, read, src.Protocol, d.threads); err != nil {
		return nil, err
	}
	src.Split = src.data.Rule
	src.catalog = main.Catalog.Align(src.data.History.ItemIDs)
	planned := &m.Datasets[index]
	planned.Steps, planned.Source, planned.Newest = src.data.Steps, planned.Digest, src.data.Newest
	d.Memory = max(d.Memory, min(2*bytesPerRow*int64(rows), bytesPerRow*int64(rows)+uncollected))
	planned.Types, planned.Moments = src.data.Types, src.data.Moments
	planned.Ordered, planned.Weighted = src.data.Ordered, src.data.History.Weighted()
	d.noteTypes(src)
	return src, d.checkModels(src)
}

func (d *Data) read(ctx context.Context, src *source) (data *dataset.Data, err error) {
	from := dataset.Source{Items: src.Items, Genome: src.Genome, Series: src.Series, Dialect: src.Dialect, Held: map[split.Part]string{}}
	if src.Filter.Since != "" {
		from.Since = src.Since
	}
	given := src.Split.Files()
	// A hold-out at the data set's own path is among the files there.
	maps.DeleteFunc(given, func(_ split.Part, path string) bool { return path == src.Path[0] })
	pooled, held := slices.Clone(src.Path), [...]string{split.Validation: given[split.Validation], split.Test: given[split.Test]}
	paths := []*string{&from.Items, &from.Genome, &from.Series, &held[split.Validation], &held[split.Test]}
	var lazy []*string
	for i := range pooled {
		lazy = append(lazy, &pooled[i])
	}
	err = d.withFiles(ctx, src.index, paths, lazy, func(fetch func([]string) error) ([]dataset.File, error) {
		from.Path, from.More, from.Fetch = pooled[0], pooled[1:], fetch
		for part := range given {
			from.Held[part] = held[part]
		}
		if data, err = dataset.Read(ctx, from, d.threads); err != nil {
			return nil, err
		}
		return data.Files, nil
	})
	return data, err
}

// adoptSplit makes the train and test rows at its path the data set's given split.
func adoptSplit(set *sweep.Dataset, data *dataset.Data) error {
	rule, given := &set.Split, data.Held[split.Test] != nil
	switch {
	case !given && rule.By == split.ByGiven:
		return fault.Inputf("by: given needs test, the file of held-out interactions, or a path with both train and test files")
	case !given || rule.By == split.ByGiven && rule.Test != set.Path[0]:
		return nil
	case rule.By != split.ByGiven && (rule.By != "" || rule.Test != sweep.DefaultTest || rule.Repeats > 1):
		return fault.Inputf("%s holds train and test rows, which are a given split; leave split out, or pool them "+
			"on purpose: list their files under path or, if a column names them, set columns: {split: none}", set.Path[0])
	}
	rule.By, rule.Test = split.ByGiven, set.Path[0]
	if data.Held[split.Validation] != nil && rule.Files()[split.Validation] == "" {
		rule.Validation = set.Path[0]
	}
	return nil
}
