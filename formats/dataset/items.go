package dataset

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/meander/meander/formats/bundle"
	"github.com/meander/meander/formats/table"
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/science/catalog"
	"github.com/meander/meander/internal/science/interaction"
)

// items gathers what several files say about items.
type items struct {
	ids    array.Strings
	number map[string]uint32

	titles map[uint32]string
	genres map[string][]uint32 // each genre's items
	series map[uint32]string
	genome byTag

	sources []itemSource
	notices []string // about files that were passed over
}

// itemSource is the parts of one table, and the items that they name.
type itemSource struct {
	files []File
	items []uint32
}

// byTag is features with a row for each tag.
type byTag struct {
	tags   array.Strings
	rows   sparse.CSR
	values []float32
}

func newItems() *items {
	return &items{number: map[string]uint32{}, titles: map[uint32]string{}, genres: map[string][]uint32{}, series: map[uint32]string{}}
}

// read reads what a source says about items. found is the item file of its layout, if any.
func (it *items) read(ctx context.Context, source Source, found itemFile, threads int) error {
	if found.parts != nil && source.Items == "" {
		err := it.readTitles(ctx, found, source.Dialect)
		if _, foreign := errors.AsType[missingColumnError](err); foreign || errors.Is(err, table.ErrEmpty) {
			// The file has a known name by chance, and the interactions do without it.
			cause, _, _ := strings.Cut(err.Error(), "\n")
			it.notices = append(it.notices, "no titles or genres were read: "+cause)
		} else if err != nil {
			return err
		}
	}
	for _, table := range []struct {
		path  string
		names []string
		read  func([]bundle.File) error
	}{
		{source.Items, nil, func(parts []bundle.File) error { return it.readTitles(ctx, itemFile{parts, anyTable}, source.Dialect) }},
		{source.Series, []string{"series.*"}, func(parts []bundle.File) error { return it.readSeries(ctx, parts) }},
		{source.Genome, genomeFiles, func(parts []bundle.File) error { return it.readGenome(ctx, parts, threads) }},
	} {
		if table.path == "" {
			continue
		}
		if err := withTable(ctx, table.path, table.names, table.read); err != nil {
			return err
		}
	}
	return nil
}

// join returns the numbers of the items that some files name, and lists those
// that are new. The order in which they are named does not matter.
func (it *items) join(ids array.Strings, files []File) []uint32 {
	numbers := make([]uint32, ids.Len())
	for _, i := range sorted(ids) {
		id := ids.At(i)
		item, known := it.number[string(id)]
		if !known {
			item = uint32(it.ids.Len())
			it.number[string(id)] = item
			it.ids.Append(id)
		}
		numbers[i] = item
	}
	it.sources = append(it.sources, itemSource{files, numbers})
	return numbers
}

// reports returns the files that were read. It tells of those that have nothing
// to say about the items of a log.
func (it *items) reports(log *interaction.Log) (files []File) {
	chosen := make([]bool, it.ids.Len())
	for i := 0; i < log.Items.Len() && len(chosen) > 0; i++ {
		if item, known := it.number[string(log.Items.At(uint32(i)))]; known {
			chosen[item] = true
		}
	}
	for _, source := range it.sources {
		if !slices.ContainsFunc(source.items, func(item uint32) bool { return chosen[item] }) {
			source.files[0].notice("none of its items is among the interactions; check that both use the same ids")
		}
		files = append(files, source.files...)
	}
	return files
}

func (it *items) catalog() *catalog.Catalog {
	c := &catalog.Catalog{IDs: it.ids, Genres: it.byItem(it.genreRows()), Genome: it.byItem(it.genome)}
	if len(it.titles) > 0 {
		for item := range uint32(it.ids.Len()) {
			c.Titles.Append([]byte(it.titles[item]))
		}
	}
	if len(it.series) > 0 {
		// A series goes by the number of its first item.
		c.Series = make([]uint32, it.ids.Len())
		first := map[string]uint32{}
		for item := range uint32(it.ids.Len()) {
			name, listed := it.series[item]
			if _, begun := first[name]; !begun || !listed {
				first[name] = item
			}
			c.Series[item] = first[name]
		}
	}
	return c
}

func (it *items) genreRows() byTag {
	names := slices.Sorted(maps.Keys(it.genres))
	rows := make([][]uint32, len(names))
	for i, name := range names {
		slices.Sort(it.genres[name])
		rows[i] = slices.Compact(it.genres[name])
	}
	genres := byTag{tags: array.NewStrings(names), rows: sparse.NewCSR(rows)}
	genres.values = slices.Repeat([]float32{1}, len(genres.rows.Edge))
	return genres
}

func (it *items) byItem(features byTag) catalog.Features {
	if len(features.values) == 0 {
		return catalog.Features{}
	}
	rows, values := features.rows.Transpose(it.ids.Len(), features.values)
	return catalog.Features{Tags: features.tags, Rows: rows, Value: values}
}
