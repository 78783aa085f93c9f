package result

import (
	"cmp"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/fault"
)

// Key names a block.
type Key struct {
	Cell int // position in the pass's cells
	K    int
}

// RowGroup reads a row group a column at a time. It is safe for concurrent use.
// Row b·len(Users) + n is that of Keys[b] and Users[n].
type RowGroup struct {
	Keys  []Key
	Users []uint32

	reader       *Reader
	stored       parquet.RowGroup
	dictionaryAt int // where the items' numbers start in the layout
}

// Rows returns the number of rows.
func (g *RowGroup) Rows() int { return len(g.Keys) * len(g.Users) }

// Metric returns a metric's column with NaN for null, in buffer if that has
// room. It returns nil if every row is null, as in a file older than the metric.
func (g *RowGroup) Metric(name string, buffer []float64) (column []float64, err error) {
	at, ok := g.reader.columns[name]
	if !ok {
		return nil, nil
	}
	if chunk, ok := g.stored.ColumnChunks()[at].(*parquet.FileColumnChunk); ok && chunk.NullCount() == int64(g.Rows()) {
		return nil, nil
	}
	err = g.readPage(name, func(page parquet.Page) {
		data := page.Data()
		values := data.Double()
		column = array.Resize(buffer, g.Rows())
		if len(values) == len(column) {
			copy(column, values)
			return
		}
		for row, defined := range page.DefinitionLevels() {
			column[row] = math.NaN()
			if defined != 0 {
				column[row], values = values[0], values[1:]
			}
		}
	})
	return column, err
}

// Groups returns each row's place in [Groups], in buffer if that has room.
func (g *RowGroup) Groups(buffer []uint8) ([]uint8, error) {
	groups := slices.Grow(buffer[:0], g.Rows())
	err := g.readPage(groupColumn, func(page parquet.Page) {
		places := make([]uint8, page.Dictionary().Len())
		for code := range places {
			places[code] = uint8(slices.Index(Groups[:], page.Dictionary().Index(int32(code)).String()))
		}
		data := page.Data()
		for _, code := range data.Int32() {
			groups = append(groups, places[code])
		}
	})
	return groups, err
}

// ItemCounts passes each block's item counts to use, for [AddItemCounts]. use
// must not keep them.
func (g *RowGroup) ItemCounts(use func(byBlock [][]byte) error) error {
	return g.readBinaries(countsColumn, len(g.Keys), use)
}

// Shortfalls returns each block's numbers of short lists, or nil if the file is
// older than their column.
func (g *RowGroup) Shortfalls() (byBlock []Shortfalls, err error) {
	if _, ok := g.reader.columns[shortColumn]; !ok {
		return nil, nil
	}
	err = g.readBinaries(shortColumn, len(g.Keys), func(values [][]byte) error {
		byBlock = make([]Shortfalls, len(values))
		for b, value := range values {
			in := varints{rest: value}
			for group := range Groups {
				byBlock[b][group] = Shortfall{Short: int(in.next()), Empty: int(in.next())}
			}
			if in.err != nil {
				return in.err
			}
		}
		return nil
	})
	return byBlock, err
}

// readBinaries passes a column's n values that are not null to use, which must not keep them.
func (g *RowGroup) readBinaries(name string, n int, use func([][]byte) error) error {
	used := errVarints
	err := g.readPage(name, func(page parquet.Page) {
		data := page.Data()
		all, offsets := data.ByteArray()
		if len(offsets) != n+1 {
			return
		}
		values := make([][]byte, n)
		for at := range values {
			values[at] = all[offsets[at]:offsets[at+1]]
		}
		used = use(values)
	})
	return cmp.Or(err, used)
}

// readPage passes a column's one page to use, which must not keep any of it.
func (g *RowGroup) readPage(name string, use func(parquet.Page)) error {
	at, ok := g.reader.columns[name]
	if !ok {
		return fault.Damagedf("it has no column %s", name)
	}
	pages := g.stored.ColumnChunks()[at].Pages()
	page, err := pages.ReadPage()
	if err != nil {
		_ = pages.Close() // the first error says more
		return fault.Damagedf("its column %s is unreadable: %w", name, err)
	}
	use(page)
	parquet.Release(page)
	return pages.Close()
}
