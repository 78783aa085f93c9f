package dataset

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/meander/meander/formats/table"
	"github.com/meander/meander/internal/science/interaction"
)

const (
	// maxBlockRows bounds what a thread's last block leaves unused.
	maxBlockRows = 1 << 18
	previewRows  = 3
)

// threadRows is what one thread has read. Rows are parsed straight into its last block.
type threadRows struct {
	blocks []interaction.Block
	queue  queue
	seen   examples
	newest int64
	// denied marks the batch's rows that say that they are no interactions.
	denied [table.BatchRows]bool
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
func accept[T any](values *[]T, b *table.Batch) {
	if read := ahead(*values, b); b.Rejects == 0 {
		*values = (*values)[:len(*values)+len(read)]
	} else {
		for row, value := range read {
			if !b.Rejected[row] {
				*values = append(*values, value)
			}
		}
	}
}

// tableScan adds one table's batches to a log.
type tableScan struct {
	*logReader
	taken   *columns
	preview *[]string // nil if none is wanted
	// numbered says, for the user and the item, that their ids have digits, so that a word stands out.
	numbered  [eventPart + 1]bool
	otherRows atomic.Int64 // those of other parts of a split
}

func (s *tableScan) add(thread int, b *table.Batch) error {
	if b.Len == 0 {
		return nil
	}
	l, c := &s.threads[thread], s.taken
	block := l.room(c)
	users, items, times := ahead(block.User, b), ahead(block.Item, b), ahead(block.Time, b)
	s.readCodes(b, userPart, users)
	s.readCodes(b, itemPart, items)
	clear(l.denied[:])
	if c.has(labelPart) && !dropDenied(b, &l.denied, c.isQuantity(c.at[labelPart])) && s.dialect.Columns["label"] == "" {
		s.manyValued.Store(true)
	}
	readWeights(b, &l.denied, c.table.DecimalComma, ahead(block.Weight, b))
	readScores(b, c, ahead(block.Score, b))
	readNumbers(b, ratingPart, c.parts[ratingPart].name, c.table.DecimalComma, ahead(block.Rating, b))
	if c.has(timePart) {
		readTimes(c.table, b, &s.format, &l.seen, times)
		if b.Unended && c.at[timePart] == c.table.Stored-1 {
			rejectCutTime(c.table, b, times[b.Len-1])
		}
	}
	if c.has(splitPart) {
		s.keepPart(b)
	}
	if c.has(eventPart) {
		s.readCodes(b, eventPart, ahead(block.Event, b))
		s.events.intern(b, eventPart, ahead(block.Event, b), nil, &l.queue)
	}
	s.users.intern(b, userPart, users, &l.denied, &l.queue)
	s.items.intern(b, itemPart, items, nil, &l.queue)
	if b.First && s.preview != nil {
		*s.preview = s.describe(b, block)
	}
	accept(&block.User, b)
	accept(&block.Item, b)
	accept(&block.Rating, b)
	accept(&block.Score, b)
	accept(&block.Time, b)
	accept(&block.Event, b)
	accept(&block.Weight, b)
	if kept := b.Len - b.Rejects; kept > 0 && c.has(timePart) {
		l.newest = max(l.newest, slices.Max(times[:kept]))
	}
	s.rows.Add(int64(b.Len - b.Rejects))
	return s.checkRows(c.table, 0)
}

func (s *tableScan) describe(b *table.Batch, block *interaction.Block) (preview []string) {
	for row := 0; row < b.Len && len(preview) < previewRows; row++ {
		var words []string
		for part, p := range s.schema.parts {
			switch {
			case !s.taken.has(part) || b.Rejected[row]:
			case part == ratingPart && block.Rating != nil:
				words = append(words, fmt.Sprint(p.name, " ", ahead(block.Rating, b)[row]))
			case part == timePart:
				words = append(words, "time "+time.UnixMicro(ahead(block.Time, b)[row]).UTC().Format(time.RFC3339Nano))
			default:
				words = append(words, p.name+" "+table.Quote(b.Text(part, row)))
			}
		}
		if words != nil {
			preview = append(preview, strings.Join(words, ", "))
		}
	}
	return preview
}
