package columnar

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/meander/meander/formats/seal"
)

const magic = "PAR1"

// Writer writes one Parquet file, with a checksum that [seal.Verify] checks.
type Writer struct {
	buffer *bufio.Writer // keeps its first error until Flush
	sealed *seal.Writer
	offset int64
	footer format.FileMetaData
}

// NewWriter begins a file with the given columns and key-value metadata.
func NewWriter(to io.Writer, fields []Field, metadata map[string]string) *Writer {
	w := &Writer{buffer: bufio.NewWriterSize(to, 32<<10), offset: int64(len(magic))}
	w.sealed = seal.NewWriter(w.buffer)
	w.footer = format.FileMetaData{Version: 1, Schema: schema(fields), CreatedBy: "meander version 1 (build columnar)"}
	for _, key := range slices.Sorted(maps.Keys(metadata)) {
		w.footer.KeyValueMetadata = append(w.footer.KeyValueMetadata, format.KeyValue{Key: key, Value: metadata[key]})
	}
	w.footer.KeyValueMetadata = append(w.footer.KeyValueMetadata, format.KeyValue{Key: seal.Key, Value: seal.Blank})
	_, _ = io.WriteString(w.sealed, magic) // fits in the buffer
	return w
}

// Write adds a row group, whose columns all have that many rows, and empties it.
func (w *Writer) Write(group RowGroup, rows int) error {
	if rows == 0 {
		return nil
	}
	if len(w.footer.RowGroups) == math.MaxInt16 { // their ordinals have 16 bits
		return fmt.Errorf("a Parquet file cannot have more than %d row groups", math.MaxInt16)
	}
	entry := format.RowGroup{NumRows: int64(rows), FileOffset: w.offset, Ordinal: int16(len(w.footer.RowGroups))}
	for _, column := range group {
		if err := column.Encode(rows); err != nil {
			return err
		}
		for _, part := range column.chunk.parts {
			if _, err := w.sealed.Write(part); err != nil {
				return err
			}
		}
		meta := column.chunk.meta
		meta.DataPageOffset += w.offset
		if column.Lookup != nil {
			meta.DictionaryPageOffset = w.offset
		}
		entry.Columns = append(entry.Columns, format.ColumnChunk{FileOffset: w.offset, MetaData: meta})
		entry.TotalByteSize += meta.TotalUncompressedSize
		entry.TotalCompressedSize += meta.TotalCompressedSize
		w.offset += meta.TotalCompressedSize
		column.reset()
	}
	w.footer.RowGroups = append(w.footer.RowGroups, entry)
	w.footer.NumRows += int64(rows)
	return nil
}

// Close ends the file. It does not close the underlying writer.
func (w *Writer) Close() error {
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), &w.footer)
	if err != nil {
		return err
	}
	footer = append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), magic...)
	if _, err := w.sealed.Finish(func() error {
		_, err := w.sealed.Write(footer)
		return err
	}); err != nil {
		return err
	}
	return w.buffer.Flush()
}
