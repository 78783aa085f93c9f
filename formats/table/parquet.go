package table

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/big"
	"strconv"
	"sync/atomic"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/meander/meander/formats/bundle"
)

// julianEpoch is the Julian day of 1970-01-01, by which Spark's INT96 times count.
const julianEpoch = 2_440_588

// parquetColumn puts a column's values into a batch.
type parquetColumn struct {
	name string
	leaf int
	kind Kind
	put  func(b *Batch, c *Column, row int, v *parquet.Value)
}

func (t *Table) openParquet(stream *bundle.Stream) error {
	t.Format, t.unit = "Parquet", "row"
	contents, err := stream.Random()
	if err != nil {
		return err
	}
	var file *parquet.File
	err = t.foreign(func() (err error) {
		if err := checkParquetFooter(contents); err != nil {
			return err
		}
		file, err = parquet.OpenFile(contents, contents.Size(),
			parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.ReadBufferSize(1<<16))
		return err
	})
	if err != nil {
		return err
	}
	for _, column := range file.Root().Columns() {
		t.Names = append(t.Names, column.Name())
	}
	t.Width, t.Declared = len(t.Names), file.NumRows()
	t.begin = func(columns []int) (func(*Batch) source, error) { return t.beginParquet(file, columns) }
	return nil
}

// checkParquetFooter skips through a footer, to see that its lists are as long as
// they say. parquet-go allocates them first, and too much ends the process.
func checkParquetFooter(file *io.SectionReader) error {
	footer, err := readFooter(file, "PAR1")
	if err != nil {
		return err
	}
	return thrift.NewDecoder(new(thrift.CompactProtocol).NewReaderFromBytes(footer)).Decode(new(struct{}))
}

// beginParquet hands out row groups.
func (t *Table) beginParquet(file *parquet.File, wanted []int) (func(*Batch) source, error) {
	columns := make([]parquetColumn, len(wanted))
	for i, at := range wanted {
		column := file.Root().Columns()[at]
		if !column.Leaf() || column.Repeated() {
			return nil, t.notScalar(at)
		}
		columns[i] = parquetColumn{name: column.Name(), leaf: column.Index()}
		columns[i].kind, columns[i].put = parquetValues(column.Type())
	}
	groups, firstRows := file.RowGroups(), []int{1}
	for i, group := range groups {
		firstRows = append(firstRows, firstRows[i]+int(group.NumRows()))
	}
	var taken atomic.Int64
	return func(b *Batch) source {
		values := make([]parquet.Value, BatchRows)
		return func(emit func() error) (bool, error) {
			at := int(taken.Add(1)) - 1
			if at >= len(groups) {
				return false, nil
			}
			readers := make([]parquet.ColumnChunkValueReader, len(columns))
			for i, column := range columns {
				readers[i] = parquet.NewColumnChunkValueReader(groups[at].ColumnChunks()[column.leaf])
				defer readers[i].Close()
			}
			return true, t.emitRows(b, emit, firstRows[at], int(groups[at].NumRows()), func(i, _ int) error {
				return columns[i].fill(b, &b.Columns[i], readers[i], values)
			})
		}
	}, nil
}

func (p parquetColumn) fill(b *Batch, c *Column, in parquet.ValueReader, values []parquet.Value) error {
	c.Kind = p.kind
	for row := 0; row < b.Len; {
		n, err := in.ReadValues(values[:b.Len-row])
		for i := range values[:n] { // which last only until the next read
			if values[i].IsNull() {
				b.rejectNull(c, row, p.name)
			} else {
				p.put(b, c, row, &values[i])
			}
			row++
		}
		if err != nil && (row < b.Len || !errors.Is(err, io.EOF)) {
			return fmt.Errorf("column %s: %w", Quote(p.name), err)
		}
	}
	return nil
}

// parquetValues says how to read values of a type.
func parquetValues(t parquet.Type) (Kind, func(b *Batch, c *Column, row int, v *parquet.Value)) {
	whole := func(v *parquet.Value) int64 { return v.Int64() }
	if t.Kind() == parquet.Int32 {
		whole = func(v *parquet.Value) int64 { return int64(v.Int32()) }
	}
	var logical format.LogicalTypeValue
	if t.LogicalType() != nil {
		logical = t.LogicalType().Value
	}
	switch logical := logical.(type) {
	case *format.DateType:
		return Instant, func(_ *Batch, c *Column, row int, v *parquet.Value) { c.Whole[row] = whole(v) * dayMicros }
	case *format.TimestampType:
		unit := logical.Unit.Value.Duration()
		return Instant, func(_ *Batch, c *Column, row int, v *parquet.Value) { c.Whole[row] = micros(v.Int64(), unit) }
	case *format.DecimalType:
		return Text, func(b *Batch, c *Column, row int, v *parquet.Value) {
			unscaled := big.NewInt(whole(v))
			if v.Kind() != parquet.Int32 && v.Kind() != parquet.Int64 {
				unscaled = twosComplement(v.ByteArray())
			}
			b.putText(c, row, decimal(unscaled, logical.Scale))
		}
	case *format.UUIDType:
		return Text, func(b *Batch, c *Column, row int, v *parquet.Value) { b.putText(c, row, uuid(v.ByteArray())) }
	case *format.IntType:
		if !logical.IsSigned && logical.BitWidth == 64 {
			return Text, func(b *Batch, c *Column, row int, v *parquet.Value) {
				b.scratch = strconv.AppendUint(b.scratch[:0], v.Uint64(), 10)
				b.putText(c, row, b.scratch)
			}
		} else if !logical.IsSigned {
			return Whole, func(_ *Batch, c *Column, row int, v *parquet.Value) { c.Whole[row] = int64(v.Uint32()) }
		}
	}
	switch t.Kind() {
	case parquet.Int32:
		return Whole, func(_ *Batch, c *Column, row int, v *parquet.Value) { c.Whole[row] = int64(v.Int32()) }
	case parquet.Int64, parquet.Boolean:
		return Whole, func(_ *Batch, c *Column, row int, v *parquet.Value) { c.Whole[row] = v.Int64() }
	case parquet.Float:
		return Real, func(_ *Batch, c *Column, row int, v *parquet.Value) { c.Real[row] = float64(v.Float()) }
	case parquet.Double:
		return Real, func(_ *Batch, c *Column, row int, v *parquet.Value) { c.Real[row] = v.Double() }
	case parquet.Int96:
		return Instant, func(_ *Batch, c *Column, row int, v *parquet.Value) {
			nanos, day := binary.LittleEndian.Uint64(v.ByteArray()), binary.LittleEndian.Uint32(v.ByteArray()[8:])
			c.Whole[row] = (int64(day)-julianEpoch)*dayMicros + int64(nanos/1000)
		}
	}
	return Text, func(b *Batch, c *Column, row int, v *parquet.Value) { b.putText(c, row, v.ByteArray()) }
}

func twosComplement(bigEndian []byte) *big.Int {
	n := new(big.Int).SetBytes(bigEndian)
	if len(bigEndian) > 0 && bigEndian[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), 8*uint(len(bigEndian))))
	}
	return n
}
