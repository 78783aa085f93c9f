package table

import (
	"slices"
	"strings"
	"unicode"

	"github.com/meander/meander/internal/base/spelling"
)

// This file tells rows of data from the titles and headers above them.

// isTitle reports whether a row above the data is a comment or words alone, and
// not the remains of a row.
func isTitle(fields []string, width int) bool {
	if fields[0] == "#" || strings.HasPrefix(fields[0], "# ") || strings.HasPrefix(fields[0], "sep=") {
		return true
	}
	filled := trimEmpty(fields)
	if len(filled) == 1 {
		return !hasDigit(filled[0]) || strings.Contains(filled[0], " ")
	}
	return len(fields) != width && !slices.ContainsFunc(fields, isValue)
}

// isNumbering reports whether the first row is the numbers that pandas gives to
// columns without names. It could be data, but not above times that are dates.
func isNumbering(rows []record) bool {
	return slices.Equal(rows[0].fields, []string{"0", "1", "2", "3"}) && len(rows[1].fields) == 4 && len(rows[1].fields[3]) > 8
}

// isHeader reports whether the first row holds names, though not the needed ones.
func (t *Table) isHeader(first []string, below []record) bool {
	if slices.ContainsFunc(first, isValue) {
		return false
	}
	if _, some := t.options.Recognize(first); some {
		return true
	}
	for column := range first {
		values, coded := 0, 0
		for _, row := range below {
			if column < len(row.fields) && isValue(row.fields[column]) {
				values++
			}
			if column < len(row.fields) && hasDigit(row.fields[column]) {
				coded++
			}
		}
		if 2*values > len(below) || coded > 0 && coded == len(below) && !slices.ContainsFunc(first, hasDigit) {
			return true
		}
	}
	return false
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

// isValue reports whether text is a number or a time.
func isValue(text string) bool {
	if !hasDigit(text) {
		return false
	}
	if _, err := spelling.Number([]byte(text), true); err == nil {
		return true
	}
	_, _, err := new(spelling.TimeFormat).Text([]byte(text), true)
	return err == nil
}
