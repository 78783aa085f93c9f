package result

import (
	"encoding/binary"
	"slices"
)

// Counts adds up how many lists hold each item. It takes about a byte for an
// item, because in a large catalogue few items are in more than 255 lists.
type Counts struct {
	low  []uint8           // by item: its count modulo 256
	high map[uint32]uint32 // the rest of the larger counts
}

// NewCounts counts in space, which has a zero for each item.
func NewCounts(space []uint8) Counts { return Counts{low: space} }

// CountsBytes returns the most memory that [Counts] takes for lists of that total length.
func CountsBytes(items, listed int) int {
	const mapEntry = 20
	return items + mapEntry*min(items, listed/256)
}

func (c *Counts) add(item, count uint32) {
	sum := uint32(c.low[item]) + count
	c.low[item] = uint8(sum)
	if sum > 0xff {
		if c.high == nil {
			c.high = map[uint32]uint32{}
		}
		c.high[item] += sum &^ 0xff
	}
}

// Merge adds other's counts to c's.
func (c *Counts) Merge(other *Counts) {
	for item, count := range other.low {
		c.add(uint32(item), uint32(count))
	}
	for item, count := range other.high {
		c.add(item, count)
	}
}

// Drain returns the counts that are not zero, ascending, in buffer if that has
// room. It leaves c, and its space, all zero.
func (c *Counts) Drain(buffer []uint32) []uint32 {
	large := make([]uint32, 0, len(c.high))
	for item, high := range c.high {
		large = append(large, high+uint32(c.low[item]))
		c.low[item] = 0
	}
	slices.Sort(large)
	c.high = nil

	var items [256]int // by count
	for eight := range slices.Chunk(c.low, 8) {
		if len(eight) == 8 && binary.LittleEndian.Uint64(eight) == 0 {
			continue // most of a large catalogue is in no list
		}
		for at, count := range eight {
			items[count]++
			eight[at] = 0
		}
	}
	ascending := buffer[:0]
	for count := uint32(1); count < 256; count++ {
		for range items[count] {
			ascending = append(ascending, count)
		}
	}
	return append(ascending, large...)
}
