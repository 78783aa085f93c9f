package table

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"math"
	"sync"
	"sync/atomic"

	"github.com/meander/meander/internal/base/parallel"
)

// Tally counts a scan's rows.
type Tally struct {
	Rows, Dropped, Bad int
	// FirstBad says where the first bad row is and what is wrong with it, whatever the threads.
	FirstBad error
}

// errStop ends one thread's part of a scan.
var errStop = errors.New("stop")

// Scan passes every row to do, in batches that have the given columns in the given
// order; a negative one is left nil. With one thread the batches come in the file's
// order. do must pass over rejected rows, and may reject more. Unless bad rows are
// skipped, the scan ends soon after the first, with no error but [Tally.FirstBad].
func (t *Table) Scan(ctx context.Context, threads int, columns []int, do func(thread int, b *Batch) error) (tally Tally, _ error) {
	var stopped atomic.Bool
	var counting sync.Mutex
	firstBad := math.MaxInt
	count := func(b *Batch) error {
		counting.Lock()
		defer counting.Unlock()
		tally.Rows, tally.Dropped, tally.Bad = tally.Rows+b.Len-b.Rejects, tally.Dropped+b.dropped, tally.Bad+b.Rejects-b.dropped
		if b.cause != nil && b.Position(b.firstRejected) < firstBad {
			firstBad = b.Position(b.firstRejected)
			tally.FirstBad = t.At(firstBad, "%w", b.cause)
		}
		if b.cause != nil && !t.options.SkipBadRows {
			return errStop
		}
		return context.Cause(ctx)
	}
	err := parallel.Ranges(ctx, threads, threads, 1, func(thread, turn, _ int) (err error) {
		defer stopped.Store(true)
		b := t.newBatch(columns, func(b *Batch) error { return cmp.Or(do(thread, b), count(b)) })
		if b.First = turn == 0; b.First {
			err = t.first(b)
		}
		// Pieces are handed out in order, so every row before a bad one is read.
		for err == nil && !stopped.Load() {
			var next piece
			if next, err = t.next(b); err == nil {
				err = next(b)
			}
		}
		if errors.Is(err, errStop) {
			return nil
		}
		return err
	})
	return tally, err
}

// newBatch returns a batch that passes its rows to use.
func (t *Table) newBatch(columns []int, use func(*Batch) error) *Batch {
	b := &Batch{lines: t.lines, use: use}
	b.Columns = t.place(b, columns)
	return b
}

// place gives columns room in a batch, and has them filled.
func (t *Table) place(b *Batch, columns []int) []*Column {
	placed := make([]*Column, len(columns))
	for i, column := range columns {
		if column >= t.Stored {
			from := t.derived[column-t.Stored]
			placed[i] = &Column{constant: from.constant, joined: t.place(b, from.joined)}
			b.derived = append(b.derived, placed[i])
		} else if column >= 0 {
			placed[i] = &Column{number: column}
			b.stored = append(b.stored, placed[i])
		}
	}
	return placed
}

// derivation gives a column that the file does not store: a constant, or else a time in several columns.
type derivation struct {
	constant string
	joined   []int
}

// derive fills such a column.
func (b *Batch) derive(c *Column) {
	var time []byte
	constant := keep(b, c.constant)
	for row := range b.Len {
		if c.Spans[row] = constant; len(c.joined) > 0 && !b.Rejected[row] {
			time = b.join(time[:0], c.joined, row)
			c.Spans[row] = keep(b, time)
		}
	}
}

func (b *Batch) join(time []byte, parts []*Column, row int) []byte {
	time = append(time, bytes.TrimSuffix(b.text(parts[0], row), []byte("T00:00:00Z"))...) // as a typed date is spelled
	marks := " "
	if len(time) == len("2006") {
		marks = "-- ::"
	}
	for i, part := range parts[1:] {
		text := b.text(part, row)
		if time = append(time, marks[min(i, len(marks)-1)]); len(text) == 1 {
			time = append(time, '0')
		}
		time = append(time, text...)
	}
	if len(time) == len("2006-01") {
		return append(time, "-01"...)
	}
	return time
}
