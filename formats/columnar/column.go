package columnar

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
)

// Column collects one field's values for a row group. It keeps its buffers from
// one row group to the next. Different columns may be filled concurrently.
//
// Each Add method fits one [Kind]. In a [List] column, [Column.StartList] comes
// before each row's values.
type Column struct {
	Field

	repeated, defined []uint8 // Parquet's levels
	nulls             int     // nulls and empty lists
	plain             []byte  // the values, or with a Lookup the dictionary's
	bools             int     // how many of them plain holds, a bit each

	codes []int32  // each value's place in the dictionary
	keys  []uint32 // the dictionary
	slots []int32  // by key: its place in the dictionary plus one, or 0

	chunk chunk
}

// RowGroup is a column for each field of a file.
type RowGroup []*Column

// NewRowGroup returns empty columns.
func NewRowGroup(fields []Field) RowGroup {
	group := make(RowGroup, len(fields))
	for n, field := range fields {
		group[n] = &Column{Field: field}
	}
	return group
}

// Grow makes room for n more values.
func (c *Column) Grow(n int) {
	switch {
	case c.Lookup != nil:
		c.codes = slices.Grow(c.codes, n)
	case c.Kind == Int32 || c.Kind == Float32:
		c.plain = slices.Grow(c.plain, 4*n)
	case c.Kind == Int64 || c.Kind == Float64 || c.Kind == Time:
		c.plain = slices.Grow(c.plain, 8*n)
	}
	if c.Shape != Required {
		c.defined = slices.Grow(c.defined, n)
	}
	if c.Shape == List {
		c.repeated = slices.Grow(c.repeated, n)
	}
}

// StartList begins a row whose list is the next n values.
func (c *Column) StartList(n int) {
	c.repeated = appendRun(append(c.repeated, 0), 1, n-1)
	if n == 0 {
		c.AddNulls(1)
	}
	c.defined = appendRun(c.defined, 1, n)
}

// AddNulls adds n nulls to an [Optional] column.
func (c *Column) AddNulls(n int) {
	c.defined = append(c.defined, make([]uint8, n)...)
	c.nulls += n
}

// AddKeys adds the texts of keys.
func (c *Column) AddKeys(keys []uint32) {
	at := len(c.codes)
	c.codes = slices.Grow(c.codes, len(keys))[:at+len(keys)]
	codes, slots := c.codes[at:], c.slots
	for n, key := range keys {
		if int(key) >= len(slots) || slots[key] == 0 {
			c.enter(key)
			slots = c.slots
		}
		codes[n] = slots[key] - 1
	}
	c.present(len(keys))
}

// RepeatKey adds the text of key n times.
func (c *Column) RepeatKey(key uint32, n int) {
	if n > 0 {
		c.AddKeys([]uint32{key})
		c.codes = appendRun(c.codes, c.codes[len(c.codes)-1], n-1)
		c.present(n - 1)
	}
}

// Keys returns the distinct keys added so far, in the order of the dictionary.
func (c *Column) Keys() []uint32 { return c.keys }

// AddBytes adds a [Binary] value, or a [Text] where there is no Lookup.
func (c *Column) AddBytes(value []byte) {
	c.appendBytes(value)
	c.present(1)
}

// AddBool adds a [Bool].
func (c *Column) AddBool(value bool) {
	bit := c.bools % 8
	c.bools++
	if bit == 0 {
		c.plain = append(c.plain, 0)
	}
	if value {
		c.plain[len(c.plain)-1] |= 1 << bit
	}
	c.present(1)
}

// AddInt adds an [Int32], an [Int64] or a [Time].
func (c *Column) AddInt(value int) {
	if c.Kind == Int32 {
		c.plain = binary.LittleEndian.AppendUint32(c.plain, uint32(value))
	} else {
		c.plain = binary.LittleEndian.AppendUint64(c.plain, uint64(value))
	}
	c.present(1)
}

// AddInt64s adds to an [Int64] or [Time] column.
func (c *Column) AddInt64s(values []int64) { addPlain(c, values) }

// AddFloat32s adds to a [Float32] column.
func (c *Column) AddFloat32s(values []float32) { addPlain(c, values) }

// addPlain copies values as they are in memory, which is little-endian, as it must be for snapshots.
func addPlain[T int64 | float32](c *Column, values []T) {
	c.plain = append(c.plain, arrow.GetBytes(values)...)
	c.present(len(values))
}

// AddFloat64s adds to an [Optional] [Float64] column, with null for NaN.
func (c *Column) AddFloat64s(values ...float64) {
	plain, defined := c.plain, c.defined
	for _, value := range values {
		if math.IsNaN(value) {
			defined = append(defined, 0)
			c.nulls++
			continue
		}
		plain = binary.LittleEndian.AppendUint64(plain, math.Float64bits(value))
		defined = append(defined, 1)
	}
	c.plain, c.defined = plain, defined
}

// present notes n values that are not null.
func (c *Column) present(n int) {
	if c.Shape == Optional {
		c.defined = appendRun(c.defined, 1, n)
	}
}

// enter adds a key to the dictionary.
func (c *Column) enter(key uint32) {
	if missing := int(key) + 1 - len(c.slots); missing > 0 {
		c.slots = append(c.slots, make([]int32, missing)...)
	}
	c.keys = append(c.keys, key)
	c.slots[key] = int32(len(c.keys))
	c.appendBytes(c.Lookup(key))
}

func (c *Column) appendBytes(value []byte) {
	c.plain = append(binary.LittleEndian.AppendUint32(c.plain, uint32(len(value))), value...)
}

func (c *Column) reset() {
	for _, key := range c.keys {
		c.slots[key] = 0
	}
	c.repeated, c.defined, c.nulls, c.bools = c.repeated[:0], c.defined[:0], 0, 0
	c.plain, c.codes, c.keys = c.plain[:0], c.codes[:0], c.keys[:0]
	c.chunk.parts = c.chunk.parts[:0]
}

// appendRun appends value n times, doubling the run with each copy.
func appendRun[T any](to []T, value T, n int) []T {
	if n <= 0 {
		return to
	}
	at := len(to)
	to = slices.Grow(to, n)[:at+n]
	run := to[at:]
	done := min(n, 32)
	for i := range run[:done] {
		run[i] = value
	}
	for done < n {
		done += copy(run[done:], run[:done])
	}
	return to
}
