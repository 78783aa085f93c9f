package table

import (
	"bytes"
	"context"
	"errors"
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
	var turn sync.Mutex
	firstBad := 0
	count := func(b *Batch) error {
		turn.Lock()
		defer turn.Unlock()
		tally.Rows, tally.Dropped, tally.Bad = tally.Rows+b.Len-b.Rejects, tally.Dropped+b.dropped, tally.Bad+b.Rejects-b.dropped
		if b.cause == nil {
			return context.Cause(ctx)
		}
		if position := b.Position(b.firstRejected); tally.FirstBad == nil || position < firstBad {
			firstBad, tally.FirstBad = position, t.At(position, "%w", b.cause)
		}
		if !t.options.SkipBadRows {
			return errStop
		}
		return context.Cause(ctx)
	}
	newSource := t.begin(false)
	err := parallel.Ranges(ctx, threads, threads, 1, func(thread, _, _ int) (err error) {
		b := t.newBatch(columns)
		next := newSource(b)
		emit := func() error {
			b.derive()
			if err := do(thread, b); err != nil {
				return err
			}
			return count(b)
		}
		// Pieces are handed out in order, so every row before a bad one is read.
		for more := true; more && err == nil && !stopped.Load(); {
			more, err = next(emit)
		}
		if err != nil {
			stopped.Store(true)
		}
		if errors.Is(err, errStop) {
			return nil
		}
		return err
	})
	return tally, err
}

func (t *Table) newBatch(columns []int) *Batch {
	b := &Batch{Columns: make([]*Column, len(columns)), lines: t.lines}
	for i, column := range columns {
		if column >= 0 {
			b.Columns[i] = t.place(b, column)
		}
	}
	return b
}

// place gives a column room in a batch, and has it filled.
func (t *Table) place(b *Batch, column int) *Column {
	c := &Column{number: column}
	if column < t.Stored {
		b.stored = append(b.stored, c)
		return c
	}
	c.constant = t.derived[column-t.Stored].constant
	for _, part := range t.derived[column-t.Stored].joined {
		c.joined = append(c.joined, t.place(b, part))
	}
	b.derived = append(b.derived, c)
	return c
}

// derive fills the columns that the file does not store.
func (b *Batch) derive() {
	var joined []byte
	for _, c := range b.derived {
		constant := b.keep([]byte(c.constant))
		for row := range b.Len {
			if c.Spans[row] = constant; c.joined != nil && !b.Rejected[row] {
				joined = b.join(joined[:0], c.joined, row)
				c.Spans[row] = b.keep(joined)
			}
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
