package table

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/base/spelling"
)

// sampleRows is how many rows are looked at to learn a file's layout.
const sampleRows = 100

// delimiters are those that are tried, the one that wins a tie first.
var delimiters = []string{"::", "\t", ";", ",", "|", " "}

// record is a row of a file's head.
type record struct {
	fields     []string
	start, end int
}

// resembles reports whether two rows have digits, and the same kind of value in each field.
func (r record) resembles(other record) bool {
	return slices.ContainsFunc(r.fields, hasDigit) && slices.EqualFunc(r.fields, other.fields, func(a, b string) bool {
		return hasDigit(a) == hasDigit(b) && isValue(a) == isValue(b)
	})
}

// reading is a file's head as one delimiter splits it.
type reading struct {
	delimited
	header *record
	rows   []record // those below the header and any title
	named  bool     // the header has the names that the caller needs
	// misplaced says that what is above the header looks like data, not like a title.
	misplaced bool
	share     float64 // of rows that fit the width
}

// sniffDelimited works out the delimiter and the header, and returns where the rows begin.
func (t *Table) sniffDelimited(c *chunker, head []byte) (int, error) {
	if first, _, _ := bytes.Cut(bytes.TrimSpace(head), newline); isSection(first) {
		t.Format, t.Names, t.Width = t.Format+"Netflix Prize text", []string{"movie", "customer", "rating", "date"}, 4
		c.grammar, c.carry = &delimited{delimiter: ",", least: 4, most: 4, sections: true}, lastSection()
		return 0, nil
	}
	tried := delimiters
	if t.options.Delimiter != "" {
		tried = []string{t.options.Delimiter}
	}
	var best *reading
	for _, delimiter := range tried {
		if !bytes.Contains(head, []byte(delimiter)) {
			continue
		}
		if d := (delimited{delimiter: delimiter}); isAdjacency(d.records(head)) {
			t.Format, t.Names, t.Width = t.Format+"adjacency lists", []string{"user", "item"}, 2
			c.grammar = &adjacency{d}
			return 0, nil
		}
		if r := t.read(head, delimiter); r.least > 1 && (best == nil || r.beats(best)) {
			best = r
		}
	}
	switch first, _, _ := bytes.Cut(bytes.TrimSpace(head), newline); {
	case (best == nil || !best.named && best.share < 0.9) && bytes.IndexByte(head, 0) >= 0:
		return 0, c.notText()
	case best == nil:
		return 0, fault.Inputf("%s: found only one column in %s; set delimiter to what stands between the fields", t.Path, Quote(first))
	case best.misplaced:
		return 0, fault.At(t.Path, lineOf(head, best.header.start), "the header is below rows of data; move it to the top")
	case best.most > MaxFields:
		return 0, t.tooWide()
	}
	c.grammar = &best.delimited
	return t.adopt(best, head), nil
}

func (t *Table) tooWide() error {
	return fault.Inputf("%s has more than the limit of %d columns; give each row a line of its own", t.Path, MaxFields)
}

func lineOf(head []byte, at int) int { return 1 + bytes.Count(head[:at], newline) }

func isSection(line []byte) bool {
	id, found := bytes.CutSuffix(bytes.TrimSpace(line), []byte(":"))
	_, whole := spelling.Digits(id)
	return found && whole
}

// adopt describes the table as r reads it, and returns where the rows begin.
func (t *Table) adopt(r *reading, head []byte) (start int) {
	t.Width, t.DecimalComma = r.least, r.delimiter == ";"
	t.Format += fmt.Sprintf("text with %q between fields", r.delimiter)
	for _, row := range r.rows {
		if r.fits(row) {
			t.Sample = append(t.Sample, row.fields[:t.Width])
		}
	}
	if r.header != nil {
		t.Names = r.header.fields[:t.Width]
		t.Format += fmt.Sprintf(", header on line %d", lineOf(head, r.header.start))
		if !r.named {
			t.Doubt = Quote(bytes.TrimSpace(head[r.header.start:r.header.end])) + " was taken as the header"
		}
		return r.header.end
	}
	t.Format += ", no header"
	start = r.rows[0].start
	if title := bytes.TrimSpace(head[:start]); len(title) > 0 {
		t.Doubt = Quote(title) + " was taken as a title above the rows"
	}
	return start
}

// beats prefers a known header, then rows of one width, then more columns. Spaces
// are so common within values that they never win by the last.
func (r *reading) beats(other *reading) bool {
	switch {
	case r.named != other.named:
		return r.named
	case r.delimiter == " ":
		return r.share > 2*other.share
	}
	return cmp.Or(cmp.Compare(r.share, other.share), cmp.Compare(r.least, other.least)) > 0
}

func (r *reading) fits(row record) bool {
	return len(row.fields) >= r.least && (r.greedy || len(trimEmpty(row.fields)) <= r.most)
}

func (t *Table) read(head []byte, delimiter string) *reading {
	r := &reading{delimited: delimited{delimiter: delimiter, greedy: t.options.Fields > 0}}
	r.rows = r.records(head)
	header := slices.IndexFunc(r.rows, func(row record) bool {
		all, _ := t.options.Recognize(row.fields)
		// Split at spaces, a title can have the names too.
		return all && (delimiter != " " || len(row.fields) <= commonWidth(r.rows))
	})
	r.misplaced = header > 0 && header+1 < len(r.rows) && slices.ContainsFunc(r.rows[:header], r.rows[header+1].resembles)
	if r.named = header >= 0; !r.named {
		for width := commonWidth(r.rows); len(r.rows) > 1 && (isTitle(r.rows[0].fields, width) || isNumbering(r.rows)); {
			r.rows = r.rows[1:]
		}
		if len(r.rows) > 0 && t.isHeader(r.rows[0].fields, r.rows[1:]) {
			header = 0
		}
	}
	if header >= 0 {
		r.header, r.rows = &r.rows[header], r.rows[header+1:]
		r.least, r.most = len(trimEmpty(r.header.fields)), len(r.header.fields)
	} else {
		r.least = cmp.Or(t.options.Fields, commonWidth(r.rows))
		r.most = r.least
	}
	for _, row := range r.rows {
		if r.fits(row) {
			r.share++
		}
	}
	r.share /= float64(max(1, len(r.rows)))
	if header < 0 && len(r.rows) == 0 {
		r.least = 0
	}
	return r
}

// records returns the first rows that are not empty.
func (d *delimited) records(head []byte) (rows []record) {
	var fields []field
	for next := 0; next < len(head) && len(rows) < sampleRows; {
		at := next
		fields, next = d.row(fields[:0], head, at)
		if len(rows) > 2 && isUndecided(fields) {
			break
		}
		if allEmpty(fields) {
			continue
		}
		row := record{make([]string, len(fields)), at, next}
		for i, f := range fields {
			if row.fields[i] = string(head[f.From:f.To]); f.spelling == escaped {
				row.fields[i] = strings.ReplaceAll(row.fields[i], `""`, `"`)
			}
		}
		if d.delimiter == " " {
			row.fields = trimEmpty(row.fields)
		}
		rows = append(rows, row)
	}
	return rows
}

func trimEmpty(fields []string) []string {
	for len(fields) > 0 && fields[len(fields)-1] == "" {
		fields = fields[:len(fields)-1]
	}
	return fields
}

// commonWidth returns the number of fields that most rows have, the larger in a tie.
func commonWidth(rows []record) (width int) {
	counts := map[int]int{}
	for _, row := range rows {
		n := len(row.fields)
		if counts[n]++; cmp.Or(cmp.Compare(counts[n], counts[width]), cmp.Compare(n, width)) > 0 {
			width = n
		}
	}
	return width
}
