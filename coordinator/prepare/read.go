package prepare

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/meander/meander/formats/dataset"
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/catalog"
	"github.com/meander/meander/internal/science/interaction"
	"github.com/meander/meander/internal/science/split"
	"github.com/meander/meander/internal/support/store"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
)

// bytesPerRow is what a row of the log takes while it is read and grouped.
const bytesPerRow = 40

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

	main, err := d.read(ctx, index, dataset.Source{Path: src.Path, Genome: src.Genome, Series: src.Series, Dialect: src.Dialect})
	if err != nil {
		return nil, err
	}
	logs := map[split.Part]*interaction.Log{split.Train: main.Log}
	given := src.Split.Files()
	for _, part := range slices.Sorted(maps.Keys(given)) {
		held, err := d.read(ctx, index, dataset.Source{Path: given[part], Dialect: src.Dialect})
		if err != nil {
			return nil, err
		}
		logs[part] = held.Log
	}
	if err := d.checkDistance(main); err != nil {
		return nil, err
	}
	rows := main.Log.Rows()
	array.Recycle(rows)
	read := split.Source{Logs: logs, Catalog: main.Catalog, Repeats: usesRepeats(&m.Sweep), Now: m.Created}
	if src.data, err = split.Prepare(ctx, read, src.Protocol, d.threads); err != nil {
		return nil, err
	}
	src.Split = src.data.Rule
	src.catalog = main.Catalog.Align(src.data.History.ItemIDs)
	planned := &m.Datasets[index]
	planned.Steps, planned.Source, planned.Newest = src.data.Steps, planned.Digest, src.data.Newest
	d.Memory = max(d.Memory, bytesPerRow*int64(rows))
	planned.Types, planned.Moments = src.data.Types, src.data.Moments
	planned.Ordered, planned.Weighted = src.data.Ordered, src.data.History.Weighted()
	d.noteTypes(src)
	return src, d.checkModels(src)
}

func (d *Data) read(ctx context.Context, index int, from dataset.Source) (data *dataset.Data, err error) {
	err = d.withFiles(ctx, index, []*string{&from.Path, &from.Genome, &from.Series}, func() ([]dataset.File, error) {
		if data, err = dataset.Read(ctx, from, d.threads); err != nil {
			return nil, err
		}
		return data.Files, nil
	})
	return data, err
}

// withFiles turns the sweep's paths into local ones, fetching those that are URLs
// for as long as read runs. It records what was read among a data set's inputs.
func (d *Data) withFiles(ctx context.Context, index int, paths []*string, read func() ([]dataset.File, error)) error {
	var urls []string // pairs of a local copy and its URL
	for _, path := range paths {
		if *path = d.Manifest.Sweep.Locate(*path); !sweep.IsURL(*path) {
			continue
		}
		folder, err := os.MkdirTemp("", "meander-input-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(folder)
		url := *path
		if *path, err = store.Fetch(ctx, url, folder); errors.Is(err, fs.ErrNotExist) {
			return fault.Inputf("%w; check the path in the sweep", err)
		} else if err != nil {
			return err
		}
		urls = append(urls, *path, strings.TrimSuffix(url, "/"))
	}
	shown := strings.NewReplacer(urls...)
	files, err := read()
	if err != nil {
		return reworded{shown.Replace(err.Error()), err}
	}
	for n := range files {
		file := &files[n]
		file.Path = shown.Replace(file.Path)
		for n, text := range file.Notices {
			file.Notices[n] = shown.Replace(text)
		}
	}
	d.noteFiles(files)
	d.addInputs(index, files)
	return nil
}

// noteFiles passes on the files' notices. A folder can have thousands of parts.
func (d *Data) noteFiles(files []dataset.File) {
	const mostFiles = 5
	noted := 0
	for _, file := range files {
		if noted += min(1, len(file.Notices)); noted <= mostFiles {
			for _, text := range file.Notices {
				d.notice("%s: %s", file.Path, text)
			}
		}
	}
	if noted > mostFiles {
		d.notice("%d more files have notices, which plan --json lists", noted-mostFiles)
	}
}

// addInputs records files that were read together, unless they have been before.
func (d *Data) addInputs(index int, files []dataset.File) {
	planned := &d.Manifest.Datasets[index]
	planned.Digest = sweep.Digest([]string{planned.Digest, contentDigest(files)})
	if slices.ContainsFunc(d.Files[index], func(f dataset.File) bool { return f.Path == files[0].Path }) {
		return
	}
	for _, file := range files {
		planned.Inputs = append(planned.Inputs, shard.Input{Path: file.Path, Size: file.Size, XXH64: file.XXH64})
	}
	d.Files[index] = append(d.Files[index], files...)
}

func contentDigest(files []dataset.File) string {
	var parts []string
	for _, file := range files {
		parts = append(parts, file.Role, file.XXH64)
	}
	return sweep.Digest(parts)[:12]
}

// reworded is an error of the same kind in other words.
type reworded struct {
	text string
	err  error
}

func (r reworded) Error() string { return r.text }
func (r reworded) Unwrap() error { return r.err }
