package table

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/meander/meander/formats/bundle"
	"github.com/meander/meander/internal/base/fault"
)

// MaxLine is the longest line, or row with quoted line breaks, in bytes.
const MaxLine = 16 << 20

const (
	// chunkBytes is how much text a thread takes at a time.
	chunkBytes = 256 << 10
	// A file's layout is worked out from at least this much of its start.
	headBytes, headLines = 32 << 10, 20
	// padding is a chunk's spare capacity, which lets its last bytes be loaded as a block.
	padding = 64
)

var newline = []byte{'\n'}

// A grammar is a way to write rows as text. Its methods are safe for concurrent use.
type grammar interface {
	// whole returns the length of the complete rows with which lines begins.
	whole(lines []byte) int
	// split adds the rows of a chunk, with which b.Data begins.
	split(b *Batch, chunk []byte)
}

// chunker cuts a text into chunks of whole rows. Threads take turns at it, and
// split their chunks while another reads.
type chunker struct {
	sync.Mutex
	grammar
	path    string
	in      io.Reader
	text    []byte // read, but in no chunk yet
	line    int    // the one with which text begins
	size    int    // of the next chunk
	ended   bool   // in has no more
	unended bool   // in lacked a last line end
	returns bool   // lines end in CR alone
	section []byte // the last one so far in the Netflix Prize layout, and otherwise nil
}

func (t *Table) openText(stream *bundle.Stream) error {
	c := &chunker{path: t.Path, in: stream, line: 1, size: headBytes}
	t.lines, t.next = true, c.next
	// UTF-8 that begins with no byte order mark needs no decoder, whose copying would slow the scan.
	if first, _ := stream.Peek(1); t.options.Encoding != nil || len(first) > 0 && first[0] >= utf8.RuneSelf {
		c.in = transform.NewReader(stream, unicode.BOMOverride(cmp.Or(t.options.Encoding, encoding.Nop).NewDecoder()))
	}
	if err := cmp.Or(c.fill(headBytes), checkText(t.Path, c.text[:min(len(c.text), 256)], 4)); err != nil {
		return err
	}
	if c.returns = bytes.Count(c.text, []byte("\r")) > 2*bytes.Count(c.text, newline); c.returns {
		returnsToFeeds(c.text)
	}
	head, err := c.read(func(lines []byte) int {
		if bytes.Count(lines, newline) < headLines {
			return 0
		}
		return len(lines)
	})
	if err != nil || len(bytes.TrimSpace(head)) == 0 && c.ended {
		return err // and there are no columns
	}
	if isJSON(head) {
		return t.sniffJSON(c, head)
	}
	return t.sniffDelimited(c, head)
}

// checkText refuses a file in whose start more than one byte in so many is a control character.
func checkText(path string, start []byte, oneIn int) error {
	controls := len(slices.DeleteFunc(slices.Clone(start), func(c byte) bool { return c >= ' ' || c == 1 || '\t' <= c && c <= '\r' }))
	switch {
	case controls <= max(1, len(start)/oneIn):
		return nil
	case len(start) > 3 && (start[0] == 0) != (start[1] == 0) && (start[2] == 0) == (start[0] == 0) && (start[3] == 0) == (start[1] == 0):
		return fault.Inputf("%s is not UTF-8 text; if it is UTF-16 without a byte order mark, set encoding: utf-16le or utf-16be", path)
	}
	return fault.Inputf("%s is in a format that is not read; %s", path, bundle.Formats)
}

// fill reads until text has size bytes. It ends the last line if the file does not.
func (c *chunker) fill(size int) error {
	from := len(c.text)
	if c.ended || from >= size {
		c.text = slices.Grow(c.text, padding)
		return nil
	}
	c.text = slices.Grow(c.text, size-from+1+padding)
	n, err := io.ReadFull(c.in, c.text[from:size])
	if c.text = c.text[:from+n]; c.returns {
		returnsToFeeds(c.text[from:])
	}
	if c.ended = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF); !c.ended {
		return err
	}
	if last := len(c.text) - 1; last >= 0 && c.text[last] != '\n' {
		c.unended, c.text = c.text[last] != '\r', append(c.text, '\n')
	}
	return nil
}

func returnsToFeeds(text []byte) { copy(text, bytes.ReplaceAll(text, []byte("\r"), newline)) }

// read reads on until usable finds a length of lines that it can use, and returns those. At the
// end of the text or at MaxLine it returns every line, so a quote that stays open is only a character.
func (c *chunker) read(usable func(lines []byte) int) ([]byte, error) {
	for size := c.size; ; size *= 4 {
		if err := c.fill(min(size, MaxLine)); err != nil || c.ended {
			return c.text, err
		}
		lines := c.text[:bytes.LastIndexByte(c.text, '\n')+1]
		switch end := usable(lines); {
		case end > 0:
			return lines[:end], nil
		case size >= MaxLine && len(lines) > 0:
			return lines, nil
		case size >= MaxLine:
			return nil, fault.At(c.path, c.line, "the line is longer than the limit of %d MiB; give each row a line of its own", MaxLine>>20)
		}
	}
}

// skip passes over some bytes of text. It moves the rest into room, and so leaves them untouched.
func (c *chunker) skip(length int, room []byte) {
	c.line += bytes.Count(c.text[:length], newline)
	c.text = append(room[:0], c.text[length:]...)
}

// next gives a batch the next chunk as its Data, in exchange for the memory that it had.
func (c *chunker) next(b *Batch) (piece, error) {
	c.Lock()
	defer c.Unlock()
	chunk, err := c.read(c.whole)
	if err != nil || len(chunk) == 0 {
		return noMore, err
	}
	line, section, unended := c.line, c.section, c.unended
	c.skip(len(chunk), b.Data)
	if b.Data, c.size = chunk, chunkBytes; section != nil {
		c.section = lastSection(chunk, section)
	}
	return func(b *Batch) error {
		b.Data = append(b.Data[:0], chunk...) // which moves nothing, except for the first piece
		b.base, b.section = line, keep(b, section)
		c.split(b, chunk)
		b.Unended = unended
		return b.flush()
	}, nil
}
