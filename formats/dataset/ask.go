package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/meander/meander/formats/table"
	"github.com/meander/meander/internal/base/fault"
)

// ask returns the one kind of question that reading has: the doubt, the table's
// columns, and a line for the sweep. Without a line, it says that none would help.
func (c *columns) ask(doubt error, line string) error {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "  column\tname\tfirst values")
	for column, name := range c.table.Names[:min(len(c.table.Names), maxInspected)] {
		var values []string
		for _, value := range c.table.Sample(column) {
			if value = table.Quote(value); len(values) < 3 && !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
		fmt.Fprintf(w, "  %d\t%s\t%s\n", column+1, strings.ReplaceAll(table.Quote(name), `"`, ""), strings.Join(values, ", "))
	}
	_ = w.Flush() // to memory
	switch {
	case line != "":
		fmt.Fprintf(&text, "\nIf this reading is right, put the line under the data set's path in a sweep file:\n\n    %s", line)
	case c.schema == interactions:
		text.WriteString("\nThis is not a table with a row for each interaction. Reshape it so that each row has one user and one item.")
	default:
		text.WriteString("\nGive the file a header that names these columns, each once:")
		for _, p := range c.parts {
			text.WriteString("\n    " + p.name)
		}
	}
	return fault.Inputf("%w\n\n%s", doubt, text.String())
}

// badRow adds the remedy to a bad row's error. Skipping is none where most of the first rows are bad.
func (c *columns) badRow(err error) error {
	if c.table.Ragged {
		return fmt.Errorf("%w; most rows are like it, so check the header and the delimiter (%s)", err, c.table.Format)
	}
	if errors.Is(err, errEncoding) {
		return c.ask(err, "encoding: latin-1")
	}
	if c.schema != interactions {
		return fmt.Errorf("%w; mend or remove the row (columns taken: %v)", err, c)
	}
	at := slices.Clone(c.at)
	for i, p := range c.parts[:labelPart] {
		if c.has(i) && (len(c.table.Sample(at[i])) > 1 && c.isEmpty(at[i]) || p.fits != nil && c.share(at[i], p.fits) < 0.5) {
			c.at[i] = undecided
		}
	}
	if slices.Equal(at, c.at) || c.distinct(at[userPart], at[itemPart]) == 1 && c.isEmpty(at[userPart]) && c.isEmpty(at[itemPart]) {
		c.at = at
		return fmt.Errorf("%w; mend the row, or set skip_bad_rows: true to skip such rows (columns taken: %v)", err, c)
	}
	return c.ask(err, c.suggestion(at...))
}

func (c *columns) isEmpty(column int) bool {
	return c.share(column, func(string) bool { return true }) == 0
}

// suggestion returns a line that settles the likeliest reading of interactions, or
// nothing where there is none. Parts in doubt get none of the columns that were tried.
func (c *columns) suggestion(tried ...int) string {
	if c.schema != interactions {
		return ""
	}
	rows, wide := len(c.table.Sample(0)), c.table.Stored > 4
	isRating := func(column int) bool { return c.share(column, numberIn(0, 10)) == 1 && c.distinct(column) <= 11 }
	isID := func(column int) bool {
		return c.holdsIDs(column) && !c.holdsTimes(column) && !c.isIndex(column) && !(c.has(userPart) && c.isSession(c.at[userPart], column)) &&
			c.share(column, func(text string) bool { return strings.ContainsAny(text, " [") }) < 0.5
	}
	// take places a part in the first column that has its name, or else its kind of values. Those with gaps come last.
	take := func(part int, fits func(int) bool) {
		found := c.candidates(part)
		if part < ratingPart || part == timePart && c.table.Named || !c.table.Named {
			found = append(found, c.free(fits)...)
		}
		found = slices.DeleteFunc(found, func(column int) bool { return slices.Contains(tried, column) || c.isEmpty(column) })
		if whole := slices.IndexFunc(found, func(column int) bool { return !slices.Contains(c.table.Sample(column), "") }); c.at[part] == undecided && len(found) > 0 {
			c.at[part] = found[max(0, whole)]
		}
	}
	take(itemPart, func(int) bool { return false }) // by its name, before the user takes it by its values
	take(userPart, func(column int) bool { return c.share(column, userID().MatchString) > 0.5 })
	take(userPart, isID)
	if !c.has(userPart) || wide && c.distinct(c.at[userPart]) == rows && rows > 1 && len(c.free(isRating)) > 3 && !c.has(itemPart) {
		return "" // a matrix, with a row for each user
	}
	if !c.table.Named && wide && c.distinct(0) == rows && len(c.free(isID)) == c.table.Stored-1 && c.at[userPart] == 0 {
		return "adjacency: true"
	}
	if take(itemPart, isID); !c.has(itemPart) || c.share(c.at[itemPart], idList().MatchString) > 0.5 {
		return ""
	}
	if clocks := c.free(func(column int) bool { return c.share(column, clockTime().MatchString) > 0.5 }); len(clocks) > 0 {
		tried = append(tried, clocks...)
	}
	take(timePart, c.holdsTimes)
	take(ratingPart, isRating)
	if c.has(timePart) {
		_ = c.findTime() // for a time of day in another column
	}
	var settings []string
	for i, p := range c.parts {
		setting := c.setting(c.at[i])
		if !plainWord().MatchString(setting) {
			setting = strconv.Quote(setting)
		}
		if c.has(i) || i < eventPart || c.given[p.name] != "" {
			settings = append(settings, p.name+": "+setting)
		}
	}
	return "columns: {" + strings.Join(settings, ", ") + "}"
}

// plainWord matches what YAML takes as text without quotes.
var plainWord = lazily(`^[\pL\d_][\pL\d_+.]*$`)
