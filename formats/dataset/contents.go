package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/meander/meander/internal/base/spelling"
)

// This file tells columns by their first values.

// maxInspected is how many of a table's columns are told by their values, and shown.
const maxInspected = 120

const day = 86400e6 // microseconds

var (
	// userID matches the ids that only users have: Amazon's reviewers, and the like of user_17.
	userID = lazily(`^(A[0-9A-Z]{10,}|(?i:u|user|customer)[_-]?\d+)$`)
	// idList matches several ids in one value.
	idList = lazily(`^\[.*\]$|^[\w-]*\d[\w-]*([ ,;|]+[\w-]*\d[\w-]*)+$`)
	// fraction matches a number that is not whole, and clockTime a time of day.
	fraction, clockTime = lazily(`^-?\d*[.,]\d*[1-9]\d*$`), lazily(`^\d\d?:\d\d`)
	// colonPair matches a time of day or a feature with its value, and shortDate a date whose year has two digits.
	colonPair = lazily(`^\d+:\d`)
	shortDate = lazily(`^\d\d?/\d\d?/\d\d( |$)|^\d\d[.-]\d\d[.-]\d\d( |$)`)
	// numberName matches the names of long numbers that could pass for Unix times.
	numberName = lazily(`(id|no|num|number|code|key|hash|phone|ean|upc|isbn|price|amount|size|bytes)$`)
)

// share returns the share of a column's filled values that are of a kind.
func (c *columns) share(column int, is func(string) bool) float64 {
	filled, matches := 0.0, 0.0
	for _, text := range c.table.Sample(column) {
		if text != "" {
			filled++
		}
		if text != "" && is(text) {
			matches++
		}
	}
	return matches / max(1, filled)
}

// distinct returns how many different values, or pairs of values, some columns have.
func (c *columns) distinct(columns ...int) int {
	seen := map[[2]string]bool{}
	for row := range c.table.Sample(columns[0]) {
		var values [2]string
		for i, column := range columns {
			if sample := c.table.Sample(column); row < len(sample) {
				values[i] = sample[row]
			}
		}
		seen[values] = true
	}
	return len(seen)
}

// free returns the columns of a kind that no part has.
func (c *columns) free(is func(column int) bool) (found []int) {
	for column := range c.table.Names {
		if (column < maxInspected || column >= c.table.Stored) && !slices.Contains(c.at, column) && is(column) {
			found = append(found, column)
		}
	}
	return found
}

func numberIn(least, most float64) func(string) bool {
	return func(text string) bool {
		value, err := spelling.Number([]byte(text), true)
		return err == nil && least <= value && value <= most
	}
}

func isDate(text string) bool { return !spelling.IsNumber(text) && spelling.IsTime(text) }

// holdsTimes takes numbers for times only if they are dates from 1990 to 2040.
func (c *columns) holdsTimes(column int) bool {
	numbered := numberName().MatchString(normalize(c.table.Names[column]))
	dated := strings.HasSuffix(strings.TrimSuffix(normalize(c.table.Names[column]), "e"), "dat")
	return c.share(column, func(text string) bool {
		if shortDate().MatchString(text) || dated && numberIn(32874, 51136)(text) { // as a spreadsheet counts days
			return true
		}
		micros := spelling.Moment(text)
		return micros != 0 && (!spelling.IsNumber(text) || !numbered && 631e12 < micros && micros < 2209e12)
	}) > 0.5
}

func (c *columns) holdsIDs(column int) bool {
	return c.share(column, func(text string) bool { return !isDate(text) && !colonPair().MatchString(text) }) > 0.5 && c.share(column, fraction().MatchString) == 0
}

// isFew reports whether a column has a few values that each come many times.
func (c *columns) isFew(column int) bool {
	return c.distinct(column) <= min(5, len(c.table.Sample(column))/5)
}

func (c *columns) isCategory(column int) bool {
	return c.isFew(column) && c.share(column, func(text string) bool { return strings.ContainsAny(text, "0123456789") }) == 0
}

func (c *columns) isRating(column int) bool {
	return c.share(column, numberIn(0, 10)) == 1 && c.distinct(column) <= 11
}

// clocks returns the free columns that hold times of day.
func (c *columns) clocks() []int {
	return c.free(func(column int) bool {
		return c.share(column, clockTime().MatchString) > 0.5 || isAmong(normalize(c.table.Names[column]), "hour hr") && c.share(column, numberIn(0, 23)) == 1
	})
}

// isIndex reports whether a column only counts the rows.
func (c *columns) isIndex(column int) bool {
	row, sample := 0, c.table.Sample(column)
	return len(sample) >= 10 && !slices.ContainsFunc(sample, func(text string) bool { row++; return !numberIn(float64(row-1), float64(row))(text) }) && c.distinct(column) == len(sample)
}

// isSession reports whether a column's values each belong to one user, and come again with different values beside them.
func (c *columns) isSession(user, column int) bool {
	own := c.distinct(user, column)
	return column+1 < c.table.Stored && own == c.distinct(column) && 10*own <= 8*len(c.table.Sample(column)) && c.distinct(column+1) > 5 && !c.holdsTimes(column+1)
}

// byShape places the parts in a table without a header. The plain shape is a
// user, an item, and perhaps a rating and a time. Anything else needs the sweep to place both ids.
func (c *columns) byShape() error {
	width, placed := c.table.Stored, c.has(userPart) && c.has(itemPart)
	var doubt string
	for _, part := range []int{userPart, itemPart} {
		if free := c.free(func(column int) bool { return column < 2 }); !c.has(part) && len(free) > 0 && c.holdsIDs(free[0]) {
			c.at[part] = free[0]
		}
	}
	user, item := c.at[userPart], c.at[itemPart]
	numbers := c.free(func(column int) bool {
		return column < width && c.share(column, spelling.IsNumber) > 0.5 && !c.holdsTimes(column)
	})
	counted := width == 4 && slices.Equal(numbers, []int{2, 3}) && c.at[timePart] == undecided // the usual four, with times that only count
	switch {
	case placed:
	case user < 0 || item < 0:
		doubt = "the first two columns are not both ids"
	case width > 4:
		doubt = "there are more columns than a user, an item, a rating and a time"
	case c.isIndex(user):
		doubt = "the first column only counts the rows"
	case c.share(item, userID().MatchString) > c.share(user, userID().MatchString)+0.5:
		doubt = "the second column looks like the users"
	case width > 2 && len(c.free(c.holdsTimes)) == 0 && slices.ContainsFunc(c.at[:ratingPart], func(id int) bool {
		return c.holdsTimes(id) && 10*c.distinct(id) > 9*max(10, len(c.table.Sample(id)))
	}):
		doubt = "one of the first two columns looks like times"
	case len(numbers) > 0 && c.isFew(item) && c.isRating(item) && !c.isRating(numbers[0]):
		doubt = "the second column looks like ratings"
	case c.isSession(user, item):
		doubt = "the second column looks like sessions"
	case width == 4 && len(numbers) > 0 && c.share(numbers[0], numberIn(-100, 100)) < 0.5, counted && c.share(3, numberIn(0, 10)) == 1:
		doubt = "the columns after the ids are not plainly a rating and a time"
	}
	if doubt != "" {
		c.at[userPart], c.at[itemPart] = undecided, undecided
		return cmp.Or(c.override(), errors.New("there is no header, and "+doubt))
	}
	plain := width <= 4 && max(user, item) < 2
	if plain && len(numbers) > 0 && c.at[ratingPart] == undecided {
		c.at[ratingPart] = numbers[0]
	}
	if plain && width == 4 && c.at[ratingPart] == 2 && c.at[timePart] == undecided && !slices.Contains(c.at, 3) &&
		c.share(3, func(text string) bool { return text[0]-'0' <= 9 }) > 0.5 {
		c.at[timePart] = 3
	}
	return nil
}

// checkIDs asks about a user or an item whose values belie its name or place, unless the sweep has named it.
func (c *columns) checkIDs() error {
	others := c.free(func(column int) bool { return strings.HasSuffix(normalize(c.table.Names[column]), "id") })
	for part, column := range c.at[:ratingPart] {
		var doubt string
		switch name := c.parts[part].name; {
		case c.given[name] != "":
		case part == itemPart && c.share(column, idList().MatchString) > 0.5:
			doubt = "holds lists of items, not one a row"
		case c.share(column, isMissingMark) > 0.5:
			doubt = "is mostly marks for a missing " + name
		case len(others) > 0 && c.isCategory(column) && !isAmong(normalize(c.table.Names[column]), c.parts[part].tiers[0]):
			doubt = "has only a few words, so it may not be the " + name
		}
		if doubt != "" {
			c.at[part], c.tried = undecided, append(c.tried, column)
			return fmt.Errorf("%s %s", c.spell(column), doubt)
		}
	}
	return nil
}

// findTime takes the one column that holds times where no name has settled it.
// A named column of days gives way to one that has the same moments in full.
func (c *columns) findTime() error {
	if c.given["time"] != "" {
		return nil
	}
	found := c.free(c.holdsTimes)
	if !c.has(timePart) {
		for _, column := range c.free(func(column int) bool { return strings.HasSuffix(normalize(c.table.Names[column]), "year") }) {
			found = append(found, c.joinYear(column)...)
		}
		if own := slices.DeleteFunc(slices.Clone(found), func(column int) bool { return column >= c.table.Stored }); len(own) > 0 && len(own) < len(found) {
			// A partition key is the better time only where the file's own never changes for a user or an item.
			if found = found[len(own):]; slices.ContainsFunc(own, c.varies) {
				found = own
			}
		}
		if len(found) == 0 {
			return nil
		}
		if varying := slices.IndexFunc(found, c.varies); varying > 0 {
			found[0], found[varying] = found[varying], found[0]
		}
		c.at[timePart], c.timeByContents, found = found[0], c.table.Named || found[0] > 3, found[1:]
	}
	for _, other := range found {
		switch finer, same := c.compareTimes(other, c.at[timePart]); {
		case same && finer:
			c.at[timePart] = other
		case !same && c.timeByContents && other < c.table.Stored:
			return fmt.Errorf("both %s and %s hold times", c.spell(c.at[timePart]), c.spell(other))
		}
	}
	c.joinClock()
	if c.timeByContents && c.table.Named {
		c.notices = append(c.notices, c.spell(c.at[timePart])+" holds times, and was taken as the time")
	}
	return nil
}

// joinClock adds to a time that is only a date the time of day in the next column.
func (c *columns) joinClock() {
	at := c.at[timePart]
	if slices.Contains(c.clocks(), at+1) && c.share(at, func(text string) bool { return isDate(text) && spelling.Moment(text)%day == 0 }) == 1 {
		c.at[timePart], _ = c.lookUp(c.setting(at) + "+" + c.setting(at+1))
	}
}

// varies reports whether a column differs among the first rows of some user and of some item, or cannot be seen to.
func (c *columns) varies(column int) bool {
	return !slices.ContainsFunc(c.at[:ratingPart], func(id int) bool {
		return c.distinct(id) < len(c.table.Sample(id)) && c.distinct(id, column) == c.distinct(id) && c.distinct(column) > 1
	})
}

// joinYear returns a column of times for a year that has at least a month beside it, as in date_year and date_month.
func (c *columns) joinYear(year int) []int {
	prefix, names := strings.TrimSuffix(normalize(c.table.Names[year]), "year"), []string{}
	for unit := range strings.FieldsSeq("year month day hour minute second") {
		found := named(c.table.Names, prefix+unit)
		if len(found) != 1 {
			break
		}
		names = append(names, c.setting(found[0]))
	}
	if column, _ := c.lookUp(strings.Join(names, "+")); len(names) > 1 && c.holdsTimes(column) {
		return []int{column}
	}
	return nil
}

// compareTimes reports whether a column has a time of day that another lacks, and whether they agree to a day and a time zone.
func (c *columns) compareTimes(column, other int) (finer, same bool) {
	clocks, days := false, true
	for row, text := range c.table.Sample(column)[:min(len(c.table.Sample(column)), len(c.table.Sample(other)))] {
		a, b := spelling.Moment(text), spelling.Moment(c.table.Sample(other)[row])
		if a != 0 && b != 0 && math.Abs(float64(a-b)) > 1.6*day {
			return false, false
		}
		clocks, days = clocks || a%day != 0, days && b%day == 0
	}
	return clocks && days, true
}
