package table

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/meander/meander/internal/base/spelling"
)

// adjacency is the layout of the LightGCN benchmarks: a line has a user and then
// all of their items. It is read as a table with a row for each of those items.
type adjacency struct{ delimited }

// isAdjacency reports whether lines hold nothing but ids. Unless the layout is stated, each must
// also begin with an id of its own, and their lengths must vary too much for a table with some bad rows.
func isAdjacency(lines []record, stated bool) bool {
	widths, firsts, commonest := map[int]int{}, map[string]bool{}, 0
	words := stated && len(lines) > 0 && slices.ContainsFunc(lines[len(lines)-1].fields, func(id string) bool { return !hasDigit(id) }) // may be ids too
	for _, line := range lines {
		fields := trimEmpty(line.fields)
		ids := append([]string{strings.TrimSuffix(fields[0], ":")}, fields[1:]...)
		if slices.ContainsFunc(ids, func(id string) bool { return !isID(id) || !words && !hasDigit(id) }) {
			return false
		}
		firsts[ids[0]] = true
		widths[len(ids)]++
		commonest = max(commonest, widths[len(ids)])
	}
	if stated {
		return widths[1] < len(lines)
	}
	return len(firsts) == len(lines) && (len(widths) >= 6 || len(widths) >= 3 && 3*commonest <= 2*len(lines))
}

// isID reports whether text is a whole number, a word, or a code such as B00X_17.
func isID(text string) bool {
	return (spelling.IsNumber(text) || !spelling.IsTime(text)) && !strings.ContainsFunc(text, func(r rune) bool { return r != '_' && r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func (a *adjacency) split(b *Batch, chunk []byte) {
	var fields []field
	var next int
	for at := 0; at < len(chunk); at = next {
		if fields, next = a.row(fields[:0], chunk, at); bytes.HasSuffix(fields[0].Of(chunk), []byte(":")) {
			fields[0].To--
		}
		for item := 1; item < len(fields) && !isComment(chunk[at:]); item++ {
			if fields[item].From == fields[item].To {
				continue
			}
			row := b.addLine(at)
			for _, c := range b.stored {
				c.Spans[row] = fields[c.number*item].Span
			}
			if item == MaxFields {
				b.Reject(row, "the line has more than the limit of %d fields", MaxFields)
			}
		}
	}
}
