package snapshot

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/meander/meander/formats/seal"
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/fault"
)

// Read checks a snapshot and returns its arrays, which point into data. data
// must be aligned to 8 bytes, as a mapping or an allocation is. A file that is
// not whole gives a fault.ErrDamaged.
func Read(data []byte) (file *File, err error) {
	checksum, err := seal.Verify(data)
	if err != nil {
		return nil, err
	}
	// Only a foreign file with a right checksum gets here and is malformed.
	// Arrow panics on one, as do the bounds checks below.
	defer func() {
		if cause := recover(); cause != nil {
			file, err = nil, fault.Damagedf("it is not a snapshot: %v", cause)
		}
	}()

	reader, err := ipc.NewFileReader(bytes.NewReader(data))
	if err != nil {
		return nil, fault.Damagedf("it is not an Arrow file: %w", err)
	}
	schema := reader.Schema()
	if found, _ := schema.Metadata().GetValue(versionKey); found != version {
		return nil, fault.Inputf("its snapshot format is %q, and this meander reads %q: use the version that wrote it", found, version)
	}
	file = &File{Arrays: array.Set{}, Checksum: checksum}
	file.Label, _ = schema.Metadata().GetValue(labelKey)

	rest := skipMessage(skipMessage(slices.Clip(data)[8:]))
	for _, field := range schema.Fields() {
		e := elementIn(field.Type)
		size := binary.LittleEndian.Uint64(rest[8:]) * uint64(e.arrow.Bytes())
		if !isGap(field) {
			file.Arrays[field.Name] = e.toSlice(rest[offsetsSize:][:size])
		}
		rest = rest[offsetsSize+padded(size):]
	}
	return file, nil
}

// elementIn returns the element of a column's type, and panics if it has none.
func elementIn(column arrow.DataType) element {
	values := column.(*arrow.LargeListType).Elem()
	return elements[slices.IndexFunc(elements, func(e element) bool { return e.arrow.ID() == values.ID() })]
}

// skipMessage returns what follows the header of an Arrow message.
func skipMessage(data []byte) []byte {
	return data[8+padded(uint64(binary.LittleEndian.Uint32(data[4:]))):]
}

func padded(size uint64) uint64 { return (size + 7) &^ 7 }
