package dataset

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/meander/meander/formats/table"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/interaction"
)

// What stands for a part's column where it has none.
const (
	absent    = -1
	undecided = -2
)

// columns is the column that a table has for each part of a schema.
type columns struct {
	*schema
	names   []string // the header, if there is one
	at      []int
	notices []string
}

// missingColumnError is the cause where a table lacks a required part.
type missingColumnError struct{ message string }

func (e missingColumnError) Error() string { return e.message }

func normalizeAll(names []string) []string {
	normalized := make([]string, len(names))
	for i, name := range names {
		normalized[i] = normalize(name)
	}
	return normalized
}

// named returns the columns that a name from the sweep stands for. An exact
// match wins over one that differs in letter case or punctuation.
func named(names []string, name string) (found []int) {
	for _, spell := range []func(string) string{strings.TrimSpace, normalize} {
		for column := range names {
			if spell(names[column]) == spell(name) && spell(name) != "" {
				found = append(found, column)
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

// recognize reports whether a row names all of the required columns, and any column at all.
func (s *schema) recognize(row []string, overrides map[string]string) (all, some bool) {
	normalized := normalizeAll(row)
	all = true
	for _, p := range s.parts {
		found := len(p.find(normalized)) > 0
		if _, err := strconv.Atoi(overrides[p.name]); err != nil && overrides[p.name] != "" && overrides[p.name] != interaction.NoColumn {
			found = found || len(named(row, overrides[p.name])) > 0
		}
		all, some = all && (found || !p.required), some || found
	}
	return all, some
}

// choose finds each part's column: by the sweep, else by the header, else by position.
func (s *schema) choose(t *table.Table, overrides map[string]string) (*columns, error) {
	c := &columns{schema: s, names: t.Names, at: slices.Repeat([]int{undecided}, len(s.parts))}
	if t.Doubt != "" {
		c.notices = append(c.notices, t.Doubt)
	}
	err := c.override(overrides, t.Width)
	switch {
	case err != nil:
	case t.Names != nil:
		err = c.chooseByName()
		c.noticeUnusedTimes(t.Sample, overrides)
		c.noticePartitions(t.Path)
	case s.unnamed == nil:
		err = fmt.Errorf("there is no header; add one that names the columns: %s", c.partNames())
	default:
		guessed := slices.Contains(c.at, undecided)
		if err = s.unnamed(t.Sample, c.at); err == nil && slices.Max(c.at) >= t.Width {
			err = missingColumnError{fmt.Sprintf("there are only %d columns, for %s", t.Width, c.partNames())}
		}
		if err == nil && s.overridable && !c.isMovieLens(t.Path) {
			c.noticeNoHeader(t.Sample, guessed)
		}
	}
	if err != nil {
		return nil, fault.Inputf("%s: %w", t.Path, err)
	}
	return c, nil
}

func (c *columns) override(overrides map[string]string, width int) error {
	for i, p := range c.parts {
		value, given := overrides[p.name]
		if !given {
			continue
		}
		position, err := strconv.Atoi(value)
		found := named(c.names, value)
		switch {
		case value == interaction.NoColumn:
			c.at[i] = absent
			continue
		case err == nil && position > width:
			return fmt.Errorf("columns puts the %s in column %d, but there are only %d", p.name, position, width)
		case err == nil:
			found = []int{position - 1}
		case c.names == nil:
			return fmt.Errorf("columns takes the %s from %q, but no header has that name; give a position from 1", p.name, value)
		case len(found) == 0:
			return fmt.Errorf("columns takes the %s from %q, but the header has %s", p.name, value, c.header())
		case len(found) > 1:
			return fmt.Errorf("%d columns are called %q; give the %s's position under columns", len(found), value, p.name)
		}
		if other := slices.Index(c.at, found[0]); other >= 0 {
			return fmt.Errorf("columns takes both the %s and the %s from column %d", c.parts[other].name, p.name, found[0]+1)
		}
		c.at[i] = found[0]
	}
	return nil
}

func (c *columns) chooseByName() error {
	free := normalizeAll(c.names)
	for _, column := range c.at {
		if column >= 0 {
			free[column] = ""
		}
	}
	for i, p := range c.parts {
		if c.at[i] != undecided {
			continue
		}
		switch found := p.find(free); {
		case len(found) == 1:
			c.at[i] = found[0]
		case len(found) > 1:
			return fmt.Errorf("both %s and %s could be the %s; %s", c.spell(found[0]), c.spell(found[1]), p.name, c.remedy(p))
		case p.required:
			return missingColumnError{fmt.Sprintf("no column is known to be the %s: the header has %s; %s", p.name, c.header(), c.remedy(p))}
		default:
			c.at[i] = absent
		}
	}
	return nil
}

func (c *columns) remedy(p part) string {
	if c.overridable {
		return fmt.Sprintf("say which it is with columns: {%s: NAME or POSITION}", p.name)
	}
	return "name one column, and only one, " + p.name
}

// isRank reports whether a list's third part is a rank.
func (c *columns) isRank() bool {
	return c.names != nil && c.has(ratingPart) && slices.Contains(rankNames, normalize(c.names[c.at[ratingPart]]))
}

func (c *columns) has(part int) bool { return part < len(c.at) && c.at[part] >= 0 }

// present returns the table's columns that are taken, in the order of their parts.
func (c *columns) present() []int {
	return slices.DeleteFunc(slices.Clone(c.at), func(column int) bool { return column < 0 })
}

// inBatch returns where a part is in a batch of the present columns.
func (c *columns) inBatch(part int) int { return slices.Index(c.present(), c.at[part]) }

func (c *columns) spell(column int) string {
	if c.names == nil {
		return fmt.Sprint("column ", column+1)
	}
	return table.Quote(c.names[column])
}

func (c *columns) header() string {
	var names []string
	for column := range min(len(c.names), 20) {
		names = append(names, c.spell(column))
	}
	return strings.Join(names, ", ")
}

func (c *columns) partNames() string {
	var names []string
	for _, p := range c.parts {
		names = append(names, p.name)
	}
	return strings.Join(names, ", ")
}

// String says which column each part was taken from.
func (c *columns) String() string {
	var words []string
	for i, p := range c.parts {
		if c.has(i) {
			words = append(words, p.name+" = "+c.spell(c.at[i]))
		} else {
			words = append(words, "no "+p.name)
		}
	}
	return strings.Join(words, ", ")
}
