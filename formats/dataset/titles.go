package dataset

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"github.com/meander/meander/formats/bundle"
	"github.com/meander/meander/formats/table"
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/science/interaction"
)

// itemFile is a file of titles and genres.
type itemFile struct {
	bundle.File
	itemSpelling
}

// itemSpelling is how a published layout writes its item file.
type itemSpelling struct {
	options table.Options
	latin1  bool
	columns [3]int // the id, the title and the genres, where there is no header
	// split takes the genres' field apart. If it is nil, each genre has a column.
	split func(field string) ([]string, error)
}

var (
	movieLens100K = itemSpelling{options: table.Options{Delimiter: "|"}, latin1: true, columns: [...]int{0, 1, 6}}
	movieLensDat  = itemSpelling{options: table.Options{Delimiter: "::"}, columns: [...]int{0, 1, 2}, split: splitAt("|")}
	movieLensCSV  = itemSpelling{columns: [...]int{0, 1, 2}, split: splitAt("|")}
	yelp          = itemSpelling{options: table.Options{Nested: true}, split: splitCategories}
	netflix       = itemSpelling{options: table.Options{Delimiter: ",", Fields: 3}, latin1: true, columns: [...]int{0, 2, absent}}
	recBole       = itemSpelling{columns: [...]int{0, 1, absent}, split: splitTokens}

	// flaggedGenres are the columns of MovieLens 100K after its "unknown".
	flaggedGenres = strings.Fields(`Action Adventure Animation Children's Comedy Crime Documentary Drama Fantasy
		Film-Noir Horror Musical Mystery Romance Sci-Fi Thriller War Western`)

	// commaCategories are the Yelp categories whose own names hold the separator.
	commaCategories = []string{"Beer, Wine & Spirits", "Books, Mags, Music & Video", "Used, Vintage & Consignment"}
)

func splitAt(separator string) func(string) ([]string, error) {
	return func(field string) ([]string, error) { return strings.Split(field, separator), nil }
}

// splitTokens reads a RecBole sequence, which has commas where its tokens have spaces.
func splitTokens(field string) ([]string, error) {
	if strings.Contains(field, ",") {
		return splitCategories(field)
	}
	return strings.Fields(field), nil
}

// splitCategories reads Yelp's array of 2015, or its current list in one text.
func splitCategories(field string) (categories []string, err error) {
	if strings.HasPrefix(field, "[") {
		err = json.Unmarshal([]byte(field), &categories)
		return categories, err
	}
	for _, category := range commaCategories {
		if strings.Contains(field, category) {
			categories, field = append(categories, category), strings.ReplaceAll(field, category, "")
		}
	}
	return append(categories, strings.Split(field, ",")...), nil
}

// readTitles reads an item file, if there is one. Of the dialect, the encoding
// and skip_bad_rows apply.
func (it *items) readTitles(ctx context.Context, file *itemFile, dialect interaction.Dialect) error {
	if file == nil {
		return nil
	}
	options := file.options
	if options.Encoding, _ = dialect.Decoding(); dialect.Encoding == "" && file.latin1 {
		options.Encoding = charmap.Windows1252 // which has all of Latin-1's letters
	}
	s := &schema{role: "items", skippable: true, parts: []part{itemColumn, titleColumn, genreColumn}, unnamed: inOrder(file.columns[:]...)}
	s.parts[0].tiers = append(slices.Clone(itemColumn.tiers), []string{"id"})
	var rows titleRows
	report, err := readFile(file.File, s, interaction.Dialect{SkipBadRows: dialect.SkipBadRows}, options,
		func(t *table.Table, taken *columns, report *File) (table.Tally, error) {
			return rows.scan(ctx, t, taken, file.split, report)
		})
	if _, foreign := errors.AsType[missingColumnError](err); foreign || errors.Is(err, table.ErrEmpty) {
		// The file has a known name by chance, and the interactions do without it.
		it.notices = append(it.notices, fmt.Sprint("no titles or genres were read: ", err))
		return nil
	}
	if err != nil {
		return err
	}
	// An item with several rows gets all their genres, and the title that sorts
	// last, so that their order does not matter.
	for row, item := range it.join(rows.ids, report) {
		if title := rows.titles[row]; title > it.titles[item] {
			it.titles[item] = title
		}
		for _, genre := range rows.genres[row] {
			it.genres[genre] = append(it.genres[genre], item)
		}
	}
	return nil
}

// titleRows is the rows of an item file.
type titleRows struct {
	ids    array.Strings
	titles []string
	genres [][]string
}

func (rows *titleRows) scan(ctx context.Context, t *table.Table, taken *columns, split func(string) ([]string, error), report *File) (table.Tally, error) {
	const titlePart, genrePart = 1, 2
	wanted, titleAt, genresAt := taken.present(), taken.inBatch(titlePart), taken.inBatch(genrePart)
	if split == nil && genresAt >= 0 {
		for i := 1; i < len(flaggedGenres) && taken.at[genrePart]+i < t.Width; i++ {
			wanted = append(wanted, taken.at[genrePart]+i)
		}
	}
	return t.Scan(ctx, 1, wanted, func(_ int, b *table.Batch) error {
		for row := range b.Len {
			var title string
			if titleAt >= 0 {
				title = strings.ToValidUTF8(string(b.Text(titleAt, row)), "\ufffd")
			}
			genres := readGenres(b, row, genresAt, split)
			id := b.Text(0, row)
			if checkID(b, row, "item", id); b.Rejected[row] {
				continue
			}
			if len(report.Preview) < previewRows {
				report.Preview = append(report.Preview, fmt.Sprintf("item %s, title %s, genres %q", table.Quote(id), table.Quote(title), genres))
			}
			rows.ids.Append(id)
			rows.titles, rows.genres = append(rows.titles, title), append(rows.genres, genres)
		}
		return nil
	})
}

// readGenres returns a row's genres, from a column on. That is -1 if there are none.
func readGenres(b *table.Batch, row, column int, split func(string) ([]string, error)) (genres []string) {
	switch {
	case column < 0:
	case split == nil:
		for i := range b.Columns[column:] {
			if string(b.Text(column+i, row)) == "1" {
				genres = append(genres, flaggedGenres[i])
			}
		}
	default:
		names, err := split(string(b.Text(column, row)))
		if err != nil {
			b.Reject(row, "the categories are not a list of names: %w", err)
		}
		for _, name := range names {
			if name = strings.TrimSpace(strings.ToValidUTF8(name, "\ufffd")); name != "" && name != "(no genres listed)" {
				genres = append(genres, name)
			}
		}
	}
	return genres
}
