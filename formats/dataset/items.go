package dataset

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/meander/meander/formats/bundle"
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

// join returns the numbers of the items that some files name, and lists those
// that are new. The order in which they are named does not matter.
func (it *items) join(ids array.Strings, files ...File) []uint32 {
	if whole, ok := withoutPoints(ids); ok {
		ids = whole // as with the interactions
	}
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
			source.files[0].Notices = append(source.files[0].Notices, "none of its items is among the interactions; check that both use the same ids")
		}
		files = append(files, source.files...)
	}
	return files
}

// withFile passes the one file at a path to read. In a folder or an archive,
// that is the first with one of the given names, or else the only one.
func withFile(ctx context.Context, path string, names []string, read func([]bundle.File) error) error {
	files, err := bundle.Open(ctx, path)
	if err != nil {
		return err
	}
	defer files.Close()
	for _, name := range names {
		if found := matching(files.Files, name); len(found) > 0 {
			return read(found[:1])
		}
	}
	parts, err := findParts(path, files)
	if err != nil {
		return err
	}
	return read(parts)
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

// sorted returns the positions of ids by length and then by bytes, which puts
// whole numbers in ascending order.
func sorted(ids array.Strings) []uint32 {
	order := make([]uint32, ids.Len())
	for i := range order {
		order[i] = uint32(i)
	}
	slices.SortFunc(order, func(a, b uint32) int {
		if longer := len(ids.At(a)) - len(ids.At(b)); longer != 0 {
			return longer
		}
		return bytes.Compare(ids.At(a), ids.At(b))
	})
	return order
}
