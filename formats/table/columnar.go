package table

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"
	"time"

	"github.com/meander/meander/internal/base/fault"
)

const (
	dayMicros = 24 * 60 * 60 * 1_000_000
	// maxValue keeps a batch's text within the reach of a Span.
	maxValue = 1 << 16
)

// foreign runs a library on a file's bytes. Such libraries panic on damaged files.
func (t *Table) foreign(call func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
		if err != nil && !errors.Is(err, fault.ErrInput) {
			err = fault.Inputf("%s cannot be read as %s (%s); if it is damaged or cut short, write or copy it again", t.Path, t.Format, err.Error())
		}
	}()
	return call()
}

// readFooter returns the footer of a file that ends in one, its 32-bit length, and magic.
func readFooter(file *io.SectionReader, magic string) ([]byte, error) {
	tail := make([]byte, 4+len(magic))
	end := file.Size() - int64(len(tail))
	if _, err := file.ReadAt(tail, end); err != nil {
		return nil, err
	}
	size := int64(binary.LittleEndian.Uint32(tail))
	if string(tail[4:]) != magic || size > end {
		return nil, errors.New("it ends in no footer")
	}
	return readExactly(io.NewSectionReader(file, end-size, size), size)
}

// readExactly reads size bytes, and allocates only for those that come.
func readExactly(in io.Reader, size int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(in, size))
	if err == nil && int64(len(data)) != size {
		err = io.ErrUnexpectedEOF
	}
	return slices.Clip(data), err
}

func (t *Table) notScalar(column int) error {
	return fault.Inputf("%s: column %s does not hold one text, number or time a row; name another under columns", t.Path, Quote(t.Names[column]))
}

// emitRows passes on a stored group of rows, the first of which is at a given
// position. fill puts b.Len values of a column into b, from an offset in the group.
func (t *Table) emitRows(b *Batch, emit func() error, position, rows int, fill func(column, offset int) error) error {
	for offset := 0; offset < rows; offset += BatchRows {
		b.clear()
		b.Len, b.base, b.First, b.Data = min(BatchRows, rows-offset), position+offset, position+offset == 1, b.Data[:0]
		for column := range b.stored {
			if err := t.foreign(func() error { return fill(column, offset) }); err != nil {
				return err
			}
		}
		if err := emit(); err != nil {
			return err
		}
	}
	return nil
}

func putText[T string | []byte](b *Batch, c *Column, row int, text T) {
	if len(text) > maxValue {
		b.Reject(row, "%s is longer than the limit of %d bytes", Quote(text), maxValue)
		text = text[:0]
	}
	c.Spans[row] = Span{uint32(len(b.Data)), uint32(len(b.Data) + len(text))}
	b.Data = append(b.Data, text...)
}

func micros(count int64, unit time.Duration) int64 {
	if unit < time.Microsecond {
		return count / int64(time.Microsecond/unit)
	}
	return count * int64(unit/time.Microsecond)
}

// decimal spells unscaled / 10^scale. Arrow allows a negative scale.
func decimal(unscaled *big.Int, scale int32) string {
	const maxScale = 76 // that of the widest decimal type
	scale = min(max(scale, -maxScale), maxScale)
	if scale == 0 {
		return unscaled.String()
	}
	value, _ := new(big.Rat).SetString(fmt.Sprintf("%de%d", unscaled, -scale))
	return value.FloatString(int(max(0, scale)))
}

func uuid(id []byte) string {
	return fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
}
