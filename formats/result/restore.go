package result

import (
	"bytes"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/meander/meander/internal/science/metric"
)

// blocks turns a row group back into the blocks that it was written from.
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
	shortfalls, err := g.Shortfalls()
	if err != nil {
		return err
	}
	for b := range shortfalls {
		blocks[b].Tallies.Shortfalls = shortfalls[b]
	}
	return g.ItemCounts(func(byBlock [][]byte) error {
		for b, counts := range byBlock {
			blocks[b].Tallies.Items = bytes.Clone(counts)
		}
		return nil
	})
}

func (g *RowGroup) readLists(blocks []Block) error {
	var dictionary []uint32
	if err := g.readBinaries(layoutColumn, 1, func(values [][]byte) error {
		in := varints{rest: values[0][g.dictionaryAt:]}
		dictionary = in.list()
		return in.err
	}); err != nil {
		return err
	}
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
					items[at] = dictionary[codes[at]]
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
