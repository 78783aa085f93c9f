// Package snapshot stores named arrays as an Arrow IPC file that is used where
// it is mapped, with no copy.
//
// The file has one record batch of one row. Each array is a column of type
// large_list<T>, in order of name:
//
//	"ARROW1\0\0"
//	0xFFFFFFFF, length, schema
//	0xFFFFFFFF, length, header of the record batch
//	for each column: int64 0, int64 n, then n little-endian values, padded to 8 bytes
//	end-of-stream mark, footer, its length, "ARROW1"
//
// Before each large array is a column of zeros that aligns it to 64 bytes.
// The schema's metadata holds the format's version, a label, and the checksum
// of package seal.
package snapshot

import (
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/meander/meander/internal/base/array"
)

const (
	version    = "1"
	versionKey = "meander.snapshot"
	labelKey   = "meander.label"
)

// File is a snapshot that has been read.
type File struct {
	Arrays array.Set
	// Label is what the writer gave to tie the file to its place in a run.
	Label    string
	Checksum string
}

// element converts between bytes and a slice of one type, without copying.
type element struct {
	arrow   arrow.FixedWidthDataType
	toBytes func(slice any) ([]byte, bool)
	// toSlice needs bytes that are aligned for the type.
	toSlice func([]byte) any
}

var elements = []element{
	elementOf[uint8](arrow.PrimitiveTypes.Uint8),
	elementOf[uint16](arrow.PrimitiveTypes.Uint16),
	elementOf[uint32](arrow.PrimitiveTypes.Uint32),
	elementOf[uint64](arrow.PrimitiveTypes.Uint64),
	elementOf[int64](arrow.PrimitiveTypes.Int64),
	elementOf[float32](arrow.PrimitiveTypes.Float32),
	elementOf[float64](arrow.PrimitiveTypes.Float64),
}

func elementOf[T array.Element](t arrow.DataType) element {
	size := int(unsafe.Sizeof(T(0)))
	return element{
		arrow: t.(arrow.FixedWidthDataType),
		toBytes: func(slice any) ([]byte, bool) {
			s, ok := slice.([]T)
			return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*size), ok
		},
		toSlice: func(b []byte) any {
			if len(b) == 0 {
				return []T(nil)
			}
			return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/size)
		},
	}
}
