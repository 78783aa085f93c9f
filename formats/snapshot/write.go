package snapshot

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	arrowarray "github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/meander/meander/formats/seal"
	"github.com/meander/meander/internal/base/array"
)

// Write writes arrays as a snapshot, and returns its checksum. The same label
// and arrays give the same bytes.
func Write(w io.Writer, label string, arrays array.Set) (string, error) {
	var fields []arrow.Field
	var columns []arrow.Array
	for _, name := range slices.Sorted(maps.Keys(arrays)) {
		column, ok := wrap(arrays[name])
		if !ok {
			return "", fmt.Errorf("a snapshot cannot hold %s, a %T", name, arrays[name])
		}
		if valueBytes(column) >= leastAligned {
			fields, columns = append(fields, arrow.Field{Name: gapPrefix + name, Type: gap(0).DataType()}), append(columns, gap(0))
		}
		fields, columns = append(fields, arrow.Field{Name: name, Type: column.DataType()}), append(columns, column)
	}
	metadata := arrow.NewMetadata(
		[]string{versionKey, labelKey, seal.Key},
		[]string{version, label, seal.Blank})
	schema := arrow.NewSchema(fields, &metadata)
	if err := widenGaps(schema, columns); err != nil {
		return "", err
	}

	sealed := seal.NewWriter(w)
	file, err := writeBatch(&positioned{Writer: sealed}, schema, columns)
	if err != nil {
		return "", err
	}
	return sealed.Finish(file.Close)
}

// writeBatch writes all of a file but its footer.
func writeBatch(w *positioned, schema *arrow.Schema, columns []arrow.Array) (*ipc.FileWriter, error) {
	file, err := ipc.NewFileWriter(w, ipc.WithSchema(schema))
	if err != nil {
		return nil, err
	}
	return file, file.Write(arrowarray.NewRecordBatch(schema, columns, 1))
}

// wrap presents a slice as a list column of one row, without copying it.
func wrap(slice any) (arrow.Array, bool) {
	for _, e := range elements {
		raw, ok := e.toBytes(slice)
		if !ok {
			continue
		}
		n := len(raw) / e.arrow.Bytes()
		offsets := arrow.Int64Traits.CastToBytes([]int64{0, int64(n)})
		values := arrowarray.NewData(e.arrow, n, []*memory.Buffer{nil, memory.NewBufferBytes(raw)}, nil, 0, 0)
		list := arrowarray.NewData(arrow.LargeListOfNonNullable(e.arrow), 1,
			[]*memory.Buffer{nil, memory.NewBufferBytes(offsets)}, []arrow.ArrayData{values}, 0, 0)
		return arrowarray.MakeFromData(list), true
	}
	return nil, false
}

// positioned lets Arrow's file writer, which seeks only to learn where it is,
// write to a stream.
type positioned struct {
	io.Writer
	at int64
}

func (p *positioned) Write(b []byte) (int, error) {
	n, err := p.Writer.Write(b)
	p.at += int64(n)
	return n, err
}

func (p *positioned) Seek(offset int64, whence int) (int64, error) {
	if offset != 0 || whence != io.SeekCurrent {
		return 0, errors.ErrUnsupported
	}
	return p.at, nil
}
