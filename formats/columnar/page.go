package columnar

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// chunk is a column's pages, ready to write.
type chunk struct {
	parts [][]byte // empty until the column is encoded
	// meta has its offsets from the start of the chunk.
	meta format.ColumnMetaData

	levels, scratch, packed []byte
	compressed              [2][]byte // of the dictionary page and the data page
}

// Encode turns the values into pages, after which none may be added.
// [Writer.Write] calls it where the caller has not, on a thread of its own choice.
func (c *Column) Encode(rows int) error {
	out := &c.chunk
	if len(out.parts) > 0 {
		return nil
	}
	entries := rows
	if c.Shape == List {
		entries = len(c.defined)
	}
	out.meta = format.ColumnMetaData{
		Type: physical[c.Kind], PathInSchema: c.path(), NumValues: int64(entries),
		Encoding:   []format.Encoding{format.Plain, format.RLE},
		Statistics: format.Statistics{NullCount: int64(c.nulls)},
	}
	if c.Compress {
		out.meta.Codec = format.Snappy
	}
	if err := out.encodeLevels(c.repeated, c.defined); err != nil {
		return err
	}

	values, encoding := c.plain, format.Plain
	if c.Lookup != nil {
		if err := c.encodeDictionary(); err != nil {
			return err
		}
		values, encoding = out.packed, format.RLEDictionary
	}
	out.meta.DataPageOffset = out.meta.TotalCompressedSize
	return c.addPage(&format.PageHeader{
		Type: format.DataPage,
		DataPageHeader: thrift.New(format.DataPageHeader{
			NumValues: int32(entries), Encoding: encoding, Statistics: out.meta.Statistics,
			DefinitionLevelEncoding: format.RLE, RepetitionLevelEncoding: format.RLE,
		}),
	}, out.levels, values, &out.compressed[1])
}

// encodeLevels packs each kind of level that the column has, after its length.
func (out *chunk) encodeLevels(kinds ...[]uint8) (err error) {
	out.levels = out.levels[:0]
	for _, levels := range kinds {
		if len(levels) == 0 {
			continue
		}
		if out.scratch, err = (&rle.Encoding{BitWidth: 1}).EncodeLevels(out.scratch, levels); err != nil {
			return err
		}
		out.levels = binary.LittleEndian.AppendUint32(out.levels, uint32(len(out.scratch)))
		out.levels = append(out.levels, out.scratch...)
	}
	return nil
}

// encodeDictionary adds the dictionary page, and packs the codes.
func (c *Column) encodeDictionary() (err error) {
	out := &c.chunk
	out.meta.Encoding = append(out.meta.Encoding, format.RLEDictionary)
	// In the data page, the codes' width comes between the levels and the codes.
	width := bits.Len(uint(max(1, len(c.keys)) - 1))
	out.levels = append(out.levels, byte(width))
	if out.packed, err = (&rle.Encoding{BitWidth: width}).EncodeInt32(out.packed, c.codes); err != nil {
		return err
	}
	return c.addPage(&format.PageHeader{
		Type:                 format.DictionaryPage,
		DictionaryPageHeader: thrift.New(format.DictionaryPageHeader{NumValues: int32(len(c.keys)), Encoding: format.Plain}),
	}, nil, c.plain, &out.compressed[0])
}

func (c *Column) addPage(header *format.PageHeader, levels, values []byte, compressed *[]byte) error {
	out := &c.chunk
	size := len(levels) + len(values)
	if size > math.MaxInt32/2 {
		return fmt.Errorf("column %s has %d bytes in one row group, too many for a page", c.Name, size)
	}
	if c.Compress {
		out.scratch = append(append(out.scratch[:0], levels...), values...)
		*compressed = s2.EncodeSnappy((*compressed)[:cap(*compressed)], out.scratch) // parquet-go's codec takes a slower mode
		levels, values = nil, *compressed
	}
	header.UncompressedPageSize, header.CompressedPageSize = int32(size), int32(len(levels)+len(values))
	head, err := thrift.Marshal(new(thrift.CompactProtocol), header)
	out.parts = append(out.parts, head, levels, values)
	out.meta.TotalUncompressedSize += int64(len(head) + size)
	out.meta.TotalCompressedSize += int64(len(head)) + int64(header.CompressedPageSize)
	return err
}
