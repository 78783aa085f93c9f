package dataset

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/meander/meander/formats/bundle"
	"github.com/meander/meander/formats/table"
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/interaction"
)

// itemTable is a table about items, as text. Its first column has their ids.
type itemTable struct {
	columns [3]array.Strings
	files   []File
}

// read reads the columns of r's schema. check, if set, may reject a row.
func (t *itemTable) read(ctx context.Context, parts []bundle.File, r tableReader, check func(b *table.Batch, row int)) error {
	r.scan = func(ctx context.Context, c *columns) (table.Tally, error) {
		return c.table.Scan(ctx, 1, c.at, func(_ int, b *table.Batch) error {
			for row := range b.Len {
				checkID(b, row, "item", b.Text(0, row))
				if check != nil && !b.Rejected[row] {
					check(b, row)
				}
				t.add(b, row)
			}
			r.preview(c, b, &interaction.Block{})
			return nil
		})
	}
	err := r.read(ctx, parts)
	t.files = r.files
	t.columns[0], _ = tidy(t.columns[0], "item") // as with the interactions, 17.0 is 17
	return err
}

func (t *itemTable) add(b *table.Batch, row int) {
	var texts [len(t.columns)][]byte
	for i, column := range b.Columns {
		if column != nil && !b.Rejected[row] {
			texts[i] = slices.Clone(b.Text(i, row))
		}
		if !utf8.Valid(texts[i]) {
			b.Reject(row, "%s %w", table.Quote(texts[i]), errEncoding)
		}
	}
	for i := 0; i < len(b.Columns) && !b.Rejected[row]; i++ {
		t.columns[i].Append(texts[i])
	}
}

// ReadItemIDs reads any table of items, and returns their ids. One column needs no header.
func ReadItemIDs(ctx context.Context, path string) (array.Strings, []File, error) {
	var t itemTable
	r := tableReader{schema: &schema{role: "items", parts: []part{catalogID}, unnamed: inOrder(0)}, options: table.Options{Single: true}}
	err := withTable(ctx, path, nil, func(parts []bundle.File) error { return t.read(ctx, parts, r, nil) })
	if errors.Is(err, table.ErrEmpty) {
		err = nil
	}
	return t.columns[0], t.files, err
}

// readSeries reads rows of an item and its series. An item with an empty series is in none.
func (t *itemTable) readSeries(ctx context.Context, parts []bundle.File) error {
	names := map[string]string{} // by id
	err := t.read(ctx, parts, tableReader{schema: series}, func(b *table.Batch, row int) {
		id, name := string(b.Text(0, row)), string(b.Text(1, row))
		if names[id] = cmp.Or(names[id], name); name != "" && name != names[id] {
			b.Reject(row, "item %s is in the series %s and also in %s", table.Quote(id), table.Quote(names[id]), table.Quote(name))
		}
	})
	if err == nil && len(t.columns[1].Bytes) == 0 {
		return fault.Inputf("%s puts no item into a series; give it rows of an item and a series, or leave it out", parts[0].Path)
	}
	return err
}

// readTitles reads titles and genres. Of the dialect, the encoding and skip_bad_rows apply.
func (t *itemTable) readTitles(ctx context.Context, parts []bundle.File, s itemSpelling, d interaction.Dialect) error {
	return t.read(ctx, parts, tableReader{
		schema:  &schema{role: "items", parts: titleParts, unnamed: inOrder(s.columns...)},
		options: s.options, dialect: interaction.Dialect{Encoding: cmp.Or(d.Encoding, s.encoding), SkipBadRows: d.SkipBadRows},
	}, nil)
}

// itemSpelling is how a layout writes its titles and genres.
type itemSpelling struct {
	options  table.Options
	encoding string
	columns  []int // the id, the title and the genres, where there is no header
	genres   func(field string) []string
}

var (
	anyTable      = itemSpelling{table.Options{Nested: true}, "", []int{0, 1, 2}, listed}
	movieLens100K = itemSpelling{table.Options{Delimiter: "|", Fields: 7}, "latin-1", []int{0, 1, 6}, flagged}
	movieLensDat  = itemSpelling{table.Options{Delimiter: "::"}, "", []int{0, 1, 2}, listed}
	netflix       = itemSpelling{table.Options{Delimiter: ",", Fields: 3}, "latin-1", []int{0, 2, absent}, listed}
	recBole       = itemSpelling{table.Options{}, "", []int{0, 1, absent}, spaced}

	// flaggedGenres are the columns of MovieLens 100K after its "unknown".
	flaggedGenres = strings.Fields(`Action Adventure Animation Children's Comedy Crime Documentary Drama Fantasy
		Film-Noir Horror Musical Mystery Romance Sci-Fi Thriller War Western`)
	// commaCategories are the Yelp categories whose own names hold the separator.
	commaCategories = []string{"Beer, Wine & Spirits", "Books, Mags, Music & Video", "Used, Vintage & Consignment"}
)

// listed takes apart a JSON or Python array, or a list with bars or commas.
func listed(field string) (genres []string) {
	switch {
	case strings.HasPrefix(field, "[") && (json.Unmarshal([]byte(field), &genres) == nil || json.Unmarshal([]byte(strings.ReplaceAll(field, "'", `"`)), &genres) == nil):
		return genres
	case strings.Contains(field, "|"):
		return strings.Split(field, "|")
	}
	for _, category := range commaCategories {
		if strings.Contains(field, category) {
			genres, field = append(genres, category), strings.ReplaceAll(field, category, "")
		}
	}
	return append(genres, strings.Split(field, ",")...)
}

func spaced(field string) []string {
	if strings.ContainsAny(field, ",|[") {
		return listed(field)
	}
	return strings.Fields(field)
}

func flagged(field string) (genres []string) {
	for i, flag := range strings.Split(field, "|") {
		if flag == "1" && i < len(flaggedGenres) {
			genres = append(genres, flaggedGenres[i])
		}
	}
	return genres
}
