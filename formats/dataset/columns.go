package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/meander/meander/formats/table"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/base/spelling"
	"github.com/meander/meander/internal/science/interaction"
	"github.com/meander/meander/internal/science/split"
)

// What stands for a part's column where it has none.
const (
	absent    = -1
	undecided = -2
)

// columns is the column that a table has for each part of a schema.
type columns struct {
	*schema
	File  // the table's report
	table *table.Table
	given map[string]string // by the sweep
	at    []int
	tried []int // columns that have proved wrong
	// timeByContents says that only its values make a column the time.
	timeByContents bool
}

func (c *columns) has(part int) bool { return part < len(c.at) && c.at[part] >= 0 }

// name returns a column's name, normalized.
func (c *columns) name(column int) string { return normalize(c.table.Names[column]) }

// place gives an undecided part the first of some columns, and reports whether it did.
func (c *columns) place(part int, found []int) bool {
	if c.at[part] != undecided || len(found) == 0 {
		return false
	}
	c.at[part] = found[0]
	return true
}

// preferring moves the columns of a kind to the front.
func preferring(found []int, is func(column int) bool) []int {
	rank := map[bool]int{false: 1}
	slices.SortStableFunc(found, func(a, b int) int { return rank[is(a)] - rank[is(b)] })
	return found
}

// retract takes away a part's column for good, and returns the reason as a doubt. An id then needs another.
func (c *columns) retract(part int, reason string) error {
	column := c.at[part]
	c.at[part], c.tried = absent, append(c.tried, column)
	if c.parts[part].required {
		c.at[part] = undecided
	}
	return fmt.Errorf("%s %s", c.spell(column), reason)
}

// override places the parts that the sweep gives.
func (c *columns) override() error {
	for i, p := range c.parts {
		value, given := c.given[p.name]
		if !given {
			continue
		}
		column, err := c.lookUp(value)
		if other := slices.Index(c.at, column); err == nil && other >= 0 && column != absent {
			err = fmt.Errorf("that is the %s's column too", c.parts[other].name)
		}
		if err != nil {
			return fmt.Errorf("columns takes the %s from %q, but %w", p.name, value, err)
		}
		c.at[i] = column
	}
	return nil
}

// lookUp returns the column that the sweep means by a position, a name, or several with + between them.
func (c *columns) lookUp(value string) (int, error) {
	position, err := strconv.Atoi(value)
	switch found := named(c.table.Names, value); {
	case value == interaction.NoColumn:
		return absent, nil
	case err == nil && (position < 1 || position > len(c.table.Names)):
		return 0, fmt.Errorf("there are only %d columns", len(c.table.Names))
	case err == nil:
		return position - 1, nil
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return 0, errors.New("several columns have that name")
	case !strings.Contains(value, "+"):
		return 0, errors.New("no column has that name")
	}
	var joined []int
	for name := range strings.SplitSeq(value, "+") {
		column, err := c.lookUp(strings.TrimSpace(name))
		if err != nil || column == absent {
			return 0, fmt.Errorf("there is no column %q", name)
		}
		joined = append(joined, column)
	}
	return c.table.Join(value, joined), nil
}

// setting is the inverse of lookUp.
func (c *columns) setting(column int) string {
	if column < 0 {
		return interaction.NoColumn
	}
	if name := c.table.Names[column]; len(named(c.table.Names, name)) == 1 && !spelling.IsNumber(name) && name != interaction.NoColumn {
		return name
	}
	return strconv.Itoa(column + 1)
}

// candidates returns the free columns that have a part's usual names. The file's own come before partition keys.
func (c *columns) candidates(part int) []int {
	free := normalizeAll(c.table.Names)
	for _, column := range c.at {
		if column >= 0 {
			free[column] = ""
		}
	}
	if found := c.parts[part].find(free[:c.table.Stored]); len(found) > 0 || part == timePart {
		return found
	}
	return c.parts[part].find(free)
}

// follow takes the columns that were taken from a table's first part.
func (c *columns) follow(first *columns) error {
	t := c.table
	c.given = map[string]string{}
	for i, p := range c.parts {
		c.given[p.name] = first.setting(first.at[i])
	}
	added := func(part int) bool { return !first.has(part) && len(c.candidates(part)) > len(first.candidates(part)) }
	if t.Named != first.table.Named || !t.Named && t.Stored != first.table.Stored || c.override() != nil || c.isLog() && (added(ratingPart) || added(timePart)) {
		return fault.Inputf("%s does not have the columns of %s (%v); the parts of a table must have the same columns", t.Path, first.table.Path, first)
	}
	return nil
}

// holdOutSchema returns the schema of this table's hold-outs. Without a header they take its
// user and item, as they are often too small or too regular to settle their own reading.
func (c *columns) holdOutSchema(part split.Part) *schema {
	return &schema{role: c.role, parts: c.parts, keeps: part, unnamed: func(held *columns) error {
		if !c.table.Named && !held.has(userPart) && !held.has(itemPart) && max(c.at[userPart], c.at[itemPart]) < held.table.Stored {
			copy(held.at, c.at[:ratingPart])
		}
		return held.byShape()
	}}
}

func (c *columns) spell(column int) string {
	if c.table.Names[column] == "" {
		return fmt.Sprint("column ", column+1)
	}
	return table.Quote(c.table.Names[column])
}

// String says which column each part was taken from.
func (c *columns) String() string {
	var words []string
	for i, p := range c.parts {
		if c.has(i) {
			words = append(words, p.name+" = "+c.spell(c.at[i]))
		} else if i < eventPart {
			words = append(words, "no "+p.name)
		}
	}
	return strings.Join(words, ", ")
}
