package table

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/base/spelling"
)

// delimiters are those that are tried, the one that wins a tie first. Hive writes \x01.
var delimiters = []string{"::", "\t", ";", ",", "|", "\x01", " "}

// record is a row of a file's head.
type record struct {
	fields     []string
	start, end int
	comment    bool
}

// reading is a file's head as one delimiter splits it.
type reading struct {
	delimited
	header *record
	rows   []record // those below the header and any title
	// known says that the header has the names that the caller needs, and numbered that it only counts the columns.
	known, numbered bool
	// misplaced says that what is above the header looks like data, not like a title.
	misplaced bool
	adjacency bool
	doubt     string
	share     float64 // of rows that fit the width
}

// sniffDelimited works out the delimiter and the header, and skips to the rows.
func (t *Table) sniffDelimited(c *chunker, head []byte) error {
	first, _, _ := bytes.Cut(bytes.TrimSpace(head), newline)
	id, colon := bytes.CutSuffix(bytes.TrimSpace(first), []byte(":"))
	if _, whole := spelling.Digits(id); colon && whole {
		t.Format, t.Names = "Netflix Prize text", []string{"movie", "customer", "rating", "date"}
		c.grammar, c.section = &delimited{delimiter: ",", least: 4, most: 4, unwritten: 1}, []byte{}
		return nil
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
		r := t.read(head, delimiter)
		if r.adjacency {
			t.Format, t.Names, t.Adjacency, c.grammar = "adjacency lists", []string{"user", "item"}, true, &adjacency{r.delimited}
			c.skip(r.rows[0].start, nil)
			return nil
		}
		trailing := t.options.Single && bytes.HasSuffix(bytes.TrimSpace(first), []byte(delimiter)) // one column, as in "sku,"
		if (r.least > 1 || trailing) && (best == nil || r.beats(best)) {
			best = r
		}
	}
	if t.options.Single && (best == nil || !best.known && best.share < 1) {
		best = t.read(head, "\t")
	}
	switch binary := checkText(t.Path, head[:min(len(head), 4096)], 32); {
	case binary != nil && (best == nil || !best.known):
		return binary
	case best == nil || best.least == 0:
		return fault.Inputf("%s: found only one column in %s; set delimiter to what stands between the fields", t.Path, Quote(first))
	case best.misplaced:
		return fault.At(t.Path, lineOf(head, best.header.start), "the header is below rows of data; move it to the top")
	}
	c.grammar = &best.delimited
	c.skip(t.adopt(best, head), nil)
	return nil
}

func lineOf(head []byte, at int) int { return 1 + bytes.Count(head[:at], newline) }

// adopt describes the table as r reads it, and returns where the rows begin.
func (t *Table) adopt(r *reading, head []byte) (start int) {
	t.Names, t.Named, t.Doubt = make([]string, r.least), r.header != nil && !r.numbered, r.doubt
	t.DecimalComma, t.Ragged = r.delimiter == ";", len(r.rows) > 0 && r.share < 0.5
	t.Format = fmt.Sprintf("text with %q between fields", r.delimiter)
	if r.header == nil {
		t.Format += ", no header"
		if title := bytes.TrimSpace(head[:r.rows[0].start]); len(title) > 0 {
			t.Assumed = Quote(title) + " was taken as a title above the rows"
		}
		return r.rows[0].start
	}
	if t.Format += fmt.Sprintf(", header on line %d", lineOf(head, r.header.start)); t.Named {
		copy(t.Names, r.header.fields)
	}
	if !r.known && t.options.Header == nil {
		t.Assumed = Quote(bytes.TrimSpace(head[r.header.start:r.header.end])) + " was taken as the header"
	}
	return r.header.end
}

// beats prefers a known header, then rows of one width, then more columns. Spaces
// are so common within values that they never win by the last.
func (r *reading) beats(other *reading) bool {
	switch {
	case r.known != other.known:
		return r.known
	case r.delimiter == " ":
		return r.share > 2*other.share
	}
	return cmp.Or(cmp.Compare(r.share, other.share), cmp.Compare(r.least, other.least)) > 0
}

func (t *Table) read(head []byte, delimiter string) *reading {
	r := &reading{delimiter: delimiter, greedy: t.options.Fields > 0}
	r.findHeader(r.records(head), t.options)
	if r.header != nil {
		r.least, r.most = len(trimEmpty(r.header.fields)), len(r.header.fields)
	} else if len(r.rows) > 0 {
		r.most = cmp.Or(t.options.Fields, commonWidth(r.rows))
		for _, row := range r.rows { // a delimiter may end every row
			r.least = max(r.least, min(r.most, len(trimEmpty(row.fields))), t.options.Fields)
		}
	}
	for _, row := range r.rows {
		if len(row.fields) >= r.least && (r.greedy || len(trimEmpty(row.fields)) <= r.most) {
			r.share++
		}
	}
	r.share /= float64(max(1, len(r.rows)))
	return r
}

// records returns the first rows that are not empty. Comments come without their mark.
func (d *delimited) records(head []byte) (rows []record) {
	var fields []field
	for next, data := 0, 0; next < len(head) && data < sampleRows; {
		row := record{start: next, comment: isComment(head[next:])}
		if row.comment {
			next = len(head) - len(bytes.TrimLeft(head[next:], "#%"))
		} else {
			data++
		}
		fields, next = d.row(fields[:0], head, next)
		if len(rows) > 2 && isUndecided(fields) {
			break
		}
		for _, f := range fields {
			row.fields = append(row.fields, strings.ReplaceAll(string(f.Of(head)), `""`, `"`))
		}
		if d.delimiter == " " {
			row.fields = trimEmpty(row.fields)
		}
		if row.end = next; !allEmpty(fields) {
			rows = append(rows, row)
		}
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
