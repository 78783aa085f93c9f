package dataset

import (
	"bytes"
	"math"
	"slices"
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

func readWeights(b *table.Batch, decimalComma bool, weights []float32) {
	readNumbers(b, weightPart, "weight", decimalComma, weights)
	for row, weight := range weights {
		if weight <= 0 {
			b.Drop(row)
		}
	}
}

// answer reads a yes or a no.
func answer(text string) (yes, known bool) {
	switch strings.ToLower(text) {
	case "1", "1.0", "1,0", "+1", "true", "t", "yes", "y", "recommended":
		return true, true
	case "0", "0.0", "0,0", "-1", "-1.0", "false", "f", "no", "n", "not recommended":
		return false, true
	}
	return false, false
}

// dropDenied drops the rows whose label says no, or whose quantity is negative. It reports
// whether every label is a yes, a no or missing. If the sweep names the label, any other is a bad row.
func dropDenied(b *table.Batch, quantity, named bool) (twoValued bool) {
	for row := range b.Len {
		text := b.Text(labelPart, row)
		switch yes, known := answer(string(text)); {
		case b.Rejected[row] || len(text) == 0:
		case quantity:
			if count, _ := spelling.Number(text, true); count < 0 {
				b.Drop(row)
			}
		case known && !yes:
			b.Drop(row)
		case known || slices.Contains(missingMarks, strings.ToLower(string(text))):
		case named:
			rejectValue(b, labelPart, row, "label", "is neither a yes nor a no")
		default:
			return false
		}
	}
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
