package dataset

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/meander/meander/formats/bundle"
	"github.com/meander/meander/formats/table"
	"github.com/meander/meander/internal/array"
	"github.com/meander/meander/internal/catalog"
	"github.com/meander/meander/internal/graph"
	"github.com/meander/meander/internal/interaction"
)

// items gathers what several files say about items.
type items struct {
	ids    array.Strings
	number map[string]uint32

	titles map[uint32]string
	genres map[string][]uint32 // each genre's items
	series map[uint32]string
	genome byTag

	files   []File
	notices []string
}

// byTag is features with a row for each tag.
type byTag struct {
	tags   array.Strings
	rows   graph.CSR
	values []float32
}

func newItems() *items {
	return &items{number: map[string]uint32{}, titles: map[uint32]string{}, genres: map[string][]uint32{}, series: map[uint32]string{}}
}

// add returns an item's number, and lists the item if it is new.
func (it *items) add(id []byte) uint32 {
	item, known := it.number[string(id)]
	if !known {
		item = uint32(it.ids.Len())
		it.number[string(id)] = item
		it.ids.Append(id)
	}
	return item
}

// describe notes a row of an item file. An item with several rows gets all their
// genres, and the title that sorts last, so that their order does not matter.
func (it *items) describe(id []byte, title string, genres []string) {
	item := it.add(id)
	if title != "" {
		it.titles[item] = max(it.titles[item], title)
	}
	for _, genre := range genres {
		it.genres[genre] = append(it.genres[genre], item)
	}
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

// readSeries reads rows of an item and its series, if there is a path. An item
// with an empty series is in none.
func (it *items) readSeries(ctx context.Context, path string) error {
	if path == "" {
		return nil
	}
	scan := func(t *table.Table, taken *columns, report *File) (table.Tally, error) {
		return t.Scan(ctx, 1, taken.present(), func(_ int, b *table.Batch) error {
			for row := range b.Len {
				name, id := string(b.Text(1, row)), b.Text(0, row)
				if checkID(b, row, "item", id); b.Rejected[row] || name == "" {
					continue
				}
				item := it.add(id)
				if other, listed := it.series[item]; listed && other != name {
					b.Reject(row, "item %s is in the series %s and also in %s", table.Quote(id), table.Quote(other), table.Quote(name))
				}
				if it.series[item] = name; len(report.Preview) < previewRows {
					report.Preview = append(report.Preview, fmt.Sprintf("item %s, series %s", table.Quote(id), table.Quote(name)))
				}
			}
			return nil
		})
	}
	return withFile(ctx, path, []string{"series.*"}, func(parts []bundle.File) error {
		for _, part := range parts {
			report, err := readFile(part, series, interaction.Dialect{}, table.Options{}, scan)
			if err != nil {
				return err
			}
			it.files = append(it.files, report)
		}
		return nil
	})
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
	genres := byTag{tags: array.NewStrings(names), rows: graph.NewCSR(rows)}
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
