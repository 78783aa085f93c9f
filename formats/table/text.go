package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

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
	// padding follows a chunk, so that its last bytes can be loaded as a block.
	padding = 64
)

var newline = []byte{'\n'}

// A grammar is a way to write rows as text. Its methods are safe for concurrent use.
type grammar interface {
	// whole returns the length of the complete rows with which lines begins.
	// If final, there is no more text, and every row counts as complete.
	whole(lines []byte, final bool) int
	// newSplitter returns a splitter for one thread.
	newSplitter(b *Batch, columns []int) splitter
}

// A splitter adds the rows of Data[at:end] to its batch until that is full, and
// returns where it stopped.
type splitter func(at, end int) int

// chunker cuts a text into chunks of whole rows. Threads take turns at it, and
// split their chunks while another reads.
type chunker struct {
	sync.Mutex
	path    string
	in      io.Reader
	grammar grammar
	rest    []byte // read, but in no chunk yet
	line    int    // the one with which rest begins
	started bool
	ended   bool // in has no more
	unended bool // in lacked a last line end
	// returns says that lines end in CR alone.
	returns bool
	// carry, if set, returns a line to put before the next chunk, in which its rows
	// need it.
	carry func(chunk []byte) []byte
}

func (t *Table) openText(stream *bundle.Stream) error {
	c := &chunker{path: t.Path, in: t.decode(stream), line: 1}
	head, err := c.readHead()
	if err != nil {
		return err
	}
	if len(bytes.TrimSpace(head)) == 0 && c.ended {
		return fault.Inputf("%s %w", t.Path, ErrEmpty)
	}
	sniff := t.sniffDelimited
	if isJSON(head) {
		sniff = t.sniffJSON
	}
	start, err := sniff(c, head)
	if err != nil {
		return err
	}
	c.line += bytes.Count(head[:start], newline)
	c.rest = c.rest[start:]
	t.begin = func(columns []int) (func(*Batch) source, error) {
		return func(b *Batch) source { return c.source(b, c.grammar.newSplitter(b, columns)) }, nil
	}
	return nil
}

// decode returns the stream as UTF-8, without a byte order mark.
func (t *Table) decode(stream *bundle.Stream) io.Reader {
	mark, _ := stream.Peek(3)
	switch {
	case string(mark) == "\ufeff":
		_, _ = stream.Discard(len(mark)) // which are buffered
		return stream
	case bytes.HasPrefix(mark, []byte("\xff\xfe")), bytes.HasPrefix(mark, []byte("\xfe\xff")):
		t.Format = "UTF-16 "
		return transform.NewReader(stream, unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder())
	case t.options.Encoding != nil:
		t.Format = fmt.Sprint(t.options.Encoding, " ")
		return transform.NewReader(stream, t.options.Encoding.NewDecoder())
	}
	return stream
}

// readHead reads the start of the text into rest, and returns its whole lines.
func (c *chunker) readHead() ([]byte, error) {
	for size := headBytes; ; size *= 4 {
		var err error
		if c.rest, err = c.fill(c.rest, min(size, MaxLine)); err != nil {
			return nil, err
		}
		if start := c.rest[:min(len(c.rest), 256)]; bytes.Count(start, []byte{0}) > len(start)/4 {
			return nil, c.notText()
		}
		feeds, returns := bytes.Count(c.rest, newline), bytes.Count(c.rest, []byte("\r"))
		if returns > 2*feeds {
			c.returns, feeds = true, returns
			returnsToFeeds(c.rest)
		}
		if feeds >= headLines || c.ended || size >= MaxLine {
			break
		}
	}
	head := c.rest[:bytes.LastIndexByte(c.rest, '\n')+1]
	if len(head) == 0 && len(c.rest) > 0 {
		return nil, c.tooLong()
	}
	return head, nil
}

func (c *chunker) notText() error {
	return fault.Inputf("%s is not UTF-8 text, Parquet or Arrow, plain or packed with gzip or zstd; "+
		"if it is UTF-16 without a byte order mark, set encoding: utf-16le or utf-16be", c.path)
}

func (c *chunker) tooLong() error {
	return fault.At(c.path, c.line, "the line is longer than the limit of %d MiB; give each row a line of its own", MaxLine>>20)
}

// fill reads until text has size bytes. It ends the last line if the file does not.
func (c *chunker) fill(text []byte, size int) ([]byte, error) {
	from := len(text)
	text = slices.Grow(text, max(0, size-from)+1+padding)
	if c.ended || from >= size {
		return text, nil
	}
	n, err := io.ReadFull(c.in, text[from:size])
	text = text[:from+n]
	if c.returns {
		returnsToFeeds(text[from:])
	}
	if c.ended = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF); !c.ended {
		return text, err
	}
	if len(text) > 0 && text[len(text)-1] != '\n' {
		c.unended = text[len(text)-1] != '\r'
		text = append(text, '\n')
	}
	return text, nil
}

func returnsToFeeds(text []byte) {
	for i, c := range text {
		if c == '\r' {
			text[i] = '\n'
		}
	}
}

// next puts the next chunk into b.Data, with padding. It returns the chunk's
// length, which is 0 at the end, and whether its last line lacked an end.
func (c *chunker) next(b *Batch) (end int, unended bool, err error) {
	c.Lock()
	defer c.Unlock()
	text := b.Data[:0]
	text = append(text, c.rest...)
	c.rest = c.rest[:0]
	for size := chunkBytes; ; size *= 4 {
		if text, err = c.fill(text, min(size, MaxLine)); err != nil || len(text) == 0 {
			c.ended = true
			return 0, false, err
		}
		lines := text[:bytes.LastIndexByte(text, '\n')+1]
		if end = c.grammar.whole(lines, c.ended); end == 0 && size >= MaxLine {
			end = c.grammar.whole(lines, true) // so a quote that stays open this long is only a character
		}
		if c.carry != nil && end <= len(c.carry(nil)) && !c.ended {
			end = 0
		}
		if end > 0 {
			break
		}
		if size >= MaxLine {
			c.ended = true
			return 0, false, c.tooLong()
		}
	}
	b.lines, b.base, b.First = true, c.line, !c.started
	c.started = true
	c.line += bytes.Count(text[:end], newline)
	if c.carry != nil && !c.ended {
		c.rest = append(c.rest, c.carry(text[:end])...)
		c.line -= bytes.Count(c.rest, newline)
	}
	c.rest = append(c.rest, text[end:]...)
	b.Data = text[:end+padding]
	return end, c.ended && c.unended, nil
}

func (c *chunker) source(b *Batch, split splitter) source {
	return func(emit func() error) (bool, error) {
		b.clear()
		end, unended, err := c.next(b)
		for at := 0; at < end && err == nil; b.clear() {
			at = split(at, end)
			b.Unended = unended && at == end
			err = emit()
		}
		return end > 0, err
	}
}
