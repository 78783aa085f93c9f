package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/meander/meander/internal/base/spelling"
)

// byShape places the parts in a table without a header. The plain shape is a
// user, an item, and perhaps a rating and a time. Anything else needs the sweep to place both ids.
func (c *columns) byShape() error {
	width, placed := c.table.Stored, c.has(userPart) && c.has(itemPart)
	for _, part := range []int{userPart, itemPart} {
		if free := c.free(func(column int) bool { return column < 2 }); !c.has(part) && len(free) > 0 && c.holdsIDs(free[0]) {
			c.at[part] = free[0]
		}
	}
	numbers := c.free(func(column int) bool {
		return column < width && c.share(column, spelling.IsNumber) > 0.5 && !c.holdsTimes(column)
	})
	if doubt := c.doubtShape(numbers); doubt != "" && !placed {
		c.at[userPart], c.at[itemPart] = undecided, undecided
		return cmp.Or(c.override(), errors.New("there is no header, and "+doubt))
	}
	if width > 4 || max(c.at[userPart], c.at[itemPart]) > 1 {
		return nil
	}
	if len(numbers) > 0 && c.at[ratingPart] == undecided {
		c.at[ratingPart] = numbers[0]
	}
	// In the usual four columns, the times may only count, or need time_format.
	startsWithDigit := func(text string) bool { return text[0]-'0' <= 9 }
	if width == 4 && c.at[ratingPart] == 2 && c.at[timePart] == undecided && !slices.Contains(c.at, 3) && c.share(3, startsWithDigit) > 0.5 {
		c.at[timePart] = 3
	}
	return nil
}

// doubtShape says why a table is not plainly a user, an item and the given columns of numbers, or returns "".
func (c *columns) doubtShape(numbers []int) string {
	user, item, width := c.at[userPart], c.at[itemPart], c.table.Stored
	isTime := func(id int) bool { return c.holdsTimes(id) && 10*c.distinct(id) > 9*max(10, len(c.table.Sample(id))) }
	switch {
	case user < 0 || item < 0:
		return "the first two columns are not both ids"
	case width > 4:
		return "there are more columns than a user, an item, a rating and a time"
	case c.isIndex(user):
		return "the first column only counts the rows"
	case c.share(item, userID().MatchString) > c.share(user, userID().MatchString)+0.5:
		return "the second column looks like the users"
	case width > 2 && len(c.free(c.holdsTimes)) == 0 && (isTime(user) || isTime(item)):
		return "one of the first two columns looks like times"
	case len(numbers) > 0 && c.holdsStars(item) && !c.isRating(numbers[0]):
		return "the second column looks like ratings"
	case c.isSession(user, item):
		return "the second column looks like sessions"
	case width == 4 && len(numbers) > 0 && c.share(numbers[0], numberIn(-100, 100)) < 0.5, len(numbers) == 2 && c.isRating(3):
		return "the columns after the ids are not plainly a rating and a time"
	}
	return ""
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
