package dataset

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/meander/meander/formats/bundle"
	"github.com/meander/meander/formats/table"
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/science/catalog"
	"github.com/meander/meander/internal/science/interaction"
)

// items is what the tables beside the interactions say about items.
type items struct {
	catalog.Catalog
	titles, series, genome itemTable    // of which genome has only the ids
	spelling               itemSpelling // of titles
	notices                []string     // about files that were passed over
}

// readItems reads the tables that a source names, and else the titles of its layout.
func readItems(ctx context.Context, source Source, found layout, threads int) (it *items, err error) {
	it = &items{spelling: anyTable}
	titles := func(parts []bundle.File) error { return it.titles.readTitles(ctx, parts, it.spelling, source.Dialect) }
	if source.Items != "" {
		err = withTable(ctx, source.Items, nil, titles)
	} else if found.titles != nil {
		it.spelling = found.spelling
		if err = titles(found.titles); errors.As(err, new(missingColumnError)) || errors.Is(err, table.ErrEmpty) {
			// The file has a known name by chance, and the interactions do without it.
			cause, _, _ := strings.Cut(err.Error(), "\n")
			it.notices, err = []string{"no titles or genres were read: " + cause}, nil
		}
	}
	if err == nil && source.Series != "" {
		err = withTable(ctx, source.Series, []string{"series.*"}, func(parts []bundle.File) error { return it.series.readSeries(ctx, parts) })
	}
	genome := &Data{Log: &interaction.Log{}}
	if err == nil && source.Genome != "" {
		genome, err = readTable(ctx, source.Genome, genomeFiles, relevances, threads)
	}
	if err != nil {
		return nil, err
	}
	it.genome.columns[0], it.genome.files = genome.Log.Items, genome.Files
	return it, it.join(genome.Log)
}

// reports returns the files that were read. It tells of those that say nothing about the items of a log.
func (it *items) reports(log *interaction.Log) (files []File) {
	for _, t := range []itemTable{it.titles, it.series, it.genome} {
		if t.files != nil && slices.Min(catalog.Match(log.Items, t.columns[0])) == catalog.Unlisted {
			t.files[0].notice("none of its items is among the interactions; check that both use the same ids")
		}
		files = append(files, t.files...)
	}
	return files
}

// join makes the catalogue of the tables.
func (it *items) join(genome *interaction.Log) error {
	var all shard
	titled, inSeries, tagged := all.number(it.titles.columns[0]), all.number(it.series.columns[0]), all.number(it.genome.columns[0])
	it.IDs = all.ids
	it.describe(titled)
	if len(inSeries) > 0 {
		it.Series = count(it.IDs.Len())
	}
	first := map[string]uint32{} // from 1: a series goes by the number of its first item
	for row, item := range inSeries {
		if name := it.series.columns[1].String(uint32(row)); name != "" {
			first[name] = cmp.Or(first[name], item+1)
			it.Series[item] = first[name] - 1
		}
	}
	if genome.Blocks == nil {
		return nil
	}
	return it.relate(genome, tagged)
}

// describe sets titles and genres. An item with several rows gets all their
// genres, and the title that sorts last, so that their order does not matter.
func (it *items) describe(itemOf []uint32) {
	titles, byGenre := make([]string, it.IDs.Len()), map[string][]uint32{}
	for row, item := range itemOf {
		titles[item] = max(titles[item], it.titles.columns[1].String(uint32(row)))
		for _, genre := range it.spelling.genres(it.titles.columns[2].String(uint32(row))) {
			if genre = strings.TrimSpace(genre); genre != "" && genre != "(no genres listed)" {
				byGenre[genre] = append(byGenre[genre], item)
			}
		}
	}
	if len(it.titles.columns[1].Bytes) > 0 {
		it.Titles = array.NewStrings(titles)
	}
	var rows [][]uint32
	for _, genre := range slices.Sorted(maps.Keys(byGenre)) {
		it.Genres.Tags.Append([]byte(genre))
		rows = append(rows, slices.Compact(slices.Sorted(slices.Values(byGenre[genre]))))
	}
	if byTag := sparse.NewCSR(rows); rows != nil {
		it.Genres.Rows, it.Genres.Value = byTag.Transpose(it.IDs.Len(), slices.Repeat([]float32{1}, len(byTag.Edge)))
	}
}

// relate sets the genome. Tags are numbered by the length and then the bytes of their ids,
// which puts whole numbers in ascending order, and leaves no trace of the order of the rows.
func (it *items) relate(log *interaction.Log, itemOf []uint32) error {
	g := &it.Genome
	order, next := count(log.Users.Len()), make([]uint32, log.Users.Len())
	slices.SortFunc(order, func(a, b uint32) int {
		return cmp.Or(len(log.Users.At(a))-len(log.Users.At(b)), bytes.Compare(log.Users.At(a), log.Users.At(b)))
	})
	for _, block := range log.Blocks {
		for _, tag := range block.User {
			next[tag]++
		}
	}
	byTag, values := sparse.CSR{Start: make([]uint32, len(order)+1), Edge: make([]uint32, log.Rows())}, make([]float32, log.Rows())
	for i, tag := range order {
		g.Tags.Append(log.Users.At(tag))
		byTag.Start[i+1], next[tag] = byTag.Start[i]+next[tag], byTag.Start[i]
	}
	for _, block := range log.Blocks {
		for row, tag := range block.User {
			byTag.Edge[next[tag]], values[next[tag]] = itemOf[block.Item[row]], block.Rating[row]
			next[tag]++
		}
	}
	log.Blocks = nil // which frees their memory
	g.Rows, g.Value = byTag.Transpose(it.IDs.Len(), values)
	for item := range uint32(it.IDs.Len()) {
		for tags := g.Rows.Row(item); len(tags) > 1; tags = tags[1:] {
			if tags[0] == tags[1] {
				return fault.Inputf("%s gives item %s the tag %s twice; keep one row for each item and tag",
					it.genome.files[0].Path, table.Quote(it.IDs.At(item)), table.Quote(g.Tags.At(tags[0])))
			}
		}
	}
	return nil
}

// count returns the numbers below n.
func count(n int) []uint32 {
	numbers := make([]uint32, n)
	for i := range numbers {
		numbers[i] = uint32(i)
	}
	return numbers
}
