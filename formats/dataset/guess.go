package dataset

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/meander/meander/internal/base/spelling"
)

// inOrder returns the columns of a format that fixes them.
func inOrder(columns ...int) func([][]string, []int) error {
	return func(_ [][]string, at []int) error {
		copy(at, columns)
		return nil
	}
}

// guessColumns places what the sweep has not in a file without a header. The
// user and the item come first. Of the columns after them, the first that holds
// times is the time, and the first other one that holds numbers is the rating.
func guessColumns(sample [][]string, at []int) error {
	if len(sample) == 0 {
		return errors.New("no row has as many fields as the others; set delimiter")
	}
	var free []int
	for column := range sample[0] {
		if !slices.Contains(at, column) {
			free = append(free, column)
		}
	}
	take := func(part int, fits func(column int) bool) {
		if at[part] != undecided {
			return
		}
		at[part] = absent
		if i := slices.IndexFunc(free, fits); i >= 0 {
			at[part] = free[i]
			free = slices.Delete(free, i, i+1)
		}
	}
	for part, name := range []string{userPart: "user", itemPart: "item"} {
		if at[part] == undecided && (len(free) == 0 || mostly(sample, free[0], isDate) || anyFraction(sample, free[0])) {
			return fmt.Errorf("there is no header, and the %s's usual column holds no ids; give the positions, as in columns: {user: 1, item: 2}", name)
		}
		take(part, func(int) bool { return true })
	}
	holds := func(is func(string) bool) func(int) bool {
		return func(column int) bool { return mostly(sample, column, is) }
	}
	ratingGuessed, timeGuessed := at[ratingPart] == undecided, at[timePart] == undecided
	take(timePart, holds(isTime))
	if at[timePart] >= 0 && slices.ContainsFunc(free, holds(isClock)) {
		return errors.New("the date and the time of day are in separate fields; join them, with quotes or a T, or set columns: {time: none}")
	}
	take(ratingPart, holds(isRating))
	if ratingGuessed && slices.ContainsFunc(free, func(column int) bool { return column < at[timePart] && holds(isRating)(column) }) {
		return errors.New("there is no header, and more columns of numbers than a user, an item and a rating; give their positions under columns")
	}
	if timeGuessed && at[timePart] == absent && at[ratingPart] == 2 && len(sample[0]) == 4 && mostly(sample, 3, startsWithDigit) {
		at[timePart] = 3 // the usual four columns, with times that only count or that need time_format
	}
	return nil
}

// mostly reports whether more than half of a column's filled fields are of a
// kind. The others are bad rows.
func mostly(sample [][]string, column int, is func(string) bool) bool {
	lead := 0
	for _, row := range sample {
		if is(row[column]) {
			lead++
		} else if row[column] != "" {
			lead--
		}
	}
	return lead > 0
}

func number(text string) (float64, bool) {
	value, err := spelling.Number([]byte(text), true)
	return value, err == nil
}

func isTime(text string) bool {
	_, form, err := new(spelling.TimeFormat).Text([]byte(text), true)
	return err == nil && form != spelling.Counter
}

func isDate(text string) bool {
	_, isNumber := number(text)
	return !isNumber && isTime(text)
}

func isRating(text string) bool {
	_, isNumber := number(text)
	return isNumber && !isTime(text)
}

func isClock(text string) bool { return startsWithDigit(text) && strings.Index(text, ":") == 2 }

func startsWithDigit(text string) bool { return text != "" && '0' <= text[0] && text[0] <= '9' }

// anyFraction reports whether a column holds numbers, and some are not whole.
func anyFraction(sample [][]string, column int) bool {
	return mostly(sample, column, isRating) && slices.ContainsFunc(sample, func(row []string) bool {
		value, _ := number(row[column])
		return value != math.Trunc(value) && strings.ContainsAny(row[column], ".,")
	})
}
