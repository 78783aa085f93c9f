package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/meander/meander/internal/base/spelling"
	"github.com/meander/meander/internal/science/split"
)

// missingColumnError is the cause where a table lacks a required part.
type missingColumnError struct{ error }

// choose finds each part's column: by the sweep, else by the header or the table's shape,
// else by its values. A step that has a doubt returns it, and choose then asks.
func (c *columns) choose() error {
	t := c.table
	if t.Doubt != "" && c.isLog() {
		return c.ask(fmt.Errorf("%s: %s; header says which", t.Path, t.Doubt), "header: true")
	}
	if t.Assumed != "" {
		c.notice("%s", t.Assumed)
	}
	doubt := c.override()
	if doubt == nil && t.Named {
		doubt = c.byName()
	} else if doubt == nil {
		doubt = c.unnamed(c)
	}
	if doubt == nil && c.isLog() {
		doubt = cmp.Or(c.checkID(userPart), c.checkID(itemPart), c.findTime(), c.findOthers())
	}
	if doubt != nil {
		return c.askAbout(doubt)
	}
	if name := filepath.Base(t.Path); c.isLog() && !t.Named && name != "u.data" && name != "ratings.dat" {
		c.notice("there is no header, so the columns were taken as %v", c)
	}
	return nil
}

// byName places the first parts by the header. It leaves the parts in doubt undecided.
func (c *columns) byName() (doubt error) {
	for i, p := range c.parts[:min(len(c.parts), eventPart)] {
		switch found := c.candidates(i); {
		case c.at[i] != undecided:
		case len(found) == 1:
			c.at[i] = found[0]
		case len(found) > 1:
			doubt = cmp.Or(doubt, fmt.Errorf("both %s and %s could be the %s", c.spell(found[0]), c.spell(found[1]), p.name))
		case p.required:
			doubt = cmp.Or[error](doubt, missingColumnError{fmt.Errorf("no column is known to be the %s", p.name)})
		}
	}
	return doubt
}

// inOrder places the parts of a format that fixes their columns.
func inOrder(at ...int) func(*columns) error {
	return func(c *columns) error {
		if slices.Max(at) >= c.table.Stored {
			return missingColumnError{errors.New("it has too few columns")}
		}
		copy(c.at, at)
		return nil
	}
}

// byListShape knows two layouts of lists without a header: a TREC run, and Elliot's user, item and score.
func (c *columns) byListShape() error {
	switch width := c.table.Stored; {
	case width == 6 && c.distinct(1) == 1:
		return inOrder(0, 2, 4)(c)
	case width != 3:
		return errors.New("there is no header, and the columns are neither a TREC run nor a user, an item and a score")
	}
	if sample := c.table.Sample(2); c.share(2, func(text string) bool { return asWhole([]byte(text)) != nil }) == 1 &&
		(len(sample) < 2 || len(sample[0]) <= len(sample[1]) && sample[0] < sample[1]) {
		return errors.New("there is no header, and the third column could hold ranks or scores")
	}
	return inOrder(0, 1, 2)(c)
}

// byShape places the parts of interactions without a header. The plain shape is a user,
// an item, and perhaps a rating and a time. Anything else needs the sweep to place both ids.
func (c *columns) byShape() error {
	width, given := c.table.Stored, slices.Clone(c.at)
	for part := range ratingPart {
		if free := c.free(func(column int) bool { return column < 2 }); !c.has(part) && len(free) > 0 && c.holdsIDs(free[0]) {
			c.at[part] = free[0]
		}
	}
	numbers := c.free(func(column int) bool {
		return column < width && c.mostly(column, spelling.IsNumber) && !c.holdsTimes(column)
	})
	if doubt := c.doubtShape(numbers); doubt != "" && min(given[userPart], given[itemPart]) < 0 {
		c.at = given
		return errors.New("there is no header, and " + doubt)
	}
	if width > 4 || max(c.at[userPart], c.at[itemPart]) > 1 {
		return nil
	}
	c.place(ratingPart, numbers)
	if c.at[ratingPart] == 2 && width == 4 { // the usual four columns, whose times may only count, or need time_format
		c.place(timePart, c.free(func(column int) bool {
			return column == 3 && c.mostly(3, func(text string) bool { return text[0]-'0' <= 9 })
		}))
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

// checkID doubts a user or an item whose values belie its name or place, unless the sweep has named it.
func (c *columns) checkID(part int) error {
	others := c.free(func(column int) bool { return strings.HasSuffix(c.name(column), "id") })
	switch column, p := c.at[part], c.parts[part]; {
	case c.given[p.name] != "":
	case part == itemPart && c.mostly(column, idList().MatchString):
		return c.retract(part, "holds lists of items, not one a row")
	case c.mostly(column, isMissingMark):
		return c.retract(part, "is mostly marks for a missing "+p.name)
	case len(others) > 0 && c.isCategory(column) && !isAmong(c.name(column), p.tiers[0]):
		return c.retract(part, "has only a few words, so it may not be the "+p.name)
	}
	return nil
}

// findOthers takes the column that names the parts of a split, whatever its name, and the one
// that plainly says which rows are no interactions. It tells of unused events and weights.
func (c *columns) findOthers() error {
	for _, part := range []int{eventPart, weightPart} {
		if found := c.candidates(part); c.at[part] == undecided && len(found) > 0 && (c.table.Names[found[0]] != "type" || c.distinct(found[0]) > 1) {
			c.notice("%s is not read, so every row counts the same; to use it, set columns: {%s: %s}", c.spell(found[0]), c.parts[part].name, c.setting(found[0]))
		}
	}
	splits := c.free(func(column int) bool {
		return column < c.table.Stored && c.mostly(column, func(text string) bool { return partNamed(text) != split.Outside })
	})
	c.place(splitPart, preferring(splits, func(column int) bool { return c.distinct(column) > 1 }))
	labels := slices.DeleteFunc(c.candidates(labelPart), func(column int) bool { return !c.isQuantity(column) && c.share(column, isAnswer) < 0.9 })
	if c.place(labelPart, labels) && len(labels) > 1 {
		return fmt.Errorf("both %s and %s could say which rows are interactions (label: none keeps every row)", c.spell(labels[0]), c.spell(labels[1]))
	}
	return nil
}
