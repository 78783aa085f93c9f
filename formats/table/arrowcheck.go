package table

import (
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
	flatbuffers "github.com/google/flatbuffers/go"
)

// The Arrow library trusts the counts in a file's metadata, and allocates for them
// outside its allocator, so a damaged one would end the process. What follows
// checks them first. Like the library, it panics at an offset out of range.

// The slots of the fields of Arrow's File.fbs, Message.fbs and Schema.fbs, and the members of their unions.
const (
	footerSchema, footerDictionaries, footerBatches              = 6, 8, 10
	messageKind, messageHeader, messageBodySize, messageMetadata = 6, 8, 10, 12
	schemaFields, schemaMetadata                                 = 6, 8
	fieldKind, fieldEncoding, fieldChildren, fieldMetadata       = 8, 12, 14, 16
	dictionaryID, dictionaryBatch, batchBuffers, batchViewCounts = 4, 6, 8, 12
	binaryView, stringView                                       = 23, 24
)

var errArrowMetadata = errors.New("its metadata do not add up")

// checkArrowFile checks a file's footer, and each message that it points to.
func checkArrowFile(file *io.SectionReader) error {
	const tailSize, blockSize = 10, 24 // a block is an offset, the metadata's length and the body's
	end := file.Size() - tailSize
	tail, err := readExactly(io.NewSectionReader(file, end, tailSize), tailSize)
	if err != nil || string(tail[4:]) != "ARROW1" {
		return cmp.Or(err, errors.New("it ends in no footer"))
	}
	size := int64(binary.LittleEndian.Uint32(tail))
	data, err := readExactly(io.NewSectionReader(file, end-size, size), size)
	if err != nil {
		return err
	}
	m, footer := new(arrowMessages), root(data)
	m.checkSchema(footer.table(footerSchema))
	for _, block := range append(footer.vector(footerDictionaries, blockSize), footer.vector(footerBatches, blockSize)...) {
		if _, err := m.metadata(io.NewSectionReader(file, footer.GetInt64(block), int64(footer.GetInt32(block+8)))); err != nil {
			return err
		}
	}
	return nil
}

// arrowMessages is an [ipc.MessageReader] that checks each message.
type arrowMessages struct {
	in io.Reader
	// views is the number of string or binary view arrays in a record batch, and
	// dictionaryViews that in each dictionary.
	views           int
	dictionaryViews map[int64]int
	// fieldsLeft bounds the walk of a schema whose fields share their children.
	fieldsLeft int
}

func (*arrowMessages) Retain()  {}
func (*arrowMessages) Release() {}

func (m *arrowMessages) Message() (*ipc.Message, error) {
	message, err := m.metadata(m.in)
	if err != nil {
		return nil, err
	}
	body, err := readExactly(m.in, message.GetInt64Slot(messageBodySize, 0))
	if err != nil {
		return nil, err
	}
	return ipc.NewMessage(memory.NewBufferBytes(message.Bytes), memory.NewBufferBytes(body)), nil
}

// metadata reads and checks a message up to its body.
func (m *arrowMessages) metadata(in io.Reader) (message flat, err error) {
	var size int32
	if err = binary.Read(in, binary.LittleEndian, &size); size == -1 { // a marker, since Arrow 0.15
		if err = binary.Read(in, binary.LittleEndian, &size); errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
	}
	if err != nil || size == 0 {
		return message, cmp.Or(err, io.EOF)
	}
	data, err := readExactly(in, int64(size))
	if err != nil {
		return message, err
	}
	message = root(data)
	message.vector(messageMetadata, 4)
	switch header := message.table(messageHeader); ipc.MessageType(message.GetByteSlot(messageKind, 0)) {
	case ipc.MessageSchema:
		m.checkSchema(header)
	case ipc.MessageDictionaryBatch:
		checkBatch(header.table(dictionaryBatch), m.dictionaryViews[header.GetInt64Slot(dictionaryID, 0)])
	case ipc.MessageRecordBatch:
		checkBatch(header, m.views)
	default:
		err = errArrowMetadata
	}
	return message, err
}

func (m *arrowMessages) checkSchema(schema flat) {
	schema.vector(schemaMetadata, 4)
	m.dictionaryViews, m.fieldsLeft = map[int64]int{}, len(schema.Bytes)/4
	m.views = m.checkFields(schema, schemaFields)
}

// checkFields returns the number of views among a list of fields and their children.
func (m *arrowMessages) checkFields(parent flat, list flatbuffers.VOffsetT) (views int) {
	fields := parent.vector(list, 4)
	if m.fieldsLeft -= len(fields); m.fieldsLeft < 0 {
		panic(errArrowMetadata)
	}
	for _, at := range fields {
		field := parent.follow(at)
		field.vector(fieldMetadata, 4)
		own := m.checkFields(field, fieldChildren)
		if kind := field.GetByteSlot(fieldKind, 0); kind == binaryView || kind == stringView {
			own++
		}
		if field.Offset(fieldEncoding) == 0 {
			views += own
		} else {
			m.dictionaryViews[field.table(fieldEncoding).GetInt64Slot(dictionaryID, 0)] = own
		}
	}
	return views
}

// checkBatch checks that no view claims more buffers than its batch has.
func checkBatch(batch flat, views int) {
	buffers := batch.vector(batchBuffers, 16)
	for _, at := range slices.Clip(batch.vector(batchViewCounts, 8))[:views] {
		if batch.GetInt64(at) > int64(len(buffers)) {
			panic(errArrowMetadata)
		}
	}
}

// readExactly reads size bytes, and allocates only for those that come.
func readExactly(in io.Reader, size int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(in, size))
	if err == nil && int64(len(data)) != size {
		err = io.ErrUnexpectedEOF
	}
	return slices.Clip(data), err
}

// flat is a table in a FlatBuffer.
type flat struct{ *flatbuffers.Table }

func root(data []byte) flat { return flat{&flatbuffers.Table{Bytes: data}}.follow(0) }

func (f flat) follow(at flatbuffers.UOffsetT) flat {
	return flat{&flatbuffers.Table{Bytes: f.Bytes, Pos: f.Indirect(at)}}
}

func (f flat) table(slot flatbuffers.VOffsetT) flat {
	return f.follow(f.Pos + flatbuffers.UOffsetT(f.Offset(slot)))
}

// vector returns where the elements of a field are. It panics at the first that is not in the buffer.
func (f flat) vector(slot flatbuffers.VOffsetT, size int) (elements []flatbuffers.UOffsetT) {
	field := flatbuffers.UOffsetT(f.Offset(slot))
	for i := 0; field != 0 && i < f.VectorLen(field); i++ {
		elements = append(elements, f.Vector(field)+flatbuffers.UOffsetT(i*size))
		f.GetByte(elements[i])
	}
	return elements
}
