package table

import (
	"cmp"
	"encoding/binary"
	"errors"
	"io"

	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

// The Arrow library trusts the counts in a file's metadata, and allocates for them
// outside its allocator, so a damaged one would end the process. What follows
// checks them first. Like the library, it panics at an offset out of range.

var errArrowMetadata = errors.New("its metadata do not add up")

// The fields of Arrow's File.fbs, Message.fbs and Schema.fbs, by position, and
// the members of their unions.
const (
	footerSchema, footerDictionaries, footerBatches              = 1, 2, 3
	messageKind, messageHeader, messageBodySize, messageMetadata = 1, 2, 3, 4
	schemaFields, schemaMetadata                                 = 1, 2
	fieldKind, fieldEncoding, fieldChildren, fieldMetadata       = 2, 4, 5, 6
	encodingID, dictionaryID, dictionaryBatch                    = 0, 0, 1
	batchBuffers, batchViewCounts                                = 2, 4
	binaryView, stringView                                       = 23, 24
)

// checkArrowFile checks a file's footer, and each message that it points to.
func checkArrowFile(file *io.SectionReader) error {
	data, err := readFooter(file, "ARROW1")
	if err != nil {
		return err
	}
	var messages arrowMessages
	footer := flat{data: data}.follow()
	messages.checkSchema(footer.field(footerSchema).follow())
	const blockSize = 24 // offset, metadata's length, body's length
	for _, block := range append(footer.vector(footerDictionaries, blockSize), footer.vector(footerBatches, blockSize)...) {
		messages.in = io.NewSectionReader(file, block.int(0, 8), block.int(8, 4))
		if _, err := messages.metadata(); err != nil {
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
	message, err := m.metadata()
	if err != nil {
		return nil, err
	}
	body, err := readExactly(m.in, message.field(messageBodySize).int(0, 8))
	if err != nil {
		return nil, err
	}
	return ipc.NewMessage(memory.NewBufferBytes(message.data), memory.NewBufferBytes(body)), nil
}

// metadata reads and checks a message up to its body.
func (m *arrowMessages) metadata() (message flat, err error) {
	var size int32
	if err = binary.Read(m.in, binary.LittleEndian, &size); size == -1 { // a marker, since Arrow 0.15
		if err = binary.Read(m.in, binary.LittleEndian, &size); errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
	}
	if err != nil || size == 0 {
		return message, cmp.Or(err, io.EOF)
	}
	if message.data, err = readExactly(m.in, int64(size)); err != nil {
		return message, err
	}
	message = message.follow()
	message.vector(messageMetadata, 4)
	switch header := message.field(messageHeader).follow(); ipc.MessageType(message.field(messageKind).int(0, 1)) {
	case ipc.MessageSchema:
		m.checkSchema(header)
	case ipc.MessageDictionaryBatch:
		checkBatch(header.field(dictionaryBatch).follow(), m.dictionaryViews[header.field(dictionaryID).int(0, 8)])
	case ipc.MessageRecordBatch:
		checkBatch(header, m.views)
	default:
		err = errArrowMetadata
	}
	return message, err
}

func (m *arrowMessages) checkSchema(schema flat) {
	schema.vector(schemaMetadata, 4)
	m.dictionaryViews, m.fieldsLeft = map[int64]int{}, len(schema.data)/4
	m.views = m.checkFields(schema.vector(schemaFields, 4))
}

// checkFields returns the number of views among fields and their children.
func (m *arrowMessages) checkFields(fields []flat) (views int) {
	if m.fieldsLeft -= len(fields); m.fieldsLeft < 0 {
		panic(errArrowMetadata)
	}
	for _, field := range fields {
		field = field.follow()
		field.vector(fieldMetadata, 4)
		own := m.checkFields(field.vector(fieldChildren, 4))
		if kind := field.field(fieldKind).int(0, 1); kind == binaryView || kind == stringView {
			own++
		}
		if encoding := field.field(fieldEncoding); encoding.data != nil {
			m.dictionaryViews[encoding.follow().field(encodingID).int(0, 8)] = own
		} else {
			views += own
		}
	}
	return views
}

// checkBatch checks that no view claims more buffers than its batch has.
func checkBatch(batch flat, views int) {
	buffers := batch.vector(batchBuffers, 16)
	for _, count := range batch.vector(batchViewCounts, 8)[:views] {
		if count.int(0, 8) > int64(len(buffers)) {
			panic(errArrowMetadata)
		}
	}
}

// flat is a place in a FlatBuffer. The zero value is an absent field.
type flat struct {
	data []byte
	at   int64
}

// int returns the little-endian number of size bytes that lies skip bytes on, or 0 if f is absent.
func (f flat) int(skip, size int64) int64 {
	var word [8]byte
	if f.data != nil {
		copy(word[:], f.data[f.at+skip:][:size])
	}
	return int64(binary.LittleEndian.Uint64(word[:]))
}

// follow returns what the offset at f points to.
func (f flat) follow() flat { return flat{f.data, f.at + f.int(0, 4)} }

// field returns a field of the table at f.
func (f flat) field(position int64) flat {
	layout := flat{f.data, f.at - int64(int32(f.int(0, 4)))}
	if entry := 4 + 2*position; entry < layout.int(0, 2) && layout.int(entry, 2) != 0 {
		return flat{f.data, f.at + layout.int(entry, 2)}
	}
	return flat{}
}

// vector returns the elements, of size bytes each, of a field of the table at f.
// It panics unless they all lie in the buffer.
func (f flat) vector(position, size int64) []flat {
	vector := f.field(position).follow()
	length := vector.int(0, 4)
	if length*size > int64(len(f.data))-vector.at {
		panic(errArrowMetadata)
	}
	elements := make([]flat, length)
	for n := range elements {
		elements[n] = flat{f.data, vector.at + 4 + int64(n)*size}
	}
	return elements
}
