package dataset

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/meander/meander/formats/table"
	"github.com/meander/meander/internal/base/spelling"
	"github.com/meander/meander/internal/science/split"
)

// readNumber reads a value of a column of any kind.
func (c *columns) readNumber(b *table.Batch, part, row int) (float64, error) {
	switch values := b.Columns[part]; {
	case values.Kind == table.Whole && !values.IsNull(row):
		return float64(values.Whole[row]), nil
	case values.Kind == table.Real:
		return values.Real[row], nil
	}
	return spelling.Number(b.Text(part, row), c.table.DecimalComma)
}

// readNumbers fills and returns numbers, which is empty for an absent part.
func (c *columns) readNumbers(b *table.Batch, part int, numbers []float32) []float32 {
	if len(numbers) == 0 {
		return nil
	}
	isText, data := b.Columns[part].Kind == table.Text, b.Data
	for row, span := range b.Columns[part].Spans[:len(numbers)] {
		if isText && readStars(span.Of(data), &numbers[row]) {
			continue
		}
		value, err := c.readNumber(b, part, row)
		if numbers[row] = float32(value); err != nil {
			rejectValue(b, part, row, c.parts[part].name, err.Error())
		} else if !(math.Abs(value) <= math.MaxFloat32) {
			rejectValue(b, part, row, c.parts[part].name, "is not a finite number below 1e38")
		}
	}
	return numbers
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

// readScores drops the rows whose score is -inf or NaN, which is how programs say that there is none.
func (c *columns) readScores(b *table.Batch, scores []float64) {
	ranks := len(scores) > 0 && isAmong(c.name(c.at[ratingPart]), rankNames)
	for row := range scores {
		score, err := c.readNumber(b, ratingPart, row)
		if err != nil {
			score, err = strconv.ParseFloat(cmp.Or(string(b.Text(ratingPart, row)), "NaN"), 64)
		}
		if ranks {
			score = -score
		}
		if scores[row] = score; err != nil {
			rejectValue(b, ratingPart, row, c.parts[ratingPart].name, "is not a number")
		} else if !(score > math.Inf(-1)) {
			b.Drop(row)
		}
	}
}

// answer reads a label as a number, in which 1 is a yes, and 0 or -1 a no. One that is missing is a yes.
func answer(text []byte) (number float64, ok bool) {
	if number, err := spelling.Number(text, true); err == nil {
		return number, true
	}
	word := strings.ToLower(string(text))
	if slices.Contains([]string{"false", "f", "no", "n", "not recommended"}, word) {
		return 0, true
	}
	return 1, slices.Contains([]string{"true", "t", "yes", "y", "recommended", ""}, word) || isMissingMark(word)
}

// readLabels denies the rows whose label says no, or whose quantity is negative in
// any spelling. It reports whether every label that is a number is a yes or a no.
func (l *threadRows) readLabels(b *table.Batch, quantity bool) (twoValued bool) {
	twoValued = true
	for row := range b.Len {
		text := b.Text(labelPart, row)
		number, ok := answer(text)
		twoValued = twoValued && (b.Rejected[row] || number == 0 || math.Abs(number) == 1)
		if number < 0 || !quantity && number == 0 || quantity && !ok && bytes.ContainsAny(text, "-−(") {
			l.deny(b, row)
		} else if !ok && !quantity {
			rejectValue(b, labelPart, row, "label", "is neither a yes nor a no")
		}
	}
	return twoValued || quantity
}

// deny drops a row that is no interaction. Its user still counts as one of the input's.
func (l *threadRows) deny(b *table.Batch, row int) {
	l.denied[row] = l.denied[row] || !b.Rejected[row]
	b.Drop(row)
}

// partNamed returns the part of a split that a value names, or else split.Outside.
func partNamed(value string) split.Part {
	switch strings.ToLower(value) {
	case "train", "training", "trn":
		return split.Train
	case "valid", "validation", "val", "dev":
		return split.Validation
	case "test", "testing", "tst", "holdout", "eval":
		return split.Test
	}
	return split.Outside
}

// keepPart leaves out the rows of all parts of a split but one. It returns a bit for each part that the batch has.
func (l *threadRows) keepPart(b *table.Batch, keep split.Part) (parts uint32) {
	before := b.Rejects
	for row := range b.Len {
		if part := partNamed(string(b.Text(splitPart, row))); !b.Rejected[row] {
			if parts |= 1 << part; part != keep {
				b.Drop(row)
			}
		}
	}
	l.others += b.Rejects - before
	return parts
}

func rejectValue(b *table.Batch, part, row int, name, complaint string) {
	switch text := b.Text(part, row); {
	case len(bytes.TrimSpace(text)) > 0:
		b.Reject(row, "the %s %s %s", name, table.Quote(text), complaint)
	case name == "rating" || name == "time":
		b.Reject(row, "the %s is missing (columns: {%[1]s: none} reads a file without that column)", name)
	default:
		b.Reject(row, "the %s is missing", name)
	}
}
