// Package table reads delimited text, JSON lines, Parquet and Arrow as batches
// of columns, on several threads. It tells the format by the contents.
//
// It knows how rows and fields are laid out, and nothing of what they mean.
package table

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/text/encoding"

	"github.com/meander/meander/formats/bundle"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/base/parallel"
)

// ErrEmpty is the cause where a text file has nothing but blank lines.
var ErrEmpty = errors.New("is empty")

// Options says what the caller knows about a file.
type Options struct {
	Delimiter string            // empty to find it
	Encoding  encoding.Encoding // of text without a byte order mark; nil for UTF-8
	// Fields, if set, is a row's number of fields, the last of which takes the
	// rest of the line.
	Fields int
	// Nested lets a JSON array or object stand as a field, in its own spelling.
	Nested bool
	// Recognize says whether a row has all the column names that the caller
	// needs, and whether it has any that the caller knows.
	Recognize func(row []string) (all, some bool)
	// SkipBadRows counts rejected rows, where otherwise the first ends the scan.
	SkipBadRows bool
	// Remedy ends the message about a row that ends the scan.
	Remedy string
}

// Table is an open file whose rows can be scanned once.
type Table struct {
	Path   string
	Format string   // in words, for people
	Names  []string // nil where there is no header
	Width  int      // the number of columns
	// Sample is the first well-formed rows of a text file, each of Width fields.
	Sample [][]string
	// Doubt, if set, tells of first lines that were not taken as rows, though they might be.
	Doubt string
	// DecimalComma says that the delimiter is the one that goes with decimal commas.
	DecimalComma bool
	// Declared is the number of rows, where the file states it.
	Declared int64

	options Options
	unit    string // what Batch.Position counts: lines if empty
	// begin starts a scan of some columns. Each thread gets a source for its batch from it.
	begin func(columns []int) (newSource func(*Batch) source, err error)
}

// A source takes the next piece of a file that no thread has yet, and passes
// its rows to emit, in its batch. It reports whether it got a piece.
type source func(emit func() error) (bool, error)

// Open reads the start of a stream to learn its format and columns.
func Open(stream *bundle.Stream, options Options) (*Table, error) {
	t := &Table{Path: stream.File.Path, options: options}
	open := t.openText
	switch magic, _ := stream.Peek(8); { // an error comes again at the next read
	case bytes.HasPrefix(magic, []byte("PAR1")) && len(magic) > 4 && magic[4] < ' ':
		open = t.openParquet
	case bytes.HasPrefix(magic, []byte("ARROW1\x00\x00")):
		open = t.openArrowFile
	case bytes.HasPrefix(magic, []byte("\xff\xff\xff\xff")):
		open = t.openArrowStream
	}
	if err := open(stream); err != nil {
		return nil, err
	}
	if stream.Compression != "" {
		t.Format = stream.Compression + ", " + t.Format
	}
	return t, nil
}

// Tally counts a scan's rows.
type Tally struct {
	Rows, Skipped int
	FirstSkipped  error // says where the first skipped row is, and what is wrong with it
}

// Scan passes every row to do, in batches that have the given columns in the
// given order. With one thread the batches come in the file's order. do must
// pass over rejected rows, and may reject more.
//
// Unless such rows are skipped, the error is that of the first one in the file,
// whatever the threads.
func (t *Table) Scan(ctx context.Context, threads int, columns []int, do func(thread int, b *Batch) error) (Tally, error) {
	newSource, err := t.begin(columns)
	if err != nil {
		return Tally{}, err
	}
	s := &scan{skip: t.options.SkipBadRows}
	err = parallel.Ranges(ctx, threads, threads, 1, func(thread, _, _ int) (err error) {
		b := &Batch{Columns: make([]Column, len(columns))}
		next := newSource(b)
		emit := func() error {
			if err := do(thread, b); err != nil {
				return err
			}
			return s.count(ctx, b)
		}
		// Pieces are handed out in order, so every row before a bad one is read.
		for more := true; more && err == nil && !s.stopped.Load(); {
			more, err = next(emit)
		}
		if err != nil {
			s.stopped.Store(true)
		}
		if errors.Is(err, errBadRow) {
			return nil
		}
		return err
	})
	if s.cause != nil {
		s.FirstSkipped = t.At(s.position, "%w", s.cause)
		if !s.skip {
			return Tally{}, fmt.Errorf("%w; %s", s.FirstSkipped, t.options.Remedy)
		}
	}
	return s.Tally, err
}

// At formats a fault.ErrInput about the row at a [Batch.Position].
func (t *Table) At(position int, format string, args ...any) error {
	if t.unit == "" {
		return fault.At(t.Path, position, format, args...)
	}
	return fault.Inputf("%s: %s %d: %w", t.Path, t.unit, position, fmt.Errorf(format, args...))
}

// errBadRow ends one thread's part of a scan.
var errBadRow = errors.New("bad row")

// scan is what the threads of a scan share.
type scan struct {
	skip    bool
	stopped atomic.Bool

	sync.Mutex
	Tally
	position int // of the earliest rejected row
	cause    error
}

func (s *scan) count(ctx context.Context, b *Batch) error {
	s.Lock()
	defer s.Unlock()
	s.Rows += b.Len - b.Rejects
	s.Skipped += b.Rejects
	if b.Rejects == 0 {
		return context.Cause(ctx)
	}
	if position := b.Position(b.firstRejected); s.cause == nil || position < s.position {
		s.position, s.cause = position, b.cause
	}
	if !s.skip {
		return errBadRow
	}
	return context.Cause(ctx)
}

// Quote spells a user's text for a message: quoted, harmless to a terminal, and short.
func Quote[Text string | []byte](text Text) string {
	const most = 60
	if len(text) > most {
		return fmt.Sprintf("%q…", strings.ToValidUTF8(string(text[:most]), ""))
	}
	return fmt.Sprintf("%q", text)
}
