package dataset

import (
	"fmt"
	"strings"
	"time"

	"github.com/meander/meander/formats/table"
	"github.com/meander/meander/internal/science/interaction"
)

const (
	// maxBlockRows bounds what a thread's last block leaves unused.
	maxBlockRows = 1 << 18
	previewRows  = 3
)

// lane is what one thread has read. Rows are parsed straight into its last block.
type lane struct {
	blocks []interaction.Block
	queue  queue
	seen   examples
}

// reserve returns room for a batch after the rows of the last block.
func (l *lane) reserve(rows int, rated, timed bool) interaction.Block {
	size := 2 * table.BatchRows
	if len(l.blocks) > 0 {
		last := &l.blocks[len(l.blocks)-1]
		if from := len(last.User); from+rows <= cap(last.User) {
			return slice(last, from, from+rows)
		}
		size = min(4*cap(last.User), maxBlockRows)
	}
	block := interaction.Block{User: make([]uint32, 0, size), Item: make([]uint32, 0, size)}
	if rated {
		block.Rating = make([]float32, 0, size)
	}
	if timed {
		block.Time = make([]int64, 0, size)
	}
	l.blocks = append(l.blocks, block)
	return slice(&block, 0, rows)
}

// commit keeps the first rows of what was reserved.
func (l *lane) commit(rows int) {
	last := &l.blocks[len(l.blocks)-1]
	*last = slice(last, 0, len(last.User)+rows)
}

func slice(block *interaction.Block, from, to int) interaction.Block {
	part := interaction.Block{User: block.User[from:to], Item: block.Item[from:to]}
	if block.Rating != nil {
		part.Rating = block.Rating[from:to]
	}
	if block.Time != nil {
		part.Time = block.Time[from:to]
	}
	return part
}

// tableScan adds one table's batches to a log.
type tableScan struct {
	*logReader
	table   *table.Table
	taken   *columns
	preview *[]string // nil if none is wanted
}

func (s *tableScan) add(thread int, b *table.Batch) error {
	if b.Len == 0 {
		return nil
	}
	l, parts := &s.lanes[thread], s.schema.parts
	rows := l.reserve(b.Len, s.taken.has(ratingPart), s.taken.has(timePart))
	readCodes(b, userPart, parts[userPart].name, rows.User)
	readCodes(b, itemPart, parts[itemPart].name, rows.Item)
	s.rejectHeaders(b, rows)
	if rows.Rating != nil {
		readRatings(b, ratingPart, parts[ratingPart].name, s.table.DecimalComma, rows.Rating)
	}
	if column := len(b.Columns) - 1; rows.Time != nil {
		readTimes(s.table, b, column, &s.format, &l.seen, rows.Time)
		if b.Unended && s.taken.at[timePart] == s.table.Width-1 {
			rejectCutTime(s.table, b, column, rows.Time[b.Len-1])
		}
	}
	s.users.intern(b, userPart, rows.User, &l.queue)
	s.items.intern(b, itemPart, rows.Item, &l.queue)
	if b.First && s.preview != nil {
		*s.preview = s.describe(b, rows)
	}
	if b.Rejects > 0 {
		rows.User, rows.Item = accepted(b, rows.User), accepted(b, rows.Item)
		rows.Rating, rows.Time = accepted(b, rows.Rating), accepted(b, rows.Time)
	}
	l.commit(len(rows.User))
	s.rows.Add(int64(len(rows.User)))
	return s.checkRows(s.table, 0)
}

// rejectHeaders finds the headers that joining files leaves among the rows. They
// could pass for ids. A byte order mark may come with them.
func (s *tableScan) rejectHeaders(b *table.Batch, rows interaction.Block) {
	if s.table.Names == nil {
		return
	}
	user, item := s.table.Names[s.taken.at[userPart]], s.table.Names[s.taken.at[itemPart]]
	is := func(text []byte, name string) bool {
		return len(text) >= len(name) && string(text[len(text)-len(name):]) == name &&
			(len(text) == len(name) || string(text[:len(text)-len(name)]) == "\ufeff")
	}
	for row, code := range rows.User {
		if code == hashed && is(b.Text(userPart, row), user) && is(b.Text(itemPart, row), item) {
			b.Reject(row, "the header is repeated")
		}
	}
}

// accepted moves the values of the rows that are not rejected to the front.
func accepted[T any](b *table.Batch, values []T) []T {
	kept := values[:0]
	for row, value := range values {
		if !b.Rejected[row] {
			kept = append(kept, value)
		}
	}
	return kept
}

func (s *tableScan) describe(b *table.Batch, rows interaction.Block) (preview []string) {
	parts := s.schema.parts
	for row := 0; row < b.Len && len(preview) < previewRows; row++ {
		if b.Rejected[row] {
			continue
		}
		words := []string{
			parts[userPart].name + " " + table.Quote(b.Text(userPart, row)),
			parts[itemPart].name + " " + table.Quote(b.Text(itemPart, row)),
		}
		if rows.Rating != nil {
			words = append(words, fmt.Sprint(parts[ratingPart].name, " ", rows.Rating[row]))
		}
		if rows.Time != nil {
			words = append(words, "time "+time.UnixMicro(rows.Time[row]).UTC().Format(time.RFC3339Nano))
		}
		preview = append(preview, strings.Join(words, ", "))
	}
	return preview
}
