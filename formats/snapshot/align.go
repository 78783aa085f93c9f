package snapshot

import (
	"io"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
)

// Vector code reads an array up to half as fast unless it starts on a cache line,
// and Arrow aligns only to 8 bytes. So a column of zeros goes before each large array.
const (
	cacheLine    = 64
	leastAligned = 64 << 10 // bytes
	gapPrefix    = "meander.gap."
	offsetsSize  = 16 // the bytes of a column before its values
)

func isGap(field arrow.Field) bool { return strings.HasPrefix(field.Name, gapPrefix) }

func gap(size uint64) arrow.Array {
	column, _ := wrap(make([]uint8, size))
	return column
}

func valueBytes(column arrow.Array) uint64 {
	return uint64(column.Data().Children()[0].Buffers()[1].Len())
}

// widenGaps gives each gap among columns the size that aligns the array after it.
func widenGaps(schema *arrow.Schema, columns []arrow.Array) error {
	if !slices.ContainsFunc(schema.Fields(), isGap) {
		return nil
	}
	// The headers are as long whatever the arrays' lengths, so a file of empty ones measures them.
	trial, empty := &positioned{Writer: io.Discard}, make([]arrow.Array, len(columns))
	for n, column := range columns {
		empty[n], _ = wrap(elementIn(column.DataType()).toSlice(nil))
	}
	if _, err := writeBatch(trial, schema, empty); err != nil {
		return err
	}
	at := uint64(trial.at) - offsetsSize*uint64(len(columns))
	for n := range columns {
		if isGap(schema.Field(n)) {
			columns[n] = gap(-(at + 2*offsetsSize) % cacheLine)
		}
		at += offsetsSize + padded(valueBytes(columns[n]))
	}
	return nil
}
