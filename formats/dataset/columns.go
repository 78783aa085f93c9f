package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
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
	table   *table.Table
	given   map[string]string // by the sweep
	at      []int
	tried   []int // columns that have proved wrong
	notices []string
	// timeByContents says that only its values make a column the time.
	timeByContents bool
}

// missingColumnError is the cause where a table lacks a required part.
type missingColumnError struct{ error }

// choose finds each part's column: by the sweep, else by the header or the table's
// shape. The later parts of a table must have the columns that were taken from the first.
func (s *schema) choose(t *table.Table, given map[string]string, first *columns) (*columns, error) {
	c := &columns{schema: s, table: t, given: given, at: slices.Repeat([]int{undecided}, len(s.parts))}
	if first != nil {
		return c, c.follow(first)
	}
	if t.Assumed != "" {
		c.notices = append(c.notices, t.Assumed)
	}
	if t.Doubt != "" && s.isLog() {
		return nil, c.ask(fmt.Errorf("%s: %s; header says which", t.Path, t.Doubt), "header: true")
	}
	err := c.override()
	switch {
	case err != nil:
	case t.Named:
		err = c.byName(min(len(s.parts), eventPart))
	default:
		err = s.unnamed(c)
	}
	if err == nil && s.isLog() {
		err = cmp.Or(c.checkIDs(), c.findTime(), c.findLabel())
		c.findSplit()
	}
	if err != nil {
		return nil, c.ask(fmt.Errorf("%s: %w", t.Path, err), c.suggestion())
	}
	if name := filepath.Base(t.Path); s.isLog() && !t.Named && name != "u.data" && name != "ratings.dat" {
		c.notices = append(c.notices, "there is no header, so the columns were taken as "+c.String())
	}
	return c, nil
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

// byName places the first parts by the header. It returns the first doubt, and leaves the parts in doubt undecided.
func (c *columns) byName(parts int) (doubt error) {
	for i, p := range c.parts[:parts] {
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

// findLabel takes the column that plainly says which rows are no interactions, and tells of unused events and weights.
func (c *columns) findLabel() error {
	for _, part := range []int{eventPart, weightPart} {
		if found := c.candidates(part); c.at[part] == undecided && len(found) > 0 && (c.table.Names[found[0]] != "type" || c.distinct(found[0]) > 1) {
			c.notices = append(c.notices, fmt.Sprintf("%s is not read, so every row counts the same; to use it, set columns: {%s: %s}",
				c.spell(found[0]), c.parts[part].name, c.setting(found[0])))
		}
	}
	found := slices.DeleteFunc(c.candidates(labelPart), func(column int) bool {
		return !c.isQuantity(column) && c.share(column, isAnswer) < 0.9
	})
	if c.at[labelPart] != undecided || len(found) == 0 {
		return nil
	}
	if c.at[labelPart] = found[0]; len(found) > 1 {
		return fmt.Errorf("both %s and %s could say which rows are interactions (label: none keeps every row)", c.spell(found[0]), c.spell(found[1]))
	}
	return nil
}

func (c *columns) isQuantity(column int) bool {
	return isAmong(normalize(c.table.Names[column]), quantityNames)
}

func (c *columns) has(part int) bool { return part < len(c.at) && c.at[part] >= 0 }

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

// setting returns what the sweep can call a column.
func (c *columns) setting(column int) string {
	if column < 0 {
		return interaction.NoColumn
	}
	if name := c.table.Names[column]; len(named(c.table.Names, name)) == 1 && !spelling.IsNumber(name) && name != interaction.NoColumn {
		return name
	}
	return strconv.Itoa(column + 1)
}

// holdOutSchema returns the schema of this table's hold-outs. Without a header they take its
// user and item, as they are often too small or too regular to settle their own reading.
func (c *columns) holdOutSchema(part split.Part) *schema {
	s := *c.schema
	s.keeps = part
	s.unnamed = func(held *columns) error {
		if !c.table.Named && !held.has(userPart) && !held.has(itemPart) && max(c.at[userPart], c.at[itemPart]) < held.table.Stored {
			copy(held.at, c.at[:ratingPart])
		}
		return held.byShape()
	}
	return &s
}

// keys returns the values of the columns that were taken from the file's path.
func (c *columns) keys() (keys []string) {
	for _, column := range c.at {
		if column >= c.table.Stored && len(c.table.Sample(column)) > 0 {
			keys = append(keys, c.table.Names[column]+"="+c.table.Sample(column)[0])
		}
	}
	return keys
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
