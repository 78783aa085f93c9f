package table

import (
	"fmt"
	"io"
	"strconv"
	"sync"
	"time"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/arrio"
	"github.com/apache/arrow/go/v17/arrow/ipc"
	"github.com/apache/arrow/go/v17/arrow/memory"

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
	return t.openArrow(func(option ipc.Option) (arrowRecords, error) {
		if err := checkArrowFile(contents); err != nil {
			return nil, err
		}
		return ipc.NewFileReader(contents, option)
	})
}

func (t *Table) openArrowStream(stream *bundle.Stream) error {
	return t.openArrow(func(option ipc.Option) (arrowRecords, error) {
		return ipc.NewReaderFromMessageReader(&arrowMessages{in: stream}, option)
	})
}

func (t *Table) openArrow(open func(ipc.Option) (arrowRecords, error)) error {
	t.Format, t.unit = "Arrow", "row"
	return t.foreign(func() error {
		records, err := open(ipc.WithAllocator(boundedMemory{memory.NewGoAllocator()}))
		if err != nil {
			return err
		}
		for _, field := range records.Schema().Fields() {
			t.Names = append(t.Names, field.Name)
		}
		t.Width = len(t.Names)
		t.begin = func(columns []int) (func(*Batch) source, error) { return t.beginArrow(records, columns), nil }
		return nil
	})
}

// beginArrow hands out record batches.
func (t *Table) beginArrow(records arrowRecords, columns []int) func(*Batch) source {
	var turn sync.Mutex
	rows, ended := 0, false
	take := func() (record arrow.Record, position int, err error) {
		turn.Lock()
		defer turn.Unlock()
		err = t.foreign(func() (err error) {
			if ended {
				return nil
			}
			if record, err = records.Read(); err != nil {
				if record, ended = nil, true; err == io.EOF { //nolint:errorlint // a wrapped one is a read beyond the end
					return nil
				}
				return err
			}
			record.Retain() // or the next Read would empty it
			position, rows = rows+1, rows+int(record.NumRows())
			return nil
		})
		return record, position, err
	}
	return func(b *Batch) source {
		return func(emit func() error) (bool, error) {
			record, position, err := take()
			if record == nil || err != nil {
				return false, err
			}
			return true, t.emitRows(b, emit, position, int(record.NumRows()), func(i, offset int) error {
				return t.fillArrow(b, &b.Columns[i], columns[i], record.Column(columns[i]), offset)
			})
		}
	}
}

func (t *Table) fillArrow(b *Batch, c *Column, column int, values arrow.Array, offset int) error {
	put := arrowValues(b, c, values)
	if put == nil {
		return t.notScalar(column)
	}
	isNull := arrowNulls(values)
	for row := range b.Len {
		if isNull != nil && isNull(offset+row) {
			b.rejectNull(c, row, t.Names[column])
		} else {
			put(row, offset+row)
		}
	}
	return nil
}

// arrowNulls returns a test for a missing value, or nil if there is none.
func arrowNulls(values arrow.Array) func(at int) bool {
	if coded, ok := values.(*array.Dictionary); ok && coded.Dictionary().NullN() > 0 {
		return func(at int) bool { return coded.IsNull(at) || coded.Dictionary().IsNull(coded.GetValueIndex(at)) }
	}
	if values.NullN() > 0 {
		return values.IsNull
	}
	return nil
}

// arrowValues sets c's kind, and returns a function that puts a value into one
// of its rows. It returns nil for a type that is no text, number or time.
func arrowValues(b *Batch, c *Column, values arrow.Array) func(row, at int) {
	c.Kind = Text
	switch values := values.(type) {
	case *array.Dictionary:
		put := arrowValues(b, c, values.Dictionary())
		if put == nil {
			return nil
		}
		return func(row, at int) { put(row, values.GetValueIndex(at)) }
	case array.ExtensionArray:
		return arrowValues(b, c, values.Storage())
	case interface{ Value(int) string }:
		return func(row, at int) {
			b.scratch = append(b.scratch[:0], values.Value(at)...)
			b.putText(c, row, b.scratch)
		}
	case interface{ Value(int) []byte }:
		if fixed, ok := values.(*array.FixedSizeBinary); ok && fixed.DataType().(*arrow.FixedSizeBinaryType).ByteWidth == 16 {
			return func(row, at int) { b.putText(c, row, uuid(values.Value(at))) }
		}
		return func(row, at int) { b.putText(c, row, values.Value(at)) }
	case *array.Uint64:
		return func(row, at int) {
			b.scratch = strconv.AppendUint(b.scratch[:0], values.Value(at), 10)
			b.putText(c, row, b.scratch)
		}
	case *array.Decimal128:
		scale := values.DataType().(*arrow.Decimal128Type).Scale
		return func(row, at int) { b.putText(c, row, decimal(values.Value(at).BigInt(), scale)) }
	case *array.Decimal256:
		scale := values.DataType().(*arrow.Decimal256Type).Scale
		return func(row, at int) { b.putText(c, row, decimal(values.Value(at).BigInt(), scale)) }
	}
	return arrowNumbers(c, values)
}

func arrowNumbers(c *Column, values arrow.Array) func(row, at int) {
	switch values := values.(type) {
	case *array.Int8:
		return wholes(c, values.Int8Values())
	case *array.Int16:
		return wholes(c, values.Int16Values())
	case *array.Int32:
		return wholes(c, values.Int32Values())
	case *array.Int64:
		return wholes(c, values.Int64Values())
	case *array.Uint8:
		return wholes(c, values.Uint8Values())
	case *array.Uint16:
		return wholes(c, values.Uint16Values())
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
	return nil
}

func wholes[T int8 | int16 | int32 | int64 | uint8 | uint16 | uint32](c *Column, values []T) func(row, at int) {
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
