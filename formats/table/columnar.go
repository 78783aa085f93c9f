package table

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/meander/meander/internal/base/fault"
)

const (
	day = 24 * time.Hour
	// maxValue keeps a batch's text within the reach of a Span.
	maxValue = 1 << 16
)

// A group is rows that are stored together, column by column: a row group of Parquet or a record batch of Arrow.
type group struct {
	rows int
	// open sets a column's kind, and returns what fills it. That is nil for a column that cannot be read as one value a row.
	open func(b *Batch, c *Column) filler
}

// A filler puts the next b.Len values into its column. They begin at an offset in the group.
type filler func(offset int) error

// readGroups makes the table's pieces of the groups that next returns, until that is nil.
func (t *Table) readGroups(next func() (*group, error)) {
	var turn sync.Mutex
	passed := 0
	t.next = func(*Batch) (_ piece, err error) {
		turn.Lock()
		defer turn.Unlock()
		defer t.blame(&err)
		g, err := next()
		for g != nil && g.rows <= 0 {
			g, err = next()
		}
		if g == nil {
			return noMore, err
		}
		first := passed + 1
		passed += g.rows
		return func(b *Batch) (err error) {
			fillers := make([]filler, len(b.stored))
			for offset := 0; offset < g.rows && err == nil; offset += BatchRows {
				b.Len, b.base, b.Data = min(BatchRows, g.rows-offset), first+offset, b.Data[:0]
				if err = t.fill(b, g, fillers, offset); err == nil {
					err = b.flush()
				}
			}
			return err
		}, nil
	}
}

func (t *Table) fill(b *Batch, g *group, fillers []filler, offset int) (err error) {
	defer t.blame(&err)
	for i, c := range b.stored {
		if offset == 0 {
			fillers[i] = g.open(b, c)
		}
		if fillers[i] == nil {
			return fault.Inputf("%s: column %s does not hold one text, number or time a row; name another under columns", t.Path, Quote(t.Names[c.number]))
		} else if err := fillers[i](offset); err != nil {
			return err
		}
	}
	return nil
}

// blame, if deferred, puts a library's error or panic down to damage in the file.
func (t *Table) blame(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%v", cause)
	}
	if *err != nil && !errors.Is(*err, fault.ErrInput) {
		*err = fault.Inputf("%s cannot be read as %s (%s); if it is damaged or cut short, write or copy it again", t.Path, t.Format, (*err).Error())
	}
}

func putText[T string | []byte](b *Batch, c *Column, row int, text T) {
	if len(text) > maxValue {
		b.Reject(row, "%s is longer than the limit of %d bytes", Quote(text), maxValue)
		text = text[:0]
	}
	c.Spans[row] = keep(b, text)
}

func micros(count int64, unit time.Duration) int64 {
	if unit < time.Microsecond {
		return count / int64(time.Microsecond/unit)
	}
	return count * int64(unit/time.Microsecond)
}
