package result

import (
	"bytes"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/metric"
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

	reader     *Reader
	stored     parquet.RowGroup
	dictionary []uint32 // the items' numbers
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

// Tallies returns each block's tallies.
func (g *RowGroup) Tallies() ([]Tallies, error) { return g.binaries(countsColumn, len(g.Keys)) }

// binaries returns copies of a column's n values that are not null.
func (g *RowGroup) binaries(name string, n int) (values []Tallies, err error) {
	err = g.readPage(name, func(page parquet.Page) {
		data := page.Data()
		all, offsets := data.ByteArray()
		all = bytes.Clone(all)
		for at := 1; at < len(offsets); at++ {
			values = append(values, all[offsets[at-1]:offsets[at]])
		}
	})
	if err == nil && len(values) != n {
		err = errVarints
	}
	return values, err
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

func (g *RowGroup) blocks(want func(cell int) bool) ([]Block, error) {
	blocks := make([]Block, len(g.Keys))
	for b, key := range g.Keys {
		blocks[b] = Block{Cell: key.Cell, K: key.K, Users: g.Users}
	}
	err := g.readMetrics(blocks)
	if err == nil && g.reader.HasLists() {
		err = g.readLists(blocks)
	} else if err == nil {
		err = g.readTallies(blocks)
	}
	return slices.DeleteFunc(blocks, func(b Block) bool { return want != nil && !want(b.Cell) }), err
}

func (g *RowGroup) readMetrics(blocks []Block) error {
	for _, def := range metric.PerUser {
		column, err := g.Metric(def.Name, nil)
		if err != nil {
			return err
		}
		if column == nil {
			column = slices.Repeat([]float64{math.NaN()}, g.Rows())
		}
		for b := range blocks {
			blocks[b].Metrics = append(blocks[b].Metrics, column[b*len(g.Users):][:len(g.Users)])
		}
	}
	return nil
}

func (g *RowGroup) readTallies(blocks []Block) error {
	tallies, err := g.Tallies()
	for b := range tallies {
		blocks[b].Tallies = tallies[b]
	}
	return err
}

func (g *RowGroup) readLists(blocks []Block) error {
	err := g.readPage(itemsColumn, func(page parquet.Page) {
		lengths, data := listLengths(page), page.Data()
		codes := data.Int32()
		for b := range blocks {
			block := &blocks[b]
			block.Lengths = lengths[b*len(g.Users):][:len(g.Users)]
			block.Stride = int(slices.Max(block.Lengths))
			block.Items = make([]uint32, len(g.Users)*block.Stride)
			block.Scores = make([]float32, len(block.Items))
			for n := range g.Users {
				items, _ := block.List(n)
				for at := range items {
					items[at] = g.dictionary[codes[at]]
				}
				codes = codes[len(items):]
			}
		}
	})
	if err != nil {
		return err
	}
	return g.readPage(scoresColumn, func(page parquet.Page) {
		data := page.Data()
		values := data.Float()
		for b := range blocks {
			for n := range g.Users {
				_, scores := blocks[b].List(n)
				values = values[copy(scores, values):]
			}
		}
	})
}

// listLengths returns the length of each row's list.
func listLengths(page parquet.Page) []uint32 {
	lengths, defined := make([]uint32, 0, page.NumRows()), page.DefinitionLevels()
	for at, repeated := range page.RepetitionLevels() {
		if repeated == 0 {
			lengths = append(lengths, 0)
		}
		lengths[len(lengths)-1] += uint32(defined[at])
	}
	return lengths
}
