package dataset

import (
	"bytes"
	"errors"
	"math"
	"strings"

	"github.com/meander/meander/formats/table"
	"github.com/meander/meander/internal/base/spelling"
)

// readNumber reads a value of a column of any kind.
func readNumber(b *table.Batch, column, row int, decimalComma bool) (float64, error) {
	switch c := b.Columns[column]; {
	case c.Kind == table.Whole && !c.IsNull(row):
		return float64(c.Whole[row]), nil
	case c.Kind == table.Real:
		return c.Real[row], nil
	}
	return spelling.Number(b.Text(column, row), decimalComma)
}

func readNumbers(b *table.Batch, column int, name string, decimalComma bool, numbers []float32) {
	if len(numbers) == 0 {
		return
	}
	c := b.Columns[column]
	for row := range numbers {
		if c.Kind == table.Text && readStars(b.Data[c.Spans[row].From:c.Spans[row].To], &numbers[row]) {
			continue
		}
		value, err := readNumber(b, column, row, decimalComma)
		if numbers[row] = float32(value); err != nil {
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

func readWeights(b *table.Batch, denied *[table.BatchRows]bool, decimalComma bool, weights []float32) {
	readNumbers(b, weightPart, "weight", decimalComma, weights)
	for row, weight := range weights {
		if weight <= 0 && !b.Rejected[row] {
			denied[row] = true
			b.Drop(row)
		}
	}
}

// answer reads a label as a number, in which 1 is a yes, and 0 or -1 a no. One that is missing is a yes.
func answer(text []byte) (float64, error) {
	if number, err := spelling.Number(text, true); err == nil {
		return number, nil
	}
	switch word := strings.ToLower(string(text)); word {
	case "false", "f", "no", "n", "not recommended":
		return 0, nil
	case "true", "t", "yes", "y", "recommended", "":
	default:
		if !isMissingMark(word) {
			return 0, errors.New("is neither a yes nor a no")
		}
	}
	return 1, nil
}

func isAnswer(text string) bool {
	number, err := answer([]byte(text))
	return err == nil && (number == 0 || math.Abs(number) == 1)
}

// dropDenied drops the rows whose label says no, or whose quantity is negative in
// any spelling. It reports whether every label that is a number is a yes or a no.
func dropDenied(b *table.Batch, denied *[table.BatchRows]bool, quantity bool) (twoValued bool) {
	twoValued = true
	for row := range b.Len {
		text := b.Text(labelPart, row)
		switch number, err := answer(text); {
		case b.Rejected[row]:
		case number < 0, quantity && err != nil && bytes.ContainsAny(text, "-−("), !quantity && err == nil && number == 0:
			twoValued, denied[row] = twoValued && number >= -1, true
			b.Drop(row)
		case err != nil && !quantity:
			rejectValue(b, labelPart, row, "label", err.Error())
		case number != 1:
			twoValued = false
		}
	}
	return twoValued || quantity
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
