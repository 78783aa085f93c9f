package table

import (
	"fmt"
	"io"
	"time"
	"uuid"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/meander/meander/formats/bundle"
)

// maxArrowBuffer is the most that an Arrow file may make its reader allocate at once.
const maxArrowBuffer = 4 << 30

// boundedMemory turns a damaged length into an error, where the runtime would
// end the process. It is garbage collected, so records need no release.
type boundedMemory struct{ memory.Allocator }

func (m boundedMemory) Allocate(size int) []byte {
	if size > maxArrowBuffer {
		panic(fmt.Sprintf("a record batch is larger than the limit of %d GiB", maxArrowBuffer>>30))
	}
	return m.Allocator.Allocate(size)
}

var arrowOptions = []ipc.Option{ipc.WithAllocator(boundedMemory{memory.NewGoAllocator()}), ipc.WithBodySizeLimit(maxArrowBuffer)}

func (t *Table) openArrowFile(stream *bundle.Stream) (err error) {
	contents, err := stream.Random()
	if err != nil {
		return err
	}
	defer t.blame(&err)
	if err := checkArrowFile(contents); err != nil {
		return err
	}
	file, err := ipc.NewFileReader(contents, arrowOptions...)
	if err == nil {
		t.readArrow(file.Schema(), file.Read)
	}
	return err
}

func (t *Table) openArrowStream(stream *bundle.Stream) (err error) {
	defer t.blame(&err)
	records, err := ipc.NewReaderFromMessageReader(&arrowMessages{in: stream}, arrowOptions...)
	if err == nil {
		t.readArrow(records.Schema(), records.Read)
	}
	return err
}

func (t *Table) readArrow(schema *arrow.Schema, read func() (arrow.RecordBatch, error)) {
	for _, field := range schema.Fields() {
		t.Names = append(t.Names, field.Name)
	}
	t.readGroups(func() (*group, error) {
		record, err := read()
		if err == io.EOF { //nolint:errorlint // a wrapped one is a read beyond the end
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		record.Retain() // or the next read would empty it
		return &group{int(record.NumRows()), func(b *Batch, c *Column) filler { return t.arrowFiller(b, c, record.Column(c.number)) }}, nil
	})
}

func (t *Table) arrowFiller(b *Batch, c *Column, values arrow.Array) filler {
	if _, nested := values.DataType().(arrow.NestedType); nested && !t.options.Nested {
		return nil
	}
	put := arrowValues(b, c, values)
	return func(offset int) error {
		for row := range b.Len {
			put(row, offset+row)
		}
		return nil
	}
}

// arrowValues sets c's kind, and returns a function that puts a value or a null into one of its rows.
func arrowValues(b *Batch, c *Column, values arrow.Array) func(row, at int) {
	put := arrowNonNulls(b, c, values)
	if values.NullN() == 0 {
		return put
	}
	return func(row, at int) {
		if values.IsNull(at) {
			c.setNull(row)
		} else {
			put(row, at)
		}
	}
}

func arrowNonNulls(b *Batch, c *Column, values arrow.Array) func(row, at int) {
	c.Kind = Text
	spell := values.ValueStr
	switch values := values.(type) {
	case *array.Dictionary:
		put := arrowValues(b, c, values.Dictionary())
		return func(row, at int) { put(row, values.GetValueIndex(at)) }
	case array.ExtensionArray:
		return arrowValues(b, c, values.Storage())
	case interface{ Value(int) string }:
		spell = values.Value
	case interface{ Value(int) []byte }:
		spell = func(at int) string { return string(values.Value(at)) }
		if fixed, ok := values.(*array.FixedSizeBinary); ok && fixed.DataType().(*arrow.FixedSizeBinaryType).ByteWidth == 16 {
			spell = func(at int) string { return uuid.UUID(values.Value(at)).String() }
		}
	case *array.Decimal128:
		spell = func(at int) string {
			return values.Value(at).ToString(values.DataType().(arrow.DecimalType).GetScale())
		}
	case *array.Decimal256:
		spell = func(at int) string {
			return values.Value(at).ToString(values.DataType().(arrow.DecimalType).GetScale())
		}
	case *array.Int8:
		return wholes(c, values.Values())
	case *array.Int16:
		return wholes(c, values.Values())
	case *array.Int32:
		return wholes(c, values.Values())
	case *array.Int64:
		return wholes(c, values.Values())
	case *array.Uint32:
		return wholes(c, values.Values())
	case *array.Float32:
		return reals(c, values.Values())
	case *array.Float64:
		return reals(c, values.Values())
	case *array.Timestamp:
		return instants(c, values.Values(), values.DataType().(*arrow.TimestampType).Unit.Multiplier())
	case *array.Date32:
		return instants(c, values.Values(), day)
	case *array.Date64:
		return instants(c, values.Values(), time.Millisecond)
	}
	return func(row, at int) { putText(b, c, row, spell(at)) }
}

func wholes[T int8 | int16 | int32 | int64 | uint32](c *Column, values []T) func(row, at int) {
	c.Kind = Whole
	return func(row, at int) { c.Whole[row] = int64(values[at]) }
}

func reals[T float32 | float64](c *Column, values []T) func(row, at int) {
	c.Kind = Real
	return func(row, at int) { c.Real[row] = float64(values[at]) }
}

func instants[T ~int32 | ~int64](c *Column, values []T, unit time.Duration) func(row, at int) {
	c.Kind = Instant
	return func(row, at int) { c.Whole[row] = micros(int64(values[at]), unit) }
}
