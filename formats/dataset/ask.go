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
	"github.com/meander/meander/internal/science/interaction"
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
	case c.isLog():
		text.WriteString("\nThis is not a table with a row for each interaction. Reshape it so that each row has one user and one item.")
	default:
		text.WriteString("\nGive the file a header that names these columns, each once:")
		for _, p := range c.parts {
			text.WriteString("\n    " + p.name)
		}
	}
	return fault.Inputf("%w\n\n%s", doubt, text.String())
}

// askAbout asks with the likeliest reading of the columns.
func (c *columns) askAbout(doubt error) error {
	return c.ask(fmt.Errorf("%s: %w", c.table.Path, doubt), c.suggestion())
}

// badRow adds the remedy to a bad row's error. Skipping is none where most of the first rows are bad.
func (c *columns) badRow(err error, d interaction.Dialect) error {
	switch {
	case c.table.Ragged:
		return fmt.Errorf("%w; most rows are like it, so check the header and the delimiter (%s)", err, c.table.Format)
	case errors.Is(err, errEncoding):
		return c.ask(err, "encoding: latin-1")
	case !c.isLog():
		return fmt.Errorf("%w; fix or remove the row (columns taken: %v)", err, c)
	case c.has(timePart) && d.TimeFormat == "" && c.mostly(c.at[timePart], shortDate().MatchString):
		if c.share(c.at[timePart], secondIsDay().MatchString) > 0 {
			return c.ask(err, "time_format: month-first")
		}
		return c.ask(err, "time_format: day-first")
	}
	taken := c.String()
	for i, p := range c.parts[:labelPart] {
		misfit := func() bool {
			return p.fits != nil && (i != timePart || d.TimeFormat == "") && c.share(c.at[i], p.fits) < 0.5
		}
		if c.has(i) && len(c.table.Sample(c.at[i])) > 1 && (len(c.filled(c.at[i])) == 0 || misfit()) {
			c.at[i], c.tried = undecided, append(c.tried, c.at[i])
		}
	}
	// Where the file has no other reading, its first rows may just be the bad ones.
	if len(c.tried) > 0 {
		if line := c.suggestion(); line != "" {
			return c.ask(err, line)
		}
	}
	return fmt.Errorf("%w; fix the row, or set skip_bad_rows: true to skip such rows (columns taken: %s)", err, taken)
}

// take places an undecided part in the first column that has its name, or else fits. Those with gaps come last.
func (c *columns) take(part int, fits func(column int) bool) {
	found := slices.DeleteFunc(append(c.candidates(part), c.free(fits)...), func(column int) bool { return slices.Contains(c.tried, column) || len(c.filled(column)) == 0 })
	c.place(part, preferring(found, func(column int) bool { return !slices.Contains(c.table.Sample(column), "") }))
}

func (c *columns) couldBeID(column int) bool {
	times := c.holdsTimes(column) && c.distinct(column) > len(c.table.Sample(column))/2
	sessions := c.has(userPart) && c.isSession(c.at[userPart], column)
	return c.holdsIDs(column) && !times && !sessions && !c.isIndex(column) && !c.isCategory(column) && c.share(column, idList().MatchString) < 0.5
}

// suggestion returns a line that settles the likeliest reading of interactions, or nothing where there is none.
func (c *columns) suggestion() string {
	if !c.isLog() {
		return ""
	}
	c.take(itemPart, func(int) bool { return false }) // by its name, before the user takes it by its values
	c.take(userPart, func(column int) bool { return c.mostly(column, userID().MatchString) })
	c.take(userPart, c.couldBeID)
	if rows := len(c.table.Sample(0)); c.has(userPart) && !c.has(itemPart) && c.table.Stored > 4 && rows > 1 && c.distinct(c.at[userPart]) == rows {
		if len(c.free(c.isRating)) > 3 {
			return "" // a matrix, with a row for each user
		} else if !c.table.Named && len(c.free(c.couldBeID)) == c.table.Stored-1 {
			return "adjacency: true"
		}
	}
	c.take(itemPart, func(column int) bool { return c.couldBeID(column) && !c.holdsStars(column) })
	c.take(itemPart, c.couldBeID)
	if !c.has(userPart) || !c.has(itemPart) {
		return ""
	}
	c.tried = append(c.tried, c.free(c.holdsClocks)...)
	c.take(timePart, c.holdsTimes)
	ratings := c.free(func(column int) bool { return !c.table.Named && c.isRating(column) && c.distinct(column) > 1 })
	c.take(ratingPart, func(column int) bool { return slices.Equal(ratings, []int{column}) })
	c.joinClock()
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

// secondIsDay matches a date whose second number can be no month.
var secondIsDay = lazily(`^\d+\D(1[3-9]|[23]\d)\D`)

// plainWord matches what YAML takes as text without quotes.
var plainWord = lazily(`^[\pL\d_][\pL\d_+.]*$`)
