package table

import (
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

func (a *adjacency) newSplitter(b *Batch) splitter {
	var fields []field
	item := 1 // the next field of a line that did not fit the last batch
	return func(at, end int) int {
		for at < end {
			var next int
			fields, next = a.row(fields[:0], b.Data[:end], at)
			if user := &fields[0]; user.From < user.To && b.Data[user.To-1] == ':' {
				user.To--
			}
			for ; item < len(fields) && !isComment(b.Data[at:]); item++ {
				if b.Len == BatchRows {
					return at
				}
				if fields[item].From == fields[item].To {
					continue
				}
				for _, c := range b.stored {
					c.Spans[b.Len] = fields[c.number*item].Span
				}
				b.starts[b.Len] = uint32(at)
				if item == MaxFields {
					b.Reject(b.Len, "the line has more than the limit of %d fields", MaxFields)
				}
				b.Len++
			}
			at, item = next, 1
		}
		return at
	}
}
