package dataset

import (
	"cmp"
	"errors"

	"github.com/meander/meander/formats/bundle"
	"github.com/meander/meander/formats/table"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/interaction"
)

// tableReader reads the parts of one table.
type tableReader struct {
	schema  *schema
	dialect interaction.Dialect
	options table.Options
	// scan reads a part's rows.
	scan func(c *columns, report *File) (table.Tally, error)

	first *columns // those of the first part
	files []File
	tally table.Tally
}

func (r *tableReader) read(parts []bundle.File) error {
	d := r.dialect
	r.options.Delimiter, r.options.SkipBadRows = cmp.Or(d.Separator(), r.options.Delimiter), d.SkipBadRows
	r.options.Header, r.options.Adjacency = d.Header, d.Adjacency
	if d.Encoding != "" {
		r.options.Encoding, _ = d.Decoding()
	}
	r.options.Recognize = func(row []string) (bool, bool) { return r.schema.recognize(row, d.Columns) }
	for _, part := range parts {
		// Spark writes empty parts.
		if err := r.readPart(part, len(parts) > 1); err != nil && (len(parts) == 1 || !errors.Is(err, table.ErrEmpty)) {
			return err
		}
	}
	if r.first == nil {
		return fault.Inputf("%s %w", parts[0].Path, table.ErrEmpty)
	}
	if t := r.tally; t.Bad > 0 {
		r.files[0].notice("skipped %d bad rows of %d; the first is %v", t.Bad, t.Rows+t.Dropped+t.Bad, t.FirstBad)
	}
	return nil
}

func (r *tableReader) readPart(file bundle.File, several bool) (err error) {
	stream, err := file.Open()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stream.Close()) }()
	t, err := table.Open(stream, r.options)
	if err != nil {
		return err
	}
	addKeys(t, file, several)
	if r.tally.Rows+r.tally.Dropped+r.tally.Bad == 0 {
		r.first = nil // a part without rows settles nothing
	}
	c, err := r.schema.choose(t, r.dialect.Columns, r.first)
	if err != nil {
		return err
	}
	report := File{Path: file.Path, Size: file.Size, Role: r.schema.role, Keys: c.keys(), Reading: t.Format + "; " + c.String(), Notices: c.notices}
	if r.first == nil {
		r.first = c
	}
	tally, err := r.scan(c, &report)
	if tally.FirstBad != nil && !r.dialect.SkipBadRows {
		return c.badRow(tally.FirstBad, r.dialect)
	} else if err != nil {
		return err
	}
	report.Rows, report.Skipped, report.Dropped = report.Rows+tally.Rows, tally.Bad, tally.Dropped
	r.tally = table.Tally{Rows: r.tally.Rows + tally.Rows, Dropped: r.tally.Dropped + tally.Dropped, Bad: r.tally.Bad + tally.Bad,
		FirstBad: cmp.Or(r.tally.FirstBad, tally.FirstBad)}
	report.XXH64, err = stream.XXH64()
	r.files = append(r.files, report)
	return err
}
