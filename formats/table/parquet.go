package table

import (
	"cmp"
	"errors"
	"io"
	"math/big"
	"strconv"
	"time"
	"uuid"

	"github.com/apache/arrow-go/v18/arrow/decimal256"
	"github.com/apache/arrow-go/v18/arrow/float16"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/meander/meander/formats/bundle"
)

// julianEpoch is the Julian day of 1970-01-01, by which Spark's INT96 times count.
const julianEpoch = 2_440_588

func (t *Table) openParquet(stream *bundle.Stream) (err error) {
	contents, err := stream.Random()
	if err != nil {
		return err
	}
	defer t.blame(&err)
	file, err := parquet.OpenFile(contents, contents.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.ReadBufferSize(1<<16))
	if err != nil {
		return err
	}
	columns, groups := file.Root().Columns(), file.RowGroups()
	for _, column := range columns {
		t.Names = append(t.Names, column.Name())
	}
	t.Declared = file.NumRows()
	t.readGroups(func() (*group, error) {
		if len(groups) == 0 {
			return nil, nil
		}
		g := groups[0]
		groups = groups[1:]
		return &group{int(g.NumRows()), func(b *Batch, c *Column) filler { return t.parquetFiller(b, c, g, columns[c.number]) }}, nil
	})
	return nil
}

func (t *Table) parquetFiller(b *Batch, c *Column, g parquet.RowGroup, leaf *parquet.Column) filler {
	for len(leaf.Columns()) == 1 { // down to the elements of a list
		leaf = leaf.Columns()[0]
	}
	lists := leaf.MaxRepetitionLevel() > 0
	if !leaf.Leaf() || lists && !t.options.Nested {
		return nil
	}
	chunk := parquet.NewColumnChunkValueReader(g.ColumnChunks()[leaf.Index()])
	in, valueType := parquet.ValueReader(chunk), leaf.Type()
	if lists {
		in, valueType = joinLists(in), parquet.ByteArrayType
	}
	kind, put := parquetValues(b, c, valueType)
	values := make([]parquet.Value, b.Len)
	c.Kind = kind
	return func(offset int) error {
		if offset+b.Len == int(g.NumRows()) {
			defer chunk.Close() // which only gives back its buffers
		}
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
}

// joinLists reads each list as one text, with | after its values.
func joinLists(in parquet.ValueReader) parquet.ValueReaderFunc {
	ahead := make([]parquet.Value, 1)
	held, err := in.ReadValues(ahead)
	return func(lists []parquet.Value) (int, error) {
		if held == 0 {
			return 0, err
		}
		var list []byte
		for first := true; held > 0 && (first || ahead[0].RepetitionLevel() > 0); first = false {
			if !ahead[0].IsNull() && len(list) <= maxValue {
				list = append(list, ahead[0].String()+"|"...)
			}
			held, err = in.ReadValues(ahead)
		}
		lists[0] = parquet.ByteArrayValue(list)
		return 1, err
	}
}

// parquetValues returns the kind of column that a type needs, and a function that puts a value into one of its rows.
func parquetValues(b *Batch, c *Column, t parquet.Type) (Kind, func(row int, v *parquet.Value)) {
	switch logical := cmp.Or(t.LogicalType(), new(format.LogicalType)).Value.(type) {
	case *format.DateType:
		return Instant, func(row int, v *parquet.Value) { c.Whole[row] = micros(int64(v.Int32()), day) }
	case *format.TimestampType:
		unit := logical.Unit.Value.Duration()
		return Instant, func(row int, v *parquet.Value) { c.Whole[row] = micros(v.Int64(), unit) }
	case *format.DecimalType:
		return Text, func(row int, v *parquet.Value) { putText(b, c, row, unscaled(v).ToString(logical.Scale)) }
	case *format.UUIDType:
		return Text, func(row int, v *parquet.Value) { putText(b, c, row, uuid.UUID(v.ByteArray()).String()) }
	case *format.Float16Type:
		return Real, func(row int, v *parquet.Value) { c.Real[row] = float64(float16.FromLEBytes(v.ByteArray()).Float32()) }
	case *format.IntType:
		if !logical.IsSigned && logical.BitWidth == 64 {
			return Text, func(row int, v *parquet.Value) {
				putText(b, c, row, strconv.AppendUint(make([]byte, 0, 20), v.Uint64(), 10))
			}
		} else if !logical.IsSigned {
			return Whole, func(row int, v *parquet.Value) { c.Whole[row] = int64(v.Uint32()) }
		}
	}
	switch t.Kind() {
	case parquet.Int32:
		return Whole, func(row int, v *parquet.Value) { c.Whole[row] = int64(v.Int32()) }
	case parquet.Int64, parquet.Boolean:
		return Whole, func(row int, v *parquet.Value) { c.Whole[row] = v.Int64() }
	case parquet.Float:
		return Real, func(row int, v *parquet.Value) { c.Real[row] = float64(v.Float()) }
	case parquet.Double:
		return Real, func(row int, v *parquet.Value) { c.Real[row] = v.Double() }
	case parquet.Int96: // nanoseconds into the day, and then the day
		return Instant, func(row int, v *parquet.Value) {
			c.Whole[row] = micros(int64(v.Int96()[2])-julianEpoch, day) + micros(v.Int96().Int64(), time.Nanosecond)
		}
	}
	return Text, func(row int, v *parquet.Value) { putText(b, c, row, v.ByteArray()) }
}

// unscaled returns a decimal's digits, which are stored as an integer or in big-endian two's complement.
func unscaled(v *parquet.Value) decimal256.Num {
	if v.Kind() == parquet.Int32 {
		return decimal256.FromI64(int64(v.Int32()))
	} else if v.Kind() == parquet.Int64 {
		return decimal256.FromI64(v.Int64())
	}
	n := new(big.Int).SetBytes(v.ByteArray())
	if bits := 8 * len(v.ByteArray()); n.BitLen() == bits && bits > 0 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(bits)))
	}
	return decimal256.FromBigInt(n)
}
