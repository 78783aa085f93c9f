// Package table reads delimited text, JSON lines, Parquet and Arrow as batches
// of columns, on several threads. It tells the format by the contents.
//
// It knows how rows and fields are laid out, and nothing of what they mean.
package table

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/text/encoding"

	"github.com/meander/meander/formats/bundle"
	"github.com/meander/meander/internal/base/fault"
)

// ErrEmpty is the cause where a text file has nothing but blank lines.
var ErrEmpty = errors.New("is empty")

// sampleRows is how many rows are looked at to learn a file's layout.
const sampleRows = 200

// Options says what the caller knows about a file.
type Options struct {
	Delimiter string            // empty to find it
	Encoding  encoding.Encoding // of text without a byte order mark; nil for UTF-8
	Header    *bool             // whether the first row holds names; nil to find out
	Adjacency bool              // each line is a user and all of their items
	// Fields, if set, is a row's number of fields, the last of which takes the
	// rest of the line.
	Fields int
	Single bool // allows text with only one column
	// Nested lets a list stand as a field: as JSON, or with | between its values.
	Nested bool
	// Recognize says whether a row has all the column names that the caller
	// needs, and whether it has any that the caller knows.
	Recognize func(row []string) (all, some bool)
	// SkipBadRows counts rejected rows, where otherwise the first ends the scan.
	SkipBadRows bool
}

// Table is an open file whose rows can be scanned once.
type Table struct {
	Path   string
	Format string // in words, for people
	// Names has a name for each column, which is empty where the file gives none.
	// The file's own Stored columns come first, then those of [Table.Constant] and [Table.Join].
	Names  []string
	Stored int
	Named  bool // the file names its columns
	// Assumed tells of first lines that were not taken as rows, though they might be.
	// Doubt tells of a first row that only [Options.Header] can settle.
	Assumed, Doubt string
	// Ragged says that most of the first rows have the wrong number of fields.
	Ragged    bool
	Adjacency bool
	// DecimalComma says that the delimiter is the one that goes with decimal commas.
	DecimalComma bool
	Declared     int64 // the number of rows, where the file states it

	options Options
	lines   bool // Batch.Position counts lines, not rows
	derived []derivation
	samples map[int][]string
	// next reads the piece that a batch's thread is to take, and is safe for concurrent use.
	// first has been read by Open, and can be taken any number of times.
	next  func(*Batch) (piece, error)
	first piece
}

// A piece is as much of a file as a thread takes at a time. It passes its rows through a batch.
type piece func(*Batch) error

// noMore is the piece after the last.
func noMore(*Batch) error { return errStop }

// Open reads the start of a stream to learn its format and columns.
func Open(stream *bundle.Stream, options Options) (_ *Table, err error) {
	t := &Table{Path: stream.File.Path, Named: true, options: options, samples: map[int][]string{}}
	open := t.openText
	switch magic, _ := stream.Peek(8); { // an error comes again at the next read
	case bytes.HasPrefix(magic, []byte("PAR1")) && len(magic) > 4 && magic[4] < ' ':
		t.Format, open = "Parquet", t.openParquet
	case bytes.HasPrefix(magic, []byte("ARROW1\x00\x00")):
		t.Format, open = "Arrow", t.openArrowFile
	case bytes.HasPrefix(magic, []byte("\xff\xff\xff\xff")):
		t.Format, open = "Arrow", t.openArrowStream
	}
	if err := open(stream); err != nil {
		return nil, err
	}
	switch t.Stored = len(t.Names); {
	case t.Stored == 0:
		return nil, fault.Inputf("%s %w", t.Path, ErrEmpty)
	case t.Stored > MaxFields:
		return nil, fault.Inputf("%s has more than the limit of %d columns; give each row a line of its own", t.Path, MaxFields)
	}
	if stream.Compression != "" {
		t.Format = stream.Compression + ", " + t.Format
	}
	t.first, err = t.next(new(Batch))
	return t, err
}

// Constant adds a column that has one value in every row, as a partition key does.
func (t *Table) Constant(name, value string) {
	t.Names, t.derived = append(t.Names, name), append(t.derived, derivation{constant: value})
}

// Join adds and returns a column of times, from columns of a date and a time of
// day, or of a year, a month, a day and perhaps an hour, a minute and a second.
func (t *Table) Join(name string, columns []int) int {
	t.Names, t.derived = append(t.Names, name), append(t.derived, derivation{joined: columns})
	return len(t.Names) - 1
}

// Sample returns a column's first values as text. Those that cannot be read are empty.
func (t *Table) Sample(column int) []string {
	if _, known := t.samples[column]; !known {
		_ = t.first(t.newBatch([]int{column}, func(b *Batch) error { // a scan meets any error again
			t.samples[column] = make([]string, min(b.Len, sampleRows))
			for row := range t.samples[column] {
				if !b.Rejected[row] {
					t.samples[column][row] = string(b.Text(0, row))
				}
			}
			return errStop
		}))
	}
	return t.samples[column]
}

// At formats a fault.ErrInput about the row at a [Batch.Position].
func (t *Table) At(position int, format string, args ...any) error {
	if t.lines {
		return fault.At(t.Path, position, format, args...)
	}
	return fault.Inputf("%s: row %d: %w", t.Path, position, fmt.Errorf(format, args...))
}

// Quote spells a user's text for a message: quoted, harmless to a terminal, and short.
func Quote[Text string | []byte](text Text) string {
	const most = 60
	if len(text) > most {
		return fmt.Sprintf("%q…", strings.ToValidUTF8(string(text[:most]), ""))
	}
	return fmt.Sprintf("%q", text)
}
