package dataset

import (
	"bytes"
	"math"
	"unicode/utf8"

	"github.com/meander/meander/formats/table"
	"github.com/meander/meander/internal/base/spelling"
)

// MaxID is the longest id, in bytes.
const MaxID = 4096

// readCodes gives each id of a column its code if it is a small number, and
// otherwise checks it and marks it as hashed.
func readCodes(b *table.Batch, column int, name string, codes []uint32) {
	for row, n := range b.Wholes(column) {
		if codes[row] = uint32(min(uint64(n), hashed)); n < 0 {
			checkID(b, row, name, b.Text(column, row))
		}
	}
}

func checkID(b *table.Batch, row int, name string, id []byte) {
	switch {
	case len(id) == 0:
		b.Reject(row, "the %s is missing", name)
	case len(id) > MaxID:
		b.Reject(row, "the %s %s is longer than the limit of %d bytes", name, table.Quote(id), MaxID)
	case !utf8.Valid(id):
		b.Reject(row, "the %s %s is not UTF-8 (encoding names another, such as latin-1)", name, table.Quote(id))
	case id[len(id)-1] == 0:
		b.Reject(row, "the %s %s ends in a zero byte, as the remains of a damaged file do", name, table.Quote(id))
	case isRounded(id):
		b.Reject(row, "the %s %s has an exponent, as long ids do that a spreadsheet has rounded (export ids as text)", name, table.Quote(id))
	}
}

// isRounded recognizes what spreadsheets make of long numbers, such as 1.23457E+18.
func isRounded(id []byte) bool {
	n := len(id)
	if n < 5 || id[n-3] != '+' || id[n-4]|' ' != 'e' {
		return false
	}
	_, err := spelling.Number(id, true)
	return err == nil
}

func readRatings(b *table.Batch, column int, name string, decimalComma bool, ratings []float32) {
	c := &b.Columns[column]
	for row := range ratings {
		if c.Kind == table.Text && readStars(b.Data[c.Spans[row].From:c.Spans[row].To], &ratings[row]) {
			continue
		}
		var value float64
		var err error
		switch c.Kind {
		case table.Whole:
			value = float64(c.Whole[row])
		case table.Real:
			value = c.Real[row]
		default:
			value, err = spelling.Number(b.Text(column, row), decimalComma)
		}
		if ratings[row] = float32(value); err != nil {
			rejectValue(b, column, row, name, err.Error())
		} else if !(math.Abs(value) <= math.MaxFloat32) {
			rejectValue(b, column, row, name, "is not a finite number below 1e38")
		}
	}
}

// readStars reads the spellings that nearly all ratings have: 4, 4.0 and 4.5.
func readStars(text []byte, rating *float32) bool {
	if len(text) != 1 && (len(text) != 3 || text[1] != '.' || text[2]-'0' > 9) || text[0]-'0' > 9 {
		return false
	}
	tenths := int32(text[0]-'0') * 10
	if len(text) == 3 {
		tenths += int32(text[2] - '0')
	}
	*rating = float32(tenths) / 10
	return true
}

func rejectValue(b *table.Batch, column, row int, name, complaint string) {
	switch text := b.Text(column, row); {
	case len(bytes.TrimSpace(text)) > 0:
		b.Reject(row, "the %s %s %s", name, table.Quote(text), complaint)
	case name == "rating" || name == "time":
		b.Reject(row, "the %s is missing (columns: {%[1]s: none} reads a file without that column)", name)
	default:
		b.Reject(row, "the %s is missing", name)
	}
}
