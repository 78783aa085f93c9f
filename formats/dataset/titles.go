package dataset

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/meander/meander/formats/bundle"
	"github.com/meander/meander/formats/table"
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/interaction"
)

// itemFile is a table of titles and genres.
type itemFile struct {
	parts []bundle.File
	itemSpelling
}

// itemSpelling is how a layout writes its item file.
type itemSpelling struct {
	options table.Options
	latin1  bool
	columns [3]int // the id, the title and the genres, where there is no header
	// spaced says that spaces part the genres, unless commas do. flagged says that each genre has a column.
	spaced, flagged bool
}

var (
	anyTable      = itemSpelling{options: table.Options{Nested: true}, columns: [...]int{0, 1, 2}}
	movieLens100K = itemSpelling{options: table.Options{Delimiter: "|"}, latin1: true, columns: [...]int{0, 1, 6}, flagged: true}
	movieLensDat  = itemSpelling{options: table.Options{Delimiter: "::"}, columns: [...]int{0, 1, 2}}
	netflix       = itemSpelling{options: table.Options{Delimiter: ",", Fields: 3}, latin1: true, columns: [...]int{0, 2, absent}}
	recBole       = itemSpelling{columns: [...]int{0, 1, absent}, spaced: true}

	// flaggedGenres are the columns of MovieLens 100K after its "unknown".
	flaggedGenres = strings.Fields(`Action Adventure Animation Children's Comedy Crime Documentary Drama Fantasy
		Film-Noir Horror Musical Mystery Romance Sci-Fi Thriller War Western`)

	// commaCategories are the Yelp categories whose own names hold the separator.
	commaCategories = []string{"Beer, Wine & Spirits", "Books, Mags, Music & Video", "Used, Vintage & Consignment"}

	// catalogID is the item in a table about items, where a bare "id" is one too.
	catalogID   = part{name: "item", required: true, tiers: slices.Insert(slices.Clone(itemColumn.tiers), 1, "id")}
	titleColumn = part{name: "title", tiers: []string{"title movietitle", "name itemname productname businessname prodname", "description"}}
	genreColumn = part{name: "genres", tiers: []string{"genres genre categories", "category class", "categoryname categorycode tags"}}
	series      = &schema{role: "series", unnamed: inOrder(0, 1), parts: []part{
		catalogID, {name: "series", required: true, tiers: []string{"series sid " + withID("series franchise collection"), "franchise collection", "seriesname"}},
	}}
)

// itemRows is the rows of a table about items: an id, and a text for each other column.
type itemRows struct {
	ids   array.Strings
	texts [][]string
	files []File
}

// readItemRows reads the schema's columns, and so many more after the last. check may reject a row.
func readItemRows(ctx context.Context, parts []bundle.File, r tableReader, more int, check func(id string, texts []string) error) (rows itemRows, _ error) {
	r.scan = func(c *columns, report *File) (table.Tally, error) {
		wanted := slices.Clone(c.at)
		for range more {
			if next := wanted[len(wanted)-1] + 1; next < c.table.Stored {
				wanted = append(wanted, next)
			}
		}
		return c.table.Scan(ctx, 1, wanted, func(_ int, b *table.Batch) error {
			for row := range b.Len {
				rows.add(b, row, check)
				if !b.Rejected[row] && rows.ids.Len() <= previewRows {
					report.Preview = append(report.Preview, fmt.Sprintf("item %s: %.60q", table.Quote(b.Text(0, row)), rows.texts[rows.ids.Len()-1]))
				}
			}
			return nil
		})
	}
	err := r.read(parts)
	rows.files = r.files
	// As with the interactions, 17.0 is 17.
	spelled := numbering{ids: rows.ids}
	if spelled.tidy(""); spelled.merged != nil {
		rows.ids = array.Strings{}
		for _, at := range spelled.merged {
			rows.ids.Append(spelled.ids.At(at))
		}
	}
	return rows, err
}

func (rows *itemRows) add(b *table.Batch, row int, check func(string, []string) error) {
	texts := make([]string, len(b.Columns)-1)
	for i := range texts {
		if b.Columns[i+1] != nil && !b.Rejected[row] {
			texts[i] = string(b.Text(i+1, row))
		}
		if !utf8.ValidString(texts[i]) {
			b.Reject(row, "%s %w", table.Quote(texts[i]), errEncoding)
		}
	}
	id := b.Text(0, row)
	if checkID(b, row, "item", id); check != nil && !b.Rejected[row] {
		if err := check(string(id), texts); err != nil {
			b.Reject(row, "%w", err)
		}
	}
	if !b.Rejected[row] {
		rows.ids.Append(id)
		rows.texts = append(rows.texts, texts)
	}
}

// ReadItemIDs reads any table of items, and returns their ids. One column needs no header.
func ReadItemIDs(ctx context.Context, path string) (array.Strings, []File, error) {
	var rows itemRows
	err := withTable(ctx, path, nil, func(parts []bundle.File) (err error) {
		s := &schema{role: "items", parts: []part{catalogID}, unnamed: inOrder(0)}
		rows, err = readItemRows(ctx, parts, tableReader{schema: s, options: table.Options{Single: true}}, 0, nil)
		return err
	})
	if errors.Is(err, table.ErrEmpty) {
		err = nil
	}
	return rows.ids, rows.files, err
}

// readTitles reads titles and genres. Of the dialect, the encoding and skip_bad_rows apply.
func (it *items) readTitles(ctx context.Context, file itemFile, d interaction.Dialect) error {
	r := tableReader{options: file.options, dialect: interaction.Dialect{Encoding: d.Encoding, SkipBadRows: d.SkipBadRows}}
	r.schema = &schema{role: "items", parts: []part{catalogID, titleColumn, genreColumn}, unnamed: inOrder(file.columns[:]...)}
	more := 0
	if file.latin1 {
		r.options.Encoding = charmap.Windows1252 // which has all of Latin-1's letters
	}
	if file.flagged {
		more = len(flaggedGenres) - 1
	}
	rows, err := readItemRows(ctx, file.parts, r, more, nil)
	if err != nil {
		return err
	}
	// An item with several rows gets all their genres, and the title that sorts
	// last, so that their order does not matter.
	for row, item := range it.join(rows.ids, rows.files) {
		if title := rows.texts[row][0]; title > it.titles[item] {
			it.titles[item] = title
		}
		for _, genre := range file.genres(rows.texts[row][1:]) {
			if genre = strings.TrimSpace(genre); genre != "" && genre != "(no genres listed)" {
				it.genres[genre] = append(it.genres[genre], item)
			}
		}
	}
	return nil
}

// genres takes a row's genres apart: flags, a JSON array, or a list with bars, commas or spaces.
func (s itemSpelling) genres(texts []string) (genres []string) {
	switch list := texts[0]; {
	case s.flagged:
		for i, flag := range texts {
			if flag == "1" {
				genres = append(genres, flaggedGenres[i])
			}
		}
		return genres
	case strings.HasPrefix(list, "[") && (json.Unmarshal([]byte(list), &genres) == nil || json.Unmarshal([]byte(strings.ReplaceAll(list, "'", `"`)), &genres) == nil):
		return genres
	case strings.Contains(list, "|"):
		return strings.Split(list, "|")
	case s.spaced && !strings.Contains(list, ","):
		return strings.Fields(list)
	}
	list := texts[0]
	for _, category := range commaCategories {
		if strings.Contains(list, category) {
			genres, list = append(genres, category), strings.ReplaceAll(list, category, "")
		}
	}
	return append(genres, strings.Split(list, ",")...)
}

// readSeries reads rows of an item and its series. An item with an empty series is in none.
func (it *items) readSeries(ctx context.Context, parts []bundle.File) error {
	names := map[string]string{} // by id
	rows, err := readItemRows(ctx, parts, tableReader{schema: series}, 0, func(id string, texts []string) error {
		if other := names[id]; other != "" && texts[0] != "" && other != texts[0] {
			return fmt.Errorf("item %s is in the series %s and also in %s", table.Quote(id), table.Quote(other), table.Quote(texts[0]))
		}
		names[id] = cmp.Or(names[id], texts[0])
		return nil
	})
	if err != nil {
		return err
	}
	for row, item := range it.join(rows.ids, rows.files) {
		if name := rows.texts[row][0]; name != "" {
			it.series[item] = name
		}
	}
	if len(it.series) == 0 {
		return fault.Inputf("%s puts no item into a series; give it rows of an item and a series, or leave it out", parts[0].Path)
	}
	return nil
}
