package dataset

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/meander/meander/formats/bundle"
	"github.com/meander/meander/formats/table"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/base/spelling"
	"github.com/meander/meander/internal/science/interaction"
)

// MaxRows is the most rows of a data set. Edges are numbered in 32 bits.
const MaxRows = 2_000_000_000

// bytesPerThread is the least of a file that is worth a thread of its own.
const bytesPerThread = 64 << 10

// logReader reads the parts of one table into a log.
type logReader struct {
	schema  *schema
	dialect interaction.Dialect
	format  spelling.TimeFormat

	users, items *interner
	lanes        []lane // one for each thread
	rows         atomic.Int64

	files []File
	first *columns // those of the first part
	seen  examples
}

// readLog reads parts, and reads them again if their dates turn out to be in
// another format than the one first assumed.
func readLog(ctx context.Context, parts []bundle.File, s *schema, dialect interaction.Dialect, threads int) (*interaction.Log, []File, error) {
	r := newLogReader(s, dialect, threads)
	if err := r.read(ctx, parts); err != nil {
		return nil, nil, err
	}
	format, err := r.seen.settle()
	if err != nil {
		return nil, nil, err
	}
	if format != "" {
		dialect.TimeFormat = format
		log, files, err := readLog(ctx, parts, s, dialect, threads)
		if err == nil {
			files[0].Notices = append(files[0].Notices, fmt.Sprintf("the times were read as with time_format: %q, which all of them fit", format))
		}
		return log, files, err
	}
	log, err := r.log(ctx)
	return log, r.files, err
}

// newLogReader takes a dialect that has passed its check.
func newLogReader(s *schema, dialect interaction.Dialect, threads int) *logReader {
	r := &logReader{schema: s, dialect: dialect, users: newInterner(), items: newInterner(), lanes: make([]lane, max(1, threads))}
	r.format, _ = spelling.NewTimeFormat(dialect.TimeFormat)
	return r
}

func (r *logReader) read(ctx context.Context, parts []bundle.File) error {
	options := table.Options{Delimiter: r.dialect.Separator()}
	options.Encoding, _ = r.dialect.Decoding()
	for _, part := range parts {
		threads := min(len(r.lanes), 1+int(part.Size/bytesPerThread))
		file, err := readFile(part, r.schema, r.dialect, options, func(t *table.Table, taken *columns, report *File) (table.Tally, error) {
			return r.scan(ctx, threads, t, taken, report)
		})
		if errors.Is(err, table.ErrEmpty) && len(parts) > 1 {
			continue // Spark writes such parts
		}
		if err != nil {
			return err
		}
		r.files = append(r.files, file)
	}
	if r.rows.Load() > 0 {
		return nil
	}
	if len(r.files) > 0 && r.files[0].Skipped > 0 {
		return fault.Inputf("%s has no good row: %s", parts[0].Path, r.files[0].Notices[len(r.files[0].Notices)-1])
	}
	return fault.Inputf("%s has no rows", parts[0].Path)
}

func (r *logReader) scan(ctx context.Context, threads int, t *table.Table, taken *columns, report *File) (table.Tally, error) {
	s := &tableScan{logReader: r, table: t, taken: taken}
	if r.first == nil {
		r.first, s.preview = taken, &report.Preview
	} else if report.Notices = nil; !taken.agrees(r.first) {
		return table.Tally{}, fault.Inputf("%s has %v, but %s has %v; the parts of a table must have the same columns",
			t.Path, taken, r.files[0].Path, r.first)
	}
	if err := r.checkRows(t, t.Declared); err != nil {
		return table.Tally{}, err
	}
	tally, err := t.Scan(ctx, threads, taken.present(), s.add)
	for i := range threads {
		r.seen.merge(&r.lanes[i].seen)
	}
	return tally, err
}

// agrees reports whether two parts of a table mean the same by their columns.
func (c *columns) agrees(other *columns) bool {
	if c.names == nil || other.names == nil {
		return c.String() == other.String()
	}
	return c.has(ratingPart) == other.has(ratingPart) && c.has(timePart) == other.has(timePart) && c.isRank() == other.isRank()
}

func (r *logReader) checkRows(t *table.Table, more int64) error {
	if more > MaxRows-r.rows.Load() {
		return fault.Inputf("%s takes the data set past the limit of %d rows; sample its users, or take a shorter period", t.Path, MaxRows)
	}
	return nil
}

// log numbers the ids and returns what was read.
func (r *logReader) log(ctx context.Context) (*interaction.Log, error) {
	users, items := r.users.finish(), r.items.finish()
	log := &interaction.Log{Users: users.ids, Items: items.ids, Rated: r.first.has(ratingPart), Timed: r.first.has(timePart)}
	for i := range r.lanes {
		log.Blocks = append(log.Blocks, r.lanes[i].blocks...)
	}
	notices := &r.files[0].Notices
	*notices = slices.Concat(*notices, r.seen.notice(),
		tidyIDs(&log.Users, r.schema.parts[userPart].name), tidyIDs(&log.Items, r.schema.parts[itemPart].name))
	return log, parallel.Ranges(ctx, len(r.lanes), len(log.Blocks), 1, func(_, at, _ int) error {
		users.renumber(log.Blocks[at].User)
		items.renumber(log.Blocks[at].Item)
		return nil
	})
}
