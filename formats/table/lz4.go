package table

import (
	"encoding/binary"
	"reflect"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// lz4Codec unpacks a page into the size that its header states. The library's
// own doubles its buffer for ever if the page is damaged, and lacks Hadoop's framing.
type lz4Codec struct{ compress.Codec }

// mendLZ4 gives a column lz4Codec if it needs one. The library has no option for
// that, so this writes the private field that its Compression method returns.
func mendLZ4(column *parquet.Column) {
	codec := column.Compression()
	if codec != nil && (codec.CompressionCodec() == format.Lz4 || codec.CompressionCodec() == format.Lz4Raw) {
		*(*compress.Codec)(reflect.ValueOf(column).Elem().FieldByName("compression").Addr().UnsafePointer()) = lz4Codec{codec}
	}
}

func (c lz4Codec) Decode(page, packed []byte) ([]byte, error) {
	// Hadoop puts two sizes before each block: unpacked, then packed. Some writers of its codec leave them out.
	done := 0
	for rest := packed; c.CompressionCodec() == format.Lz4 && len(rest) >= 8; {
		end := 8 + int(binary.BigEndian.Uint32(rest[4:]))
		n, err := lz4.UncompressBlock(rest[8:min(end, len(rest))], page[done:])
		if err != nil || end > len(rest) || n != int(binary.BigEndian.Uint32(rest)) {
			break
		}
		if done, rest = done+n, rest[end:]; len(rest) == 0 {
			return page[:done], nil
		}
	}
	n, err := lz4.UncompressBlock(packed, page)
	return page[:n], err
}
