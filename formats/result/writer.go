package result

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/meander/meander/formats/columnar"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/science/metric"
)

// Header is what a shard's file needs beside its blocks.
type Header struct {
	Label string // shard.Run.Label of the shard
	Split string
	Cells []Cell // the pass's
	// UserID and ItemID give the ids of the graph's nodes. They, and Cell.Group,
	// are called from several threads.
	UserID, ItemID func(uint32) []byte
	Items          int  // every listed item's number is below this
	Lists          bool // whether to keep the lists
	Threads        int
}

// Cell is one of a pass's cells.
type Cell struct {
	ID string
	// Group returns the one of [Groups] that a user is in.
	Group func(user uint32) string
}

// Writer writes a shard's file.
type Writer struct {
	header  Header
	file    *columnar.Writer
	columns columnar.RowGroup
	// fill has a function for each column but the last, layout, which needs the
	// dictionary of the items. It adds one block.
	fill  []func(*columnar.Column, *Block)
	items *columnar.Column // nil without lists

	groups     [][]uint32 // by cell: the group of each user of the row group
	counter    counter
	itemCounts []byte
}

// NewWriter begins a file.
func NewWriter(to io.Writer, header Header) *Writer {
	w := &Writer{header: header, groups: make([][]uint32, len(header.Cells))}
	w.counter.counts = make([]uint32, header.Items)
	fields := w.declareColumns()
	w.columns = columnar.NewRowGroup(fields)
	if at := slices.IndexFunc(fields, func(f columnar.Field) bool { return f.Name == itemsColumn }); at >= 0 {
		w.items = w.columns[at]
	}
	w.file = columnar.NewWriter(to, fields, map[string]string{versionKey: Version, labelKey: header.Label})
	return w
}

// declareColumns returns the file's fields, and sets the functions that fill them.
func (w *Writer) declareColumns() (fields []columnar.Field) {
	declare := func(field columnar.Field, fill func(*columnar.Column, *Block)) {
		fields, w.fill = append(fields, field), append(w.fill, fill)
	}
	h := &w.header
	declare(columnar.Field{Name: "cell", Lookup: func(n uint32) []byte { return []byte(h.Cells[n].ID) }},
		func(c *columnar.Column, b *Block) { c.RepeatKey(uint32(b.Cell), len(b.Users)) })
	declare(columnar.Field{Name: "split", Lookup: func(uint32) []byte { return []byte(h.Split) }},
		func(c *columnar.Column, b *Block) { c.RepeatKey(0, len(b.Users)) })
	declare(columnar.Field{Name: "k", Kind: columnar.Int32, Compress: true}, addK)
	declare(columnar.Field{Name: "user", Lookup: h.UserID, Compress: true},
		func(c *columnar.Column, b *Block) { c.AddKeys(b.Users) })
	declare(columnar.Field{Name: groupColumn, Lookup: func(n uint32) []byte { return []byte(Groups[n]) }},
		func(c *columnar.Column, b *Block) { c.AddKeys(w.groups[b.Cell]) })
	for m, def := range metric.PerUser {
		declare(columnar.Field{Name: def.Name, Kind: columnar.Float64, Shape: columnar.Optional, Compress: true},
			func(c *columnar.Column, b *Block) { c.AddFloat64s(b.Metrics[m][:len(b.Users)]...) })
	}
	if h.Lists {
		declare(columnar.Field{Name: itemsColumn, Shape: columnar.List, Lookup: h.ItemID}, addItems)
		declare(columnar.Field{Name: scoresColumn, Shape: columnar.List, Kind: columnar.Float32}, addScores)
	}
	declare(columnar.Field{Name: countsColumn, Kind: columnar.Binary, Shape: columnar.Optional}, w.addItemCounts)
	declare(columnar.Field{Name: shortColumn, Kind: columnar.Binary, Shape: columnar.Optional}, w.addShortfalls)
	return append(fields, columnar.Field{Name: layoutColumn, Kind: columnar.Binary, Shape: columnar.Optional})
}

// Write adds a row group: a block for every cell and k, all over the same
// users, who follow those of the last call. It keeps nothing of blocks.
func (w *Writer) Write(ctx context.Context, blocks []Block) error {
	if len(blocks) == 0 || len(blocks[0].Users) == 0 {
		return nil
	}
	listings, err := w.prepare(blocks)
	if err != nil {
		return err
	}
	rows := len(blocks) * len(blocks[0].Users)
	err = parallel.Ranges(ctx, w.header.Threads, len(w.fill), 1, func(_, n, _ int) error {
		n = len(w.fill) - 1 - n // the last columns take longest
		column := w.columns[n]
		if column.Shape == columnar.List {
			column.Grow(listings)
		} else {
			column.Grow(rows)
		}
		for b := range blocks {
			w.fill[n](column, &blocks[b])
		}
		return column.Encode(rows)
	})
	if err != nil {
		return err
	}
	layout := w.columns[len(w.fill)]
	layout.AddBytes(w.layout(blocks))
	layout.AddNulls(rows - 1)
	return w.file.Write(w.columns, rows)
}

// Close ends the file. It does not close the underlying writer.
func (w *Writer) Close() error { return w.file.Close() }

// prepare checks the blocks and looks up their users' groups. It returns the
// total length of the lists.
func (w *Writer) prepare(blocks []Block) (listings int, err error) {
	for cell := range w.groups {
		w.groups[cell] = w.groups[cell][:0]
	}
	for _, block := range blocks {
		if !slices.Equal(block.Users, blocks[0].Users) {
			return 0, errors.New("the blocks of a row group have different users")
		}
		if block.Lengths == nil {
			if w.header.Lists {
				return 0, errors.New("a block has no lists to keep")
			}
		} else {
			for _, length := range block.Lengths[:len(block.Users)] {
				listings += int(length)
			}
		}
		if len(w.groups[block.Cell]) > 0 {
			continue
		}
		for _, user := range block.Users {
			group := slices.Index(Groups[:], w.header.Cells[block.Cell].Group(user))
			if group < 0 {
				return 0, errors.New("a user is in no known group")
			}
			w.groups[block.Cell] = append(w.groups[block.Cell], uint32(group))
		}
	}
	return listings, nil
}

func addK(c *columnar.Column, b *Block) {
	for range b.Users {
		c.AddInt(b.K)
	}
}

func addItems(c *columnar.Column, b *Block) {
	for n := range b.Users {
		items, _ := b.List(n)
		c.StartList(len(items))
		c.AddKeys(items)
	}
}

func addScores(c *columnar.Column, b *Block) {
	for n := range b.Users {
		_, scores := b.List(n)
		c.StartList(len(scores))
		c.AddFloat32s(scores)
	}
}

func (w *Writer) addItemCounts(c *columnar.Column, b *Block) {
	counts := b.Tallies.Items
	if b.Lengths != nil {
		w.itemCounts = w.counter.tally(w.itemCounts[:0], b, w.groups[b.Cell])
		counts = w.itemCounts
	}
	c.AddBytes(counts)
	c.AddNulls(len(b.Users) - 1)
}

func (w *Writer) addShortfalls(c *columnar.Column, b *Block) {
	shortfalls := b.Tallies.Shortfalls
	if b.Lengths != nil {
		shortfalls = shortfallsOf(b, w.groups[b.Cell])
	}
	var value []byte
	for _, own := range shortfalls {
		value = appendVarints(value, uint32(own.Short), uint32(own.Empty))
	}
	c.AddBytes(value)
	c.AddNulls(len(b.Users) - 1)
}

func (w *Writer) layout(blocks []Block) []byte {
	layout := appendVarints(nil, uint32(len(blocks)))
	for _, block := range blocks {
		layout = appendVarints(layout, uint32(block.Cell), uint32(block.K))
	}
	layout = appendVarints(layout, uint32(len(blocks[0].Users)))
	last := uint32(0)
	for _, user := range blocks[0].Users {
		layout, last = appendVarints(layout, user-last), user
	}
	var items []uint32
	if w.items != nil {
		items = w.items.Keys()
	}
	return appendVarints(appendVarints(layout, uint32(len(items))), items...)
}
