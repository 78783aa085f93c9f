package dataset

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/meander/meander/internal/base/spelling"
)

// findTime takes the one column that holds times where no name has settled it.
// A column of days gives way to one that has the same moments in full.
func (c *columns) findTime() error {
	if c.given["time"] != "" {
		return nil
	}
	found := c.free(c.holdsTimes)
	if !c.has(timePart) {
		// A partition key is the better time only where the file's own never changes for a user or an item.
		found = preferring(append(found, c.joinYears()...), func(column int) bool { return column >= c.table.Stored })
		found = preferring(found, func(column int) bool { return column < c.table.Stored && c.varies(column) })
		if !c.place(timePart, found) {
			return nil
		}
		c.timeByContents = c.table.Named || found[0] > 3
	}
	for _, other := range found {
		switch finer, same := c.compareTimes(other, c.at[timePart]); {
		case same && finer:
			c.at[timePart] = other
		case !same && c.timeByContents && max(other, c.at[timePart]) < c.table.Stored:
			return fmt.Errorf("both %s and %s hold times", c.spell(c.at[timePart]), c.spell(other))
		}
	}
	c.joinClock()
	if c.timeByContents && c.table.Named {
		c.notice("%s holds times, and was taken as the time", c.spell(c.at[timePart]))
	}
	return nil
}

// joinClock adds to a time that is only a date the time of day in the next column.
func (c *columns) joinClock() {
	at := c.at[timePart]
	if at >= 0 && slices.Contains(c.free(c.holdsClocks), at+1) && c.share(at, func(text string) bool { return isDate(text) && spelling.Moment(text)%day == 0 }) == 1 {
		c.at[timePart], _ = c.lookUp(c.setting(at) + "+" + c.setting(at+1))
	}
}

// joinYears returns a column of times for each year that has at least a month beside it, as in date_year and date_month.
func (c *columns) joinYears() (joined []int) {
	for _, year := range c.free(func(column int) bool { return strings.HasSuffix(c.name(column), "year") }) {
		var names []string
		for unit := range strings.FieldsSeq("year month day hour minute second") {
			found := named(c.table.Names, strings.TrimSuffix(c.name(year), "year")+unit)
			if len(found) != 1 {
				break
			}
			names = append(names, c.setting(found[0]))
		}
		if column, _ := c.lookUp(strings.Join(names, "+")); len(names) > 1 && c.holdsTimes(column) {
			joined = append(joined, column)
		}
	}
	return joined
}

// varies reports whether a column differs among the first rows of some user and of some item, or cannot be seen to.
func (c *columns) varies(column int) bool {
	return !slices.ContainsFunc(c.at[:ratingPart], func(id int) bool {
		return id >= 0 && c.distinct(id) < len(c.table.Sample(id)) && c.distinct(id, column) == c.distinct(id) && c.distinct(column) > 1
	})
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
