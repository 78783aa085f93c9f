package dataset

import (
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
	// dateAndClock matches a time whatever its zone, so that one which cannot be read is asked about.
	dateAndClock = lazily(`^(\d+[-/.]\d+[-/.]\d+|[\w, ]{5,24} \d{4}),?[ T]\d\d?:\d\d`)
	// numberName matches the names of long numbers that could pass for Unix times.
	numberName = lazily(`(id|no|num|number|code|key|hash|phone|ean|upc|isbn|price|amount|size|bytes)$`)
)

// filled returns a column's first values that are not empty.
func (c *columns) filled(column int) []string {
	return slices.DeleteFunc(slices.Clone(c.table.Sample(column)), func(text string) bool { return text == "" })
}

// share returns the share of a column's filled values that are of a kind.
func (c *columns) share(column int, is func(string) bool) float64 {
	filled := c.filled(column)
	return float64(len(filled)-len(slices.DeleteFunc(filled, is))) / float64(max(1, len(filled)))
}

func (c *columns) mostly(column int, is func(string) bool) bool { return c.share(column, is) > 0.5 }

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

func isAnswer(text string) bool {
	number, ok := answer([]byte(text))
	return ok && (number == 0 || number == 1 || number == -1)
}

func isDate(text string) bool { return !spelling.IsNumber(text) && spelling.IsTime(text) }

// holdsTimes takes numbers for times only if they are dates from 1990 to 2040.
func (c *columns) holdsTimes(column int) bool {
	numbered := numberName().MatchString(c.name(column))
	dated := strings.HasSuffix(strings.TrimSuffix(c.name(column), "e"), "dat")
	return c.mostly(column, func(text string) bool {
		if shortDate().MatchString(text) || dateAndClock().MatchString(text) || dated && numberIn(32874, 51136)(text) { // as a spreadsheet counts days
			return true
		}
		micros := spelling.Moment(text)
		return micros != 0 && (!spelling.IsNumber(text) || !numbered && 631e12 < micros && micros < 2209e12)
	})
}

func (c *columns) holdsIDs(column int) bool {
	return c.mostly(column, func(text string) bool { return !isDate(text) && !colonPair().MatchString(text) }) && c.share(column, fraction().MatchString) == 0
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

func (c *columns) holdsStars(column int) bool { return c.isFew(column) && c.isRating(column) }

// holdsClocks reports whether a column holds times of day.
func (c *columns) holdsClocks(column int) bool {
	return c.mostly(column, clockTime().MatchString) || isAmong(c.name(column), "hour hr") && c.share(column, numberIn(0, 23)) == 1
}

func (c *columns) isQuantity(column int) bool { return isAmong(c.name(column), quantityNames) }

// isIndex reports whether a column only counts the rows.
func (c *columns) isIndex(column int) bool {
	sample := c.table.Sample(column)
	for row, text := range sample {
		if !numberIn(float64(row), float64(row+1))(text) {
			return false
		}
	}
	return len(sample) >= 10 && c.distinct(column) == len(sample)
}

// isSession reports whether a column's values each belong to one user, and come again with different values beside them.
func (c *columns) isSession(user, column int) bool {
	own := c.distinct(user, column)
	return column+1 < c.table.Stored && own == c.distinct(column) && 10*own <= 8*len(c.table.Sample(column)) && c.distinct(column+1) > 5 && !c.holdsTimes(column+1)
}
