// Package plaintext lays out text for a terminal. Ids, titles and paths come from
// users, so nothing in them may steer the terminal or break a table.
package plaintext

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Clean replaces the characters by which text could steer a terminal. It keeps
// newlines and tabs.
func Clean(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

var oneLine = strings.NewReplacer("\t", " ", "\n", " ")

// Line is [Clean] for text that must stay on one line.
func Line(text string) string { return oneLine.Replace(Clean(text)) }

// Pad returns rows with each column's cells cleaned and equally wide. A column
// is aligned to the left, unless right has true in its place.
func Pad(rows [][]string, right ...bool) [][]string {
	padded := make([][]string, len(rows))
	var widths []int
	for r, row := range rows {
		for c, cell := range row {
			if c == len(widths) {
				widths = append(widths, 0)
			}
			padded[r] = append(padded[r], Line(cell))
			widths[c] = max(widths[c], utf8.RuneCountInString(padded[r][c]))
		}
	}
	for _, row := range padded {
		for c, cell := range row {
			spaces := strings.Repeat(" ", widths[c]-utf8.RuneCountInString(cell))
			if c < len(right) && right[c] {
				row[c] = spaces + cell
			} else {
				row[c] = cell + spaces
			}
		}
	}
	return padded
}

// Table returns rows as lines, in columns that are aligned as by [Pad].
func Table(rows [][]string, right ...bool) string {
	var text strings.Builder
	for _, row := range Pad(rows, right...) {
		text.WriteString(strings.TrimRight(strings.Join(row, "  "), " "))
		text.WriteByte('\n')
	}
	return text.String()
}
