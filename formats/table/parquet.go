package table

import (
	"encoding/binary"
	"errors"
	"io"
	"math/big"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/apache/arrow-go/v18/arrow/float16"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/meander/meander/formats/bundle"
)

// julianEpoch is the Julian day of 1970-01-01, by which Spark's INT96 times count.
const julianEpoch = 2_440_588

func (t *Table) openParquet(stream *bundle.Stream) error {
	t.Format = "Parquet"
	contents, err := stream.Random()
	if err != nil {
		return err
	}
	return t.foreign(func() error {
		if err := checkParquetFooter(contents); err != nil {
			return err
		}
		file, err := parquet.OpenFile(contents, contents.Size(),
			parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.ReadBufferSize(1<<16))
		if err != nil {
			return err
		}
		for _, column := range file.Root().Columns() {
			t.Names = append(t.Names, column.Name())
			mendLZ4(leafOf(column))
		}
		t.Declared, t.begin = file.NumRows(), func(bool) func(*Batch) source { return t.beginParquet(file) }
		return nil
	})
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

// leafOf returns the column that holds a column's values: itself, or the elements of its lists.
func leafOf(column *parquet.Column) *parquet.Column {
	for len(column.Columns()) == 1 {
		column = column.Columns()[0]
	}
	return column
}

// beginParquet hands out row groups.
func (t *Table) beginParquet(file *parquet.File) func(*Batch) source {
	groups, firstRows := file.RowGroups(), []int{1}
	for i, group := range groups {
		firstRows = append(firstRows, firstRows[i]+int(group.NumRows()))
	}
	leaves := slices.DeleteFunc(slices.Clone(file.Metadata().Schema[1:]), func(node format.SchemaElement) bool { return !node.Type.Valid })
	var taken atomic.Int64
	return func(b *Batch) source {
		values := make([]parquet.Value, BatchRows)
		return func(emit func() error) (bool, error) {
			at := int(taken.Add(1)) - 1
			if at >= len(groups) {
				return false, nil
			}
			fills := make([]func() error, len(b.stored))
			for i, c := range b.stored {
				leaf := leafOf(file.Root().Columns()[c.number])
				lists := leaf.MaxRepetitionLevel() > 0
				if !leaf.Leaf() || lists && !t.options.Nested {
					return false, t.notScalar(c.number)
				}
				in := parquet.NewColumnChunkValueReader(groups[at].ColumnChunks()[leaf.Index()])
				defer in.Close()
				put := parquetValues(b, c, leaf.Type(), leaves[leaf.Index()].LogicalType.Value)
				if fills[i] = func() error { return fillParquet(b, c, put, in, values) }; lists {
					fills[i] = listFiller(b, c, in)
				}
			}
			return true, t.emitRows(b, emit, firstRows[at], int(groups[at].NumRows()), func(i, _ int) error { return fills[i]() })
		}
	}
}

func fillParquet(b *Batch, c *Column, put func(int, *parquet.Value), in parquet.ValueReader, values []parquet.Value) error {
	for row := 0; row < b.Len; {
		n, err := in.ReadValues(values[:b.Len-row])
		for i := range values[:n] { // which last only until the next read
			if values[i].IsNull() {
				c.setNull(row)
			} else {
				put(row, &values[i])
			}
			row++
		}
		if err != nil && (row < b.Len || !errors.Is(err, io.EOF)) {
			return err
		}
	}
	return nil
}

// listFiller returns a function that fills c with the next lists, each as text with | after its values.
func listFiller(b *Batch, c *Column, in parquet.ValueReader) func() error {
	var next [1]parquet.Value
	held := 0 // 1 where next has been read
	return func() (err error) {
		for row := 0; row < b.Len && (err == nil || errors.Is(err, io.EOF)); row++ {
			list := ""
			for first := true; held > 0 || err == nil; first, held = false, 0 {
				if held == 0 {
					held, err = in.ReadValues(next[:])
				}
				if held == 0 || !first && next[0].RepetitionLevel() == 0 {
					break
				}
				if !next[0].IsNull() && len(list) <= maxValue {
					list += next[0].String() + "|"
				}
			}
			putText(b, c, row, list)
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		return err
	}
}

// parquetValues sets c's kind, and returns a function that puts a value into one of its rows.
func parquetValues(b *Batch, c *Column, t parquet.Type, stated format.LogicalTypeValue) func(row int, v *parquet.Value) {
	whole := func(v *parquet.Value) int64 { return v.Int64() }
	if t.Kind() == parquet.Int32 {
		whole = func(v *parquet.Value) int64 { return int64(v.Int32()) }
	}
	logical := stated // of which the library drops those that it does not know
	if t.LogicalType() != nil {
		logical = t.LogicalType().Value
	}
	as := func(kind Kind, put func(row int, v *parquet.Value)) func(int, *parquet.Value) {
		c.Kind = kind
		return put
	}
	switch logical := logical.(type) {
	case *format.DateType:
		return as(Instant, func(row int, v *parquet.Value) { c.Whole[row] = whole(v) * dayMicros })
	case *format.TimestampType:
		unit := logical.Unit.Value.Duration()
		return as(Instant, func(row int, v *parquet.Value) { c.Whole[row] = micros(v.Int64(), unit) })
	case *format.DecimalType:
		return as(Text, func(row int, v *parquet.Value) {
			unscaled := big.NewInt(whole(v))
			if v.Kind() != parquet.Int32 && v.Kind() != parquet.Int64 {
				unscaled = twosComplement(v.ByteArray())
			}
			putText(b, c, row, decimal(unscaled, logical.Scale))
		})
	case *format.UUIDType:
		return as(Text, func(row int, v *parquet.Value) { putText(b, c, row, uuid(v.ByteArray())) })
	case *format.Float16Type:
		return as(Real, func(row int, v *parquet.Value) { c.Real[row] = float64(float16.FromLEBytes(v.ByteArray()).Float32()) })
	case *format.IntType:
		if !logical.IsSigned && logical.BitWidth == 64 {
			return as(Text, func(row int, v *parquet.Value) {
				putText(b, c, row, strconv.AppendUint(make([]byte, 0, 20), v.Uint64(), 10))
			})
		} else if !logical.IsSigned {
			return as(Whole, func(row int, v *parquet.Value) { c.Whole[row] = int64(v.Uint32()) })
		}
	}
	switch t.Kind() {
	case parquet.Int32:
		return as(Whole, func(row int, v *parquet.Value) { c.Whole[row] = int64(v.Int32()) })
	case parquet.Int64, parquet.Boolean:
		return as(Whole, func(row int, v *parquet.Value) { c.Whole[row] = v.Int64() })
	case parquet.Float:
		return as(Real, func(row int, v *parquet.Value) { c.Real[row] = float64(v.Float()) })
	case parquet.Double:
		return as(Real, func(row int, v *parquet.Value) { c.Real[row] = v.Double() })
	case parquet.Int96:
		return as(Instant, func(row int, v *parquet.Value) {
			nanos, day := binary.LittleEndian.Uint64(v.ByteArray()), binary.LittleEndian.Uint32(v.ByteArray()[8:])
			c.Whole[row] = (int64(day)-julianEpoch)*dayMicros + int64(nanos/1000)
		})
	}
	return as(Text, func(row int, v *parquet.Value) { putText(b, c, row, v.ByteArray()) })
}

func twosComplement(bigEndian []byte) *big.Int {
	n := new(big.Int).SetBytes(bigEndian)
	if len(bigEndian) > 0 && bigEndian[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), 8*uint(len(bigEndian))))
	}
	return n
}
