// Package dataset reads interactions, and what is known about their items, from
// the files in which people have them. docs/inputs.md lists the layouts.
//
// Whatever has two readings is refused with the sweep key that settles it, and
// whatever is assumed is reported in [File.Notices].
package dataset

import (
	"context"
	"errors"
	"fmt"

	"github.com/meander/meander/formats/bundle"
	"github.com/meander/meander/formats/table"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/catalog"
	"github.com/meander/meander/internal/science/interaction"
)

// Source is where a data set is on this machine.
type Source struct {
	// Path is a file, a folder or an archive. Only the last two can bring titles and genres.
	Path           string
	Genome, Series string // optional
	interaction.Dialect
}

// Data is a data set as it was read.
type Data struct {
	Log *interaction.Log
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
	// Reading is one line on the format, and on the columns that were taken.
	Reading string `json:"reading"`
	// Preview is a few rows as they were parsed, for the first file of each role.
	Preview []string `json:"preview,omitempty"`
	Rows    int      `json:"rows"`
	Skipped int      `json:"skipped"`
	// Notices are what people must be told whenever the file is used.
	Notices []string `json:"notices,omitempty"`
}

// Read reads a data set. Faults of the files are a fault.ErrInput.
func Read(ctx context.Context, source Source, threads int) (*Data, error) {
	if key, err := source.Check(); err != nil {
		return nil, fault.Inputf("%s: %w", key, err)
	}
	files, err := bundle.Open(ctx, source.Path)
	if err != nil {
		return nil, err
	}
	defer files.Close()
	layout, err := findLayout(source.Path, files)
	if err != nil {
		return nil, err
	}
	// The small files come first, so that a fault in one is not reported late.
	items := newItems()
	if err := items.readTitles(ctx, layout.items, source.Dialect); err != nil {
		return nil, err
	}
	if err := items.readSeries(ctx, source.Series); err != nil {
		return nil, err
	}
	if err := items.readGenome(ctx, source.Genome, threads); err != nil {
		return nil, err
	}
	log, read, err := readLog(ctx, layout.parts, interactions, source.Dialect, threads)
	if err != nil {
		return nil, err
	}
	if source.Genome != "" && isMovieLens100K(layout.parts[0], log) {
		return nil, fault.Inputf("%s is MovieLens 100K, which numbers its movies differently from the genome; "+
			"leave genome out and segment by genres, or use MovieLens 1M or later", source.Path)
	}
	read[0].Notices = append(read[0].Notices, items.notices...)
	return &Data{log, items.catalog(), append(read, items.reports(log)...)}, nil
}

// Lists is another system's recommendations.
type Lists struct {
	// Log's ratings are scores, the higher the better. A rank r comes as -r.
	Log *interaction.Log
	// Ranked says that the file has ranks. They win over any scores beside them.
	Ranked bool
	Files  []File
}

// ReadLists reads rows of a user, an item, and a score or a rank, as its header says.
func ReadLists(ctx context.Context, path string, threads int) (*Lists, error) {
	files, err := bundle.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	defer files.Close()
	parts, err := findParts(path, files)
	if err != nil {
		return nil, err
	}
	r := newLogReader(lists, interaction.Dialect{}, threads)
	if err := r.read(ctx, parts); err != nil {
		return nil, err
	}
	result := &Lists{Ranked: r.first.isRank(), Files: r.files}
	if result.Log, err = r.log(ctx); err != nil {
		return nil, err
	}
	if result.Ranked {
		for _, block := range result.Log.Blocks {
			for i, rank := range block.Rating {
				block.Rating[i] = -rank
			}
		}
	}
	return result, nil
}

// readFile opens a file as a table, has scan read it, and reports on it.
func readFile(file bundle.File, s *schema, dialect interaction.Dialect, options table.Options,
	scan func(t *table.Table, taken *columns, report *File) (table.Tally, error),
) (_ File, err error) {
	stream, err := file.Open()
	if err != nil {
		return File{}, err
	}
	defer func() { err = errors.Join(err, stream.Close()) }()
	options.SkipBadRows, options.Remedy = dialect.SkipBadRows, "mend or remove the row"
	if s.skippable {
		options.Remedy = "mend the row, or set skip_bad_rows: true to skip such rows"
	}
	options.Recognize = func(row []string) (bool, bool) { return s.recognize(row, dialect.Columns) }
	t, err := table.Open(stream, options)
	if err != nil {
		return File{}, err
	}
	taken, err := s.choose(t, dialect.Columns)
	if err != nil {
		return File{}, err
	}
	report := File{Path: file.Path, Size: file.Size, Role: s.role, Reading: t.Format + "; " + taken.String(), Notices: taken.notices}
	tally, err := scan(t, taken, &report)
	if err != nil {
		return File{}, err
	}
	if report.Rows, report.Skipped = tally.Rows, tally.Skipped; tally.Skipped > 0 {
		report.Notices = append(report.Notices,
			fmt.Sprintf("skipped %d bad rows of %d; the first is %v", tally.Skipped, tally.Rows+tally.Skipped, tally.FirstSkipped))
	}
	report.XXH64, err = stream.XXH64()
	return report, err
}
