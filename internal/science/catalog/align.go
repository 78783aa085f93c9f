package catalog

import (
	"bytes"
	"slices"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/sparse"
)

// Unlisted stands for an item that a catalogue does not have.
const Unlisted = ^uint32(0)

// Find returns the catalogue's number for each of ids, or [Unlisted].
func (c *Catalog) Find(ids array.Strings) []uint32 { return Match(ids, c.IDs) }

// Match returns the place in known of each of ids, or [Unlisted].
func Match(ids, known array.Strings) []uint32 {
	places := make(map[string]uint32, known.Len())
	text, start := string(known.Bytes), uint64(0)
	for n, end := range known.End {
		places[text[start:end]], start = uint32(n), end
	}
	found := make([]uint32, ids.Len())
	for n := range found {
		place, ok := places[string(ids.At(uint32(n)))]
		if !ok {
			place = Unlisted
		}
		found[n] = place
	}
	return found
}

// Align returns the catalogue as a run has it: the items of ids first, in that
// order, and then the others by the bytes of their ids.
func (c *Catalog) Align(ids array.Strings) *Catalog {
	if c == nil || c.IDs.Len() == 0 {
		return &Catalog{IDs: ids}
	}
	order := c.Find(ids)
	order = append(order, c.except(order)...)
	aligned := &Catalog{Genres: c.Genres.reorder(order), Genome: c.Genome.reorder(order)}
	for n, item := range order {
		if n < ids.Len() {
			aligned.IDs.Append(ids.At(uint32(n)))
		} else {
			aligned.IDs.Append(c.IDs.At(item))
		}
	}
	if c.Titles.Len() > 0 {
		aligned.Titles = reorderTexts(c.Titles, order)
	}
	if len(c.Series) > 0 {
		aligned.Series = reorderSeries(c.Series, order)
	}
	return aligned
}

// except returns the items that are not among taken, by id.
func (c *Catalog) except(taken []uint32) (rest []uint32) {
	used := make([]bool, c.IDs.Len())
	for _, item := range taken {
		if item != Unlisted {
			used[item] = true
		}
	}
	for item := range uint32(len(used)) {
		if !used[item] {
			rest = append(rest, item)
		}
	}
	slices.SortFunc(rest, func(a, b uint32) int { return bytes.Compare(c.IDs.At(a), c.IDs.At(b)) })
	return rest
}

func reorderTexts(texts array.Strings, order []uint32) (moved array.Strings) {
	for _, item := range order {
		if item == Unlisted {
			moved.Append(nil)
		} else {
			moved.Append(texts.At(item))
		}
	}
	return moved
}

// reorderSeries names each series after its first item.
func reorderSeries(series, order []uint32) []uint32 {
	moved, first := make([]uint32, len(order)), map[uint32]uint32{}
	for n, item := range order {
		moved[n] = uint32(n)
		if item == Unlisted {
			continue
		}
		if name, known := first[series[item]]; known {
			moved[n] = name
		}
		first[series[item]] = moved[n]
	}
	return moved
}

func (f Features) reorder(order []uint32) Features {
	if !f.Present() {
		return Features{}
	}
	moved := Features{
		Tags:  f.Tags,
		Rows:  sparse.CSR{Start: make([]uint32, 1, len(order)+1), Edge: make([]uint32, 0, len(f.Value))},
		Value: make([]float32, 0, len(f.Value)),
	}
	for _, item := range order {
		if item != Unlisted {
			moved.Rows.Edge = append(moved.Rows.Edge, f.Rows.Row(item)...)
			moved.Value = append(moved.Value, f.Value[f.Rows.Start[item]:f.Rows.Start[item+1]]...)
		}
		moved.Rows.Start = append(moved.Rows.Start, uint32(len(moved.Value)))
	}
	return moved
}
