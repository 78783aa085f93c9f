package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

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
	scan    func(context.Context, *columns) (table.Tally, error) // reads a part's rows

	first               *columns // those of the first part that has rows
	files               []File
	total, dropped, bad int // rows
	firstBad            error
}

func (r *tableReader) read(ctx context.Context, parts []bundle.File) error {
	d := r.dialect
	r.options.Delimiter, r.options.SkipBadRows = cmp.Or(d.Separator(), r.options.Delimiter), d.SkipBadRows
	r.options.Header, r.options.Adjacency = d.Header, d.Adjacency
	r.options.Encoding, _ = d.Decoding() // which has passed its check
	r.options.Recognize = func(row []string) (bool, bool) { return r.schema.recognize(row, d.Columns) }
	for _, part := range parts {
		// Spark writes empty parts.
		if err := r.readPart(ctx, part, len(parts) > 1); err != nil && !errors.Is(err, table.ErrEmpty) {
			return err
		}
	}
	if r.first == nil {
		return fault.Inputf("%s %w", parts[0].Path, table.ErrEmpty)
	}
	if r.bad > 0 {
		r.files[0].notice("skipped %d bad rows of %d; the first is %v", r.bad, r.total, r.firstBad)
	}
	return nil
}

func (r *tableReader) readPart(ctx context.Context, file bundle.File, several bool) (err error) {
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
	c := &columns{schema: r.schema, table: t, given: r.dialect.Columns, at: slices.Repeat([]int{undecided}, len(r.schema.parts))}
	if r.total == 0 {
		r.first, err = c, c.choose()
	} else {
		err = c.follow(r.first)
	}
	if err != nil {
		return err
	}
	c.Path, c.Size, c.Role, c.Reading = file.Path, file.Size, c.role, t.Format+"; "+c.String()
	for _, column := range c.at {
		if column >= t.Stored && len(t.Sample(column)) > 0 {
			c.Keys = append(c.Keys, t.Names[column]+"="+t.Sample(column)[0])
		}
	}
	tally, err := r.scan(ctx, c)
	if tally.FirstBad != nil && !r.dialect.SkipBadRows {
		return c.badRow(tally.FirstBad, r.dialect)
	} else if err != nil {
		return err
	}
	c.Rows, c.Skipped, c.Dropped = tally.Rows, tally.Bad, c.Dropped+tally.Dropped
	r.total, r.dropped, r.bad = r.total+tally.Rows+tally.Dropped+tally.Bad, r.dropped+c.Dropped, r.bad+tally.Bad
	r.firstBad = cmp.Or(r.firstBad, tally.FirstBad)
	c.XXH64, err = stream.XXH64()
	r.files = append(r.files, c.File)
	return err
}

// preview reports the first rows of a table, with the ratings and times that lie [ahead] in block.
func (r *tableReader) preview(c *columns, b *table.Batch, block *interaction.Block) {
	const most = 3
	for row := 0; b.First && c == r.first && row < b.Len && len(c.Preview) < most; row++ {
		var words []string
		for part, p := range c.parts {
			switch {
			case !c.has(part) || b.Rejected[row]:
			case part == ratingPart && block.Rating != nil:
				words = append(words, fmt.Sprint(p.name, " ", ahead(block.Rating, b)[row]))
			case part == timePart:
				words = append(words, "time "+time.UnixMicro(ahead(block.Time, b)[row]).UTC().Format(time.RFC3339Nano))
			default:
				words = append(words, p.name+" "+table.Quote(b.Text(part, row)))
			}
		}
		if words != nil {
			c.Preview = append(c.Preview, strings.Join(words, ", "))
		}
	}
}
