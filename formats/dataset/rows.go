package dataset

import (
	"slices"

	"github.com/meander/meander/formats/table"
	"github.com/meander/meander/internal/science/interaction"
)

// maxBlockRows bounds what a thread's last block leaves unused.
const maxBlockRows = 1 << 18

// rowMarks marks some rows of a batch.
type rowMarks = [table.BatchRows]bool

// threadRows is what one thread has read. Rows are parsed straight into its last block.
type threadRows struct {
	blocks []interaction.Block
	queue  queue
	denied rowMarks // the batch's rows that say that they are no interactions
	seen   examples
	// Of the current file: its latest time, and its rows that belong to other parts of a split.
	newest int64
	others int
}

// add reads a batch's rows into a thread's blocks.
func (r *logReader) add(c *columns, b *table.Batch, l *threadRows) {
	if b.Len == 0 {
		return
	}
	block := l.room(c)
	users, items, events, times := ahead(block.User, b), ahead(block.Item, b), ahead(block.Event, b), ahead(block.Time, b)
	r.readCodes(c, b, userPart, users)
	r.readCodes(c, b, itemPart, items)
	clear(l.denied[:])
	if c.has(labelPart) && !l.readLabels(b, c.isQuantity(c.at[labelPart])) {
		r.manyValued.Store(true)
	}
	for row, weight := range c.readNumbers(b, weightPart, ahead(block.Weight, b)) {
		if weight <= 0 {
			l.deny(b, row)
		}
	}
	c.readScores(b, ahead(block.Score, b))
	c.readNumbers(b, ratingPart, ahead(block.Rating, b))
	if c.has(timePart) {
		l.seen.readTimes(c, b, r.dialect.TimeFormat, times)
	}
	if c.has(splitPart) {
		r.splitParts.Or(l.keepPart(b, c.keeps))
	}
	if c.has(eventPart) {
		r.readCodes(c, b, eventPart, events)
		r.events.intern(b, eventPart, events, nil, &l.queue)
	}
	r.users.intern(b, userPart, users, &l.denied, &l.queue)
	r.items.intern(b, itemPart, items, nil, &l.queue)
	r.preview(c, b, block)
	accept(b, &block.User, &block.Item, &block.Event)
	accept(b, &block.Rating, &block.Weight)
	accept(b, &block.Score)
	accept(b, &block.Time)
	if kept := b.Len - b.Rejects; kept > 0 && c.has(timePart) {
		l.newest = max(l.newest, slices.Max(times[:kept]))
	}
	r.rows.Add(int64(b.Len - b.Rejects))
}

// room returns the thread's last block, which has capacity for a batch.
func (l *threadRows) room(c *columns) *interaction.Block {
	size := 2 * table.BatchRows
	if len(l.blocks) > 0 {
		last := &l.blocks[len(l.blocks)-1]
		if len(last.User)+table.BatchRows <= cap(last.User) {
			return last
		}
		size = min(4*cap(last.User), maxBlockRows)
	}
	l.blocks = append(l.blocks, interaction.Block{
		User: column[uint32](true, size), Item: column[uint32](true, size), Time: column[int64](c.has(timePart), size),
		Rating: column[float32](c.has(ratingPart) && c.schema != lists, size), Score: column[float64](c.schema == lists, size),
		Event: column[uint32](c.has(eventPart), size), Weight: column[float32](c.has(weightPart), size),
	})
	return &l.blocks[len(l.blocks)-1]
}

func column[T any](present bool, size int) []T {
	if !present {
		return nil
	}
	return make([]T, 0, size)
}

// ahead returns the room for a batch after a column's values. It is empty for an absent column.
func ahead[T any](values []T, b *table.Batch) []T {
	return values[len(values):min(len(values)+b.Len, cap(values))]
}

// accept takes those of the values [ahead] whose rows are not rejected.
func accept[T any](b *table.Batch, columns ...*[]T) {
	for _, values := range columns {
		read := ahead(*values, b)
		if b.Rejects == 0 {
			*values = (*values)[:len(*values)+len(read)]
			continue
		}
		for row, value := range read {
			if !b.Rejected[row] {
				*values = append(*values, value)
			}
		}
	}
}
