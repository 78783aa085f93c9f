package table

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/arrio"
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

type arrowRecords interface {
	arrio.Reader
	Schema() *arrow.Schema
}

func (t *Table) openArrowFile(stream *bundle.Stream) error {
	contents, err := stream.Random()
	if err != nil {
		return err
	}
	return t.openArrow(func(options ...ipc.Option) (arrowRecords, error) {
		if err := checkArrowFile(contents); err != nil {
			return nil, err
		}
		return ipc.NewFileReader(contents, options...)
	})
}

func (t *Table) openArrowStream(stream *bundle.Stream) error {
	return t.openArrow(func(options ...ipc.Option) (arrowRecords, error) {
		return ipc.NewReaderFromMessageReader(&arrowMessages{in: stream}, options...)
	})
}

func (t *Table) openArrow(open func(...ipc.Option) (arrowRecords, error)) error {
	t.Format = "Arrow"
	return t.foreign(func() error {
		records, err := open(ipc.WithAllocator(boundedMemory{memory.NewGoAllocator()}), ipc.WithBodySizeLimit(maxArrowBuffer))
		if err != nil {
			return err
		}
		for _, field := range records.Schema().Fields() {
			t.Names = append(t.Names, field.Name)
		}
		ahead := &arrowQueue{records: records, position: 1}
		t.begin = func(peek bool) func(*Batch) source {
			return func(b *Batch) source { return t.arrowSource(b, ahead, peek) }
		}
		return ahead.advance()
	})
}

// arrowQueue hands out record batches. It reads one ahead, for peeks.
type arrowQueue struct {
	sync.Mutex
	records  arrowRecords
	next     arrow.RecordBatch // nil at the end
	position int               // of next's first row
}

func (q *arrowQueue) advance() error {
	for q.next = nil; q.next == nil; {
		record, err := q.records.Read()
		if err == io.EOF { //nolint:errorlint // a wrapped one is a read beyond the end
			return nil
		} else if err != nil {
			return err
		}
		if record.NumRows() > 0 {
			q.next = record
			record.Retain() // or the next Read would empty it
		}
	}
	return nil
}

func (t *Table) arrowSource(b *Batch, q *arrowQueue, peek bool) source {
	return func(emit func() error) (_ bool, err error) {
		q.Lock()
		record, position := q.next, q.position
		if record != nil && !peek {
			q.position += int(record.NumRows())
			err = t.foreign(q.advance)
		}
		q.Unlock()
		if record == nil || err != nil {
			return false, err
		}
		return true, t.emitRows(b, emit, position, int(record.NumRows()), func(i, offset int) error {
			return t.fillArrow(b, b.stored[i], record.Column(b.stored[i].number), offset)
		})
	}
}

func (t *Table) fillArrow(b *Batch, c *Column, values arrow.Array, offset int) error {
	if _, nested := values.DataType().(arrow.NestedType); nested && !t.options.Nested {
		return t.notScalar(c.number)
	}
	put, gaps := arrowValues(b, c, values), values.NullN() > 0
	for row := range b.Len {
		if gaps && values.IsNull(offset+row) {
			c.setNull(row)
		} else {
			put(row, offset+row)
		}
	}
	return nil
}

// arrowValues sets c's kind, and returns a function that puts a value into one of its rows.
func arrowValues(b *Batch, c *Column, values arrow.Array) func(row, at int) {
	c.Kind = Text
	spell := values.ValueStr
	switch values := values.(type) {
	case *array.Dictionary:
		put, words := arrowValues(b, c, values.Dictionary()), values.Dictionary()
		return func(row, at int) {
			if at = values.GetValueIndex(at); words.IsNull(at) {
				c.setNull(row)
			} else {
				put(row, at)
			}
		}
	case array.ExtensionArray:
		return arrowValues(b, c, values.Storage())
	case interface{ Value(int) string }:
		spell = values.Value
	case interface{ Value(int) []byte }:
		spell = func(at int) string { return string(values.Value(at)) }
		if fixed, ok := values.(*array.FixedSizeBinary); ok && fixed.DataType().(*arrow.FixedSizeBinaryType).ByteWidth == 16 {
			spell = func(at int) string { return uuid(values.Value(at)) }
		}
	case *array.Decimal128:
		spell = func(at int) string {
			return decimal(values.Value(at).BigInt(), values.DataType().(arrow.DecimalType).GetScale())
		}
	case *array.Decimal256:
		spell = func(at int) string {
			return decimal(values.Value(at).BigInt(), values.DataType().(arrow.DecimalType).GetScale())
		}
	case *array.Int8:
		return wholes(c, values.Int8Values())
	case *array.Int16:
		return wholes(c, values.Int16Values())
	case *array.Int32:
		return wholes(c, values.Int32Values())
	case *array.Int64:
		return wholes(c, values.Int64Values())
	case *array.Uint32:
		return wholes(c, values.Uint32Values())
	case *array.Float32:
		return reals(c, values.Float32Values())
	case *array.Float64:
		return reals(c, values.Float64Values())
	case *array.Timestamp:
		return instants(c, values.TimestampValues(), values.DataType().(*arrow.TimestampType).Unit.Multiplier())
	case *array.Date32:
		return instants(c, values.Date32Values(), 24*time.Hour)
	case *array.Date64:
		return instants(c, values.Date64Values(), time.Millisecond)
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
