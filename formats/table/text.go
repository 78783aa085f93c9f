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
	newSplitter(b *Batch) splitter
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
	t.lines = true
	c := &chunker{path: t.Path, in: stream, line: 1}
	// UTF-8 that begins with no byte order mark needs no decoder, whose copying would slow the scan.
	if first, _ := stream.Peek(1); t.options.Encoding != nil || len(first) > 0 && first[0] >= utf8.RuneSelf {
		c.in = transform.NewReader(stream, unicode.BOMOverride(cmp.Or(t.options.Encoding, encoding.Nop).NewDecoder()))
	}
	head, err := c.readHead()
	if err != nil {
		return err
	}
	if len(bytes.TrimSpace(head)) == 0 && c.ended {
		return nil // with no columns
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
	c.rest, head = c.rest[start:], slices.Clone(head[start:])
	t.begin = func(peek bool) func(*Batch) source {
		if peek {
			return (&chunker{grammar: c.grammar, rest: slices.Clone(head), ended: true}).source
		}
		return c.source
	}
	return nil
}

// readHead reads the start of the text into rest, and returns its whole lines.
func (c *chunker) readHead() ([]byte, error) {
	for size := headBytes; ; size *= 4 {
		var err error
		if c.rest, err = c.fill(c.rest, min(size, MaxLine)); err != nil {
			return nil, err
		}
		if err := checkText(c.path, c.rest[:min(len(c.rest), 256)], 4); err != nil {
			return nil, err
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

func (c *chunker) tooLong() error {
	return fault.At(c.path, c.line, "the line is longer than the limit of %d MiB; give each row a line of its own", MaxLine>>20)
}

// fill reads until text has size bytes. It ends the last line if the file does not.
func (c *chunker) fill(text []byte, size int) ([]byte, error) {
	from := len(text)
	if c.ended || from >= size {
		return slices.Grow(text, padding), nil
	}
	text = slices.Grow(text, size-from+1+padding)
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

func returnsToFeeds(text []byte) { copy(text, bytes.ReplaceAll(text, []byte("\r"), newline)) }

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
	b.base, b.First, c.started = c.line, !c.started, true
	c.line += bytes.Count(text[:end], newline)
	if c.carry != nil && !c.ended {
		c.rest = append(c.rest, c.carry(text[:end])...)
		c.line -= bytes.Count(c.rest, newline)
	}
	c.rest = append(c.rest, text[end:]...)
	b.Data = text[:end+padding]
	return end, c.ended && c.unended, nil
}

func (c *chunker) source(b *Batch) source {
	split := c.grammar.newSplitter(b)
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
