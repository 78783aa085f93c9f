// Package dataset reads interactions, and what is known about their items, from
// the files in which people have them. docs/inputs.md lists the layouts.
//
// There is one rule. A file is read where it settles its own reading: by a known
// layout, a header, what a column holds, or a plain shape. Otherwise the error
// asks: it shows the columns, and a line for the sweep that settles the matter.
// Whatever is assumed or left out is told in [File.Notices].
package dataset

import (
	"context"
	"fmt"
	"slices"

	"github.com/meander/meander/formats/bundle"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/catalog"
	"github.com/meander/meander/internal/science/interaction"
	"github.com/meander/meander/internal/science/split"
)

// Source is where a data set is on this machine. Each path is a file, a folder, an archive or a glob.
type Source struct {
	Path string
	// More has further paths, whose rows are pooled with those of Path.
	More []string
	// Held has the paths of a given split's hold-outs.
	Held                  map[split.Part]string
	Items, Genome, Series string // optional
	interaction.Dialect
	// Since, if set, lets old partitions go unread. It gets the rows of the newest
	// partition, and returns the first moment that is needed, or false for all.
	Since func(newest *interaction.Log) (micros int64, ok bool)
	// Fetch, if set, is told of each file at Path and More before it is read, so that a remote one need be copied only then.
	Fetch func(paths []string) error
}

func (s Source) fetch(files []bundle.File) error {
	if s.Fetch == nil {
		return nil
	}
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	return s.Fetch(paths)
}

// Data is a data set as it was read.
type Data struct {
	Log *interaction.Log
	// Held has the hold-outs of Source.Held, or else of a folder with train and test files, or of a column that names them.
	Held map[split.Part]*interaction.Log
	// Catalog has the items that the files beside the interactions describe. It
	// numbers them in its own way, and may be empty.
	Catalog *catalog.Catalog
	Files   []File
}

// File tells how a file was read.
type File struct {
	Path  string `json:"path"` // an archive's member continues the archive's path
	Size  int64  `json:"size"`
	XXH64 string `json:"xxh64"`
	// Role is interactions, items, genome, series or lists.
	Role string `json:"role"`
	// Held is the hold-out that its rows belong to, if any.
	Held split.Part `json:"held,omitempty"`
	// Keys is the partition keys that were read as columns, as in day=2024-03-01.
	Keys []string `json:"keys,omitempty"`
	// Reading is one line on the format, and on the columns that were taken.
	Reading string `json:"reading"`
	// Preview is a few rows as they were parsed, for the first file of each table.
	Preview []string `json:"preview,omitempty"`
	// Rows were kept, Skipped rows were bad, and Dropped rows said that they are no interactions.
	Rows    int `json:"rows"`
	Skipped int `json:"skipped"`
	Dropped int `json:"dropped,omitempty"`
	// Notices are what people must be told whenever the file is used. A table's first file has them all.
	Notices []string `json:"notices,omitempty"`
}

func (f *File) notice(format string, args ...any) {
	f.Notices = append(f.Notices, fmt.Sprintf(format, args...))
}

// Read reads a data set. Faults of the files are a fault.ErrInput.
func Read(ctx context.Context, source Source, threads int) (*Data, error) {
	if key, err := source.Check(); err != nil {
		return nil, fault.Inputf("%s: %w", key, err)
	}
	d := &Data{Held: map[split.Part]*interaction.Log{}}
	if err := bundle.With(ctx, append([]string{source.Path}, source.More...), func(files []bundle.File) error { return d.read(ctx, source, files, threads) }); err != nil {
		return nil, err
	}
	if source.Genome != "" && isMovieLens100K(d.Files[0].Path, d.Log) {
		return nil, fault.Inputf("%s is MovieLens 100K, which numbers its movies differently from the genome; "+
			"leave genome out and segment by genres, or use MovieLens 1M or later", source.Path)
	}
	return d, nil
}

func (d *Data) read(ctx context.Context, source Source, files []bundle.File, threads int) error {
	found, err := findLayout(source, files)
	if err != nil {
		return err
	}
	if err := source.fetch(slices.Concat(found.titles, found.parts[split.Validation], found.parts[split.Test])); err != nil {
		return err
	}
	// The small files come first, so that a fault in one is not reported late.
	items, err := readItems(ctx, source, found, threads)
	if err != nil {
		return err
	}
	train, err := readSince(ctx, found.parts[split.Train], source, threads)
	if err != nil {
		return err
	}
	d.Log, d.Catalog, d.Files = train.log, &items.Catalog, train.files
	d.Files[0].Notices = slices.Concat(found.notices, d.Files[0].Notices, items.notices)
	for _, part := range []split.Part{split.Validation, split.Test} {
		// Every row of a hold-out's own file is held out.
		own := func(files []bundle.File) error {
			return d.hold(ctx, part, files, train, withColumn(source.Dialect, "split", interaction.NoColumn))
		}
		switch c := train.first; {
		case source.Held[part] != "":
			err = withTable(ctx, source.Held[part], nil, own)
		case found.parts[part] != nil:
			err = own(found.parts[part])
		case train.hasPart(part):
			err = d.hold(ctx, part, train.parts, train, withColumn(train.dialect, "time", c.setting(c.at[timePart])))
		}
		if err != nil {
			return err
		}
	}
	d.Files = append(d.Files, items.reports(d.Log)...)
	return nil
}

// ReadLists reads another system's recommendations: rows of a user, an item, and a score or a rank.
// The log has scores, the higher the better. A rank r comes as -r.
func ReadLists(ctx context.Context, path string, threads int) (*Data, error) {
	return readTable(ctx, path, nil, lists, threads)
}

// readTable reads the one table at a path as a log. names are as for [withTable].
func readTable(ctx context.Context, path string, names []string, s *schema, threads int) (d *Data, _ error) {
	err := withTable(ctx, path, names, func(parts []bundle.File) error {
		r, err := readLog(ctx, parts, s, interaction.Dialect{}, threads)
		if err == nil {
			d = &Data{Log: r.log, Files: r.files}
		}
		return err
	})
	return d, err
}

// hold reads a hold-out of train.
func (d *Data) hold(ctx context.Context, part split.Part, files []bundle.File, train *logReader, dialect interaction.Dialect) error {
	dialect.Adjacency = train.first.table.Adjacency
	held, err := readLog(ctx, files, train.first.holdOutSchema(part), dialect, len(train.threads))
	if err != nil {
		return err
	}
	for _, file := range held.files {
		if file.Held = part; held.first.has(splitPart) { // train's report has told all this
			file.Skipped, file.Dropped, file.Notices = 0, 0, nil
		}
		d.Files = append(d.Files, file)
	}
	d.Held[part] = held.log
	return nil
}
