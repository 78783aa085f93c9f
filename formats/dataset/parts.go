package dataset

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"net/url"
	"path/filepath"
	"slices"
	"sort"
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
	report.Rows, report.Skipped, report.Dropped = tally.Rows, tally.Bad, tally.Dropped
	r.tally = table.Tally{Rows: r.tally.Rows + tally.Rows, Dropped: r.tally.Dropped + tally.Dropped, Bad: r.tally.Bad + tally.Bad,
		FirstBad: cmp.Or(r.tally.FirstBad, tally.FirstBad)}
	report.XXH64, err = stream.XXH64()
	r.files = append(r.files, report)
	return err
}

// addKeys gives a table the partition keys in its path as columns. Among several
// parts, a date in the path counts as a key too.
func addKeys(t *table.Table, file bundle.File, several bool) {
	for folder := range strings.SplitSeq(filepath.Dir(file.Path), string(filepath.Separator)) {
		if key, value, found := strings.Cut(folder, "="); found && !slices.Contains(t.Names, key) {
			plain, err := url.PathUnescape(strings.TrimSuffix(value, "__HIVE_DEFAULT_PARTITION__"))
			if err != nil {
				plain = value
			}
			t.Constant(key, plain)
		}
	}
	if day, dated := dayOf(file); dated && several && !strings.Contains(file.Below, "=") {
		t.Constant("date in the path", day.Format(time.DateOnly))
	}
}

// datedPath matches a day or a month in a path: under a key that says when the rows are from, or with no key.
var datedPath = lazily(`(?i)(?:(?:^|/)(?:(?:event|log|order)_?)?(?:dt|ds|day|date|ymd|month|year)=|^(?:[^=]*[/_.-])?)` +
	`((?:19|20)\d\d)(?:[-/]?(\d\d)|/month=(\d\d?))(?:[-/]?(\d\d)|/day=(\d\d?))?(?:[/.]|$)`)

// dayOf returns the start of the period that a part's path names.
func dayOf(file bundle.File) (time.Time, bool) {
	m := datedPath().FindStringSubmatch(file.Below)
	if m == nil {
		return time.Time{}, false
	}
	day, err := time.Parse("2006-1-2", m[1]+"-"+m[2]+m[3]+"-"+cmp.Or(m[4]+m[5], "1"))
	return day, err == nil
}

// readSince reads interactions, but for the partitions that end before source.Since.
// A partition ends where the next begins, in any time zone. If one of those that
// are read does not, the keys are no bounds, and all are read.
func readSince(ctx context.Context, parts []bundle.File, source Source, threads int) (*logReader, error) {
	starts := map[string]int64{}
	for _, part := range parts {
		if day, dated := dayOf(part); dated && source.Since != nil {
			starts[part.Path] = day.UnixMicro()
		}
	}
	from := func(start int64) (*logReader, error) {
		needed := slices.DeleteFunc(slices.Clone(parts), func(part bundle.File) bool { at, dated := starts[part.Path]; return dated && at < start })
		return readLog(ctx, needed, interactions, source.Dialect, threads)
	}
	days := slices.Compact(slices.Sorted(maps.Values(starts)))
	if len(days) < 3 {
		return from(math.MinInt64)
	}
	newest, err := from(days[len(days)-1])
	if err != nil || !newest.log.Timed { // it may be empty, or too small to settle its reading
		return from(math.MinInt64)
	}
	const westmost = 12 * 3600e6
	since, ok := source.Since(newest.log)
	first := min(sort.Search(len(days), func(i int) bool { return days[i]+westmost > since })-1, len(days)-2)
	if !ok || first <= 0 {
		return from(math.MinInt64)
	}
	r, err := from(days[first])
	for path, start := range starts {
		if next, _ := slices.BinarySearch(days, start+1); err != nil || next < len(days) && r.newest[path] >= days[next]+westmost {
			return from(math.MinInt64)
		}
	}
	r.files[0].notice("the %d partitions before %s end before filter.since, and were not read", first, time.UnixMicro(days[first]).UTC().Format(time.DateOnly))
	return r, nil
}
