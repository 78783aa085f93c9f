package table

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/meander/meander/internal/numeric/vec"
)

// BatchRows is the most rows in a batch: few enough to stay in a core's cache.
const BatchRows = 2048

// Kind is how a column holds its values.
type Kind uint8

// The kinds. Text files have only Text.
const (
	Text    Kind = iota // in Spans
	Whole               // in Whole
	Real                // in Real
	Instant             // in Whole, as microseconds since 1970
)

// Span is a range of Batch.Data.
type Span = vec.Span

// Column is one value for each row of a batch, in the array that Kind names.
type Column struct {
	Kind  Kind
	Spans [BatchRows]Span
	Whole [BatchRows]int64
	Real  [BatchRows]float64

	number   int // among the table's columns
	constant string
	joined   []*Column
}

// missing stands for no value in Whole, as NaN does in Real. Its text is empty.
const missing = math.MinInt64

func (c *Column) setNull(row int) {
	c.Spans[row], c.Whole[row], c.Real[row] = Span{}, missing, math.NaN()
}

// IsNull reports whether a row of a Whole or Instant column has no value.
func (c *Column) IsNull(row int) bool {
	return c.Kind != Text && c.Kind != Real && c.Whole[row] == missing
}

// Batch is some consecutive rows. It is valid until the callback returns.
type Batch struct {
	Len     int
	Columns []*Column
	Data    []byte
	// Rejected marks the Rejects rows that are bad or dropped. Their values are meaningless.
	Rejected [BatchRows]bool
	Rejects  int
	// First says that the batch begins the file. Unended says that its last row
	// ends the file without a line end, so that it may have been cut off.
	First, Unended bool

	use             func(*Batch) error
	err             error // the first that use returned
	stored, derived []*Column
	dropped         int
	firstRejected   int
	cause           error
	// base is the position of the start of Data, where the rows are lines that
	// begin at starts. Otherwise it is that of the first row.
	base    int
	lines   bool
	starts  [BatchRows]uint32
	scratch []byte
	section Span // in the Netflix Prize layout, the first field of the next row
}

// flush passes on the rows and makes room for more, but keeps Data. Once that has failed, it drops them.
func (b *Batch) flush() error {
	if b.Len > 0 && b.err == nil {
		for _, c := range b.derived {
			b.derive(c)
		}
		b.err = b.use(b)
	}
	clear(b.Rejected[:])
	b.Len, b.Rejects, b.dropped, b.cause, b.First, b.Unended = 0, 0, 0, nil, false, false
	return b.err
}

// addLine adds and returns a row of text that begins at Data[start].
func (b *Batch) addLine(start int) (row int) {
	if b.Len == BatchRows {
		_ = b.flush() // the error comes again at the end of the piece
	}
	b.starts[b.Len] = uint32(start)
	b.Len++
	return b.Len - 1
}

// Reject marks a row as bad. Its first cause is the one that counts.
func (b *Batch) Reject(row int, format string, args ...any) {
	if b.Rejected[row] {
		return
	}
	if b.cause == nil || row < b.firstRejected {
		b.firstRejected, b.cause = row, fmt.Errorf(format, args...)
	}
	b.Rejected[row] = true
	b.Rejects++
}

// Drop leaves out a row that is not bad.
func (b *Batch) Drop(row int) {
	if !b.Rejected[row] {
		b.Rejected[row], b.Rejects, b.dropped = true, b.Rejects+1, b.dropped+1
	}
}

// Position returns a row's line in a text file, or else its number. Both count from 1.
func (b *Batch) Position(row int) int {
	if b.lines {
		return b.base + bytes.Count(b.Data[:b.starts[row]], newline)
	}
	return b.base + row
}

// Text returns a value of any kind as a CSV file would have it. The result is
// valid until the next call.
func (b *Batch) Text(column, row int) []byte { return b.text(b.Columns[column], row) }

func (b *Batch) text(c *Column, row int) []byte {
	if c.Kind != Text {
		return b.spell(c, row)
	}
	return c.Spans[row].Of(b.Data)
}

// Wholes returns a column's values where they are whole numbers in their usual
// spelling: up to 16 digits, without a leading zero. Any other value comes as a
// negative number, and is left to [Batch.Text].
func (b *Batch) Wholes(column int) []int64 {
	c := b.Columns[column]
	switch c.Kind {
	case Text:
		b.Data = slices.Grow(b.Data, padding)
		vec.ReadWholes(c.Whole[:], b.Data, c.Spans[:b.Len])
	case Real, Instant:
		return slices.Repeat([]int64{-1}, b.Len)
	}
	return c.Whole[:b.Len]
}

func (b *Batch) spell(c *Column, row int) []byte {
	switch {
	case c.IsNull(row), c.Kind == Real && math.IsNaN(c.Real[row]):
		return nil
	case c.Kind == Whole:
		b.scratch = strconv.AppendInt(b.scratch[:0], c.Whole[row], 10)
	case c.Kind == Real:
		format := byte('f')
		if math.Abs(c.Real[row]) >= 1<<53 { // where digits are lost
			format = 'E'
		}
		b.scratch = strconv.AppendFloat(b.scratch[:0], c.Real[row], format, -1, 64)
	default:
		b.scratch = time.UnixMicro(c.Whole[row]).UTC().AppendFormat(b.scratch[:0], time.RFC3339Nano)
	}
	return b.scratch
}

// keep adds text to a batch's Data.
func keep[Text string | []byte](b *Batch, text Text) Span {
	b.Data = append(b.Data, text...)
	return Span{From: uint32(len(b.Data) - len(text)), To: uint32(len(b.Data))}
}

// rejectLine rejects a row of text whose fields have not been set.
func (b *Batch) rejectLine(row int, format string, args ...any) {
	for _, c := range b.stored {
		c.Spans[row] = Span{}
	}
	b.Reject(row, format, args...)
}
