package dataset

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/meander/meander/formats/bundle"
	"github.com/meander/meander/formats/table"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/base/spelling"
	"github.com/meander/meander/internal/science/interaction"
	"github.com/meander/meander/internal/science/split"
)

// MaxRows is the most rows of a data set. Edges are numbered in 32 bits.
const MaxRows = 2_000_000_000

// bytesPerThread is the least of a file that is worth a thread of its own.
const bytesPerThread = 64 << 10

// logReader reads the parts of one table into a log.
type logReader struct {
	tableReader
	parts  []bundle.File
	format spelling.TimeFormat

	users, items, events *interner
	threads              []threadRows
	rows                 atomic.Int64
	// manyValued says that the label has turned out to be more than a yes or a no.
	manyValued atomic.Bool
	partRows   [split.Outside + 1]atomic.Int64 // the rows of each part, where a column gives a split
	seen       examples
	newest     map[string]int64 // the latest time in each part

	log *interaction.Log
}

// readLog reads parts. It reads them again if the whole shows that the first rows
// misled about the label, the split, or about how dates are written.
func readLog(ctx context.Context, parts []bundle.File, s *schema, dialect interaction.Dialect, threads int) (*logReader, error) {
	r := &logReader{users: newInterner(), items: newInterner(), parts: parts, threads: make([]threadRows, max(1, threads)), newest: map[string]int64{}}
	r.format, _ = spelling.NewTimeFormat(dialect.TimeFormat) // which has passed its check
	r.tableReader = tableReader{schema: s, dialect: dialect, scan: func(c *columns, report *File) (table.Tally, error) { return r.scanPart(ctx, c, report) }}
	if err := r.read(parts); err != nil {
		return nil, err
	}
	if r.manyValued.Load() {
		return readLog(ctx, parts, s, withColumn(dialect, "label", interaction.NoColumn), threads)
	}
	if r.first.has(splitPart) {
		if given, err := r.checkSplit(); err != nil {
			return nil, err
		} else if !given {
			return readLog(ctx, parts, s, withColumn(dialect, "split", interaction.NoColumn), threads)
		}
	}
	format, err := r.seen.settle()
	if err != nil {
		return nil, r.first.ask(err, "time_format: day-first")
	}
	if format != "" {
		dialect.TimeFormat = format
		if r, err = readLog(ctx, parts, s, dialect, threads); err == nil {
			r.files[0].notice("the times were read as with time_format: %q, which all of them fit", format)
		}
		return r, err
	}
	r.noticeDropped()
	if r.rows.Load() == 0 {
		return nil, fault.Inputf("%s has no rows%s", parts[0].Path, strings.Join(append([]string{""}, r.files[0].Notices...), "; "))
	}
	if err := r.finish(ctx); err != nil {
		return nil, err
	}
	return r, r.checkTimes()
}

// withColumn returns a dialect as if the sweep had also set one of its columns.
func withColumn(d interaction.Dialect, part, column string) interaction.Dialect {
	columns := map[string]string{}
	maps.Copy(columns, d.Columns)
	columns[part], d.Columns = column, columns
	return d
}

func (r *logReader) scanPart(ctx context.Context, c *columns, report *File) (table.Tally, error) {
	s := &tableScan{logReader: r, taken: c}
	for part := range c.at[:ratingPart] {
		s.numbered[part] = c.share(c.at[part], func(id string) bool { return !isWord([]byte(id)) }) >= 0.5
	}
	if c == r.first {
		s.preview = &report.Preview
	}
	if c.has(eventPart) && r.events == nil {
		r.events = newInterner()
	}
	if err := r.checkRows(c.table, c.table.Declared); err != nil {
		return table.Tally{}, err
	}
	threads := min(len(r.threads), 1+int(report.Size/bytesPerThread))
	tally, err := c.table.Scan(ctx, threads, c.at, s.add)
	for i := range threads {
		r.seen.merge(&r.threads[i].seen)
		r.newest[report.Path], r.threads[i].newest = max(r.newest[report.Path], r.threads[i].newest), 0
	}
	// The rows of other parts of a split are sound, though this report does not count them.
	others := int(s.otherRows.Load())
	tally.Rows, tally.Dropped, report.Rows = tally.Rows+others, tally.Dropped-others, -others
	return tally, err
}

func (r *logReader) checkRows(t *table.Table, more int64) error {
	if more > MaxRows-r.rows.Load() {
		return fault.Inputf("%s takes the data set past the limit of %d rows; sample its users, or take a shorter period", t.Path, MaxRows)
	}
	return nil
}

func (r *logReader) noticeDropped() {
	c, why := r.first, []string{}
	if c.has(weightPart) {
		why = append(why, c.spell(c.at[weightPart])+" is 0 or less")
	}
	if c.has(labelPart) {
		says := map[bool]string{false: " says no", true: " is negative, as for a return"}[c.isQuantity(c.at[labelPart])]
		why = append(why, c.spell(c.at[labelPart])+says+" (columns: {label: none} keeps them)")
	}
	if t := r.tally; t.Dropped > 0 && c.isLog() {
		r.files[0].notice("dropped %d rows of %d, in which %s", t.Dropped, t.Rows+t.Dropped+t.Bad, strings.Join(why, ", or "))
	}
}

// finish numbers the ids, and puts the log together.
func (r *logReader) finish(ctx context.Context) error {
	c, report := r.first, &r.files[0]
	users, items, events := r.users.finish(), r.items.finish(), &numbering{}
	report.Notices = slices.Concat(report.Notices, r.seen.notice(), users.tidy(c.parts[userPart].name), items.tidy(c.parts[itemPart].name))
	if r.events != nil {
		events = r.events.finish()
	}
	r.log = &interaction.Log{Users: users.ids, Items: items.ids, Events: events.ids, Dropped: r.tally.Dropped,
		Rated: c.has(ratingPart), Timed: c.has(timePart), Weighted: c.has(weightPart)}
	for i := range r.threads {
		r.log.Blocks = append(r.log.Blocks, r.threads[i].blocks...)
	}
	return parallel.Ranges(ctx, len(r.threads), len(r.log.Blocks), 1, func(_, at, _ int) error {
		users.renumber(r.log.Blocks[at].User)
		items.renumber(r.log.Blocks[at].Item)
		events.renumber(r.log.Blocks[at].Event)
		return nil
	})
}

// checkTimes asks about times that were told by their values alone, if each user
// or each item has only one, as with the date of a signup or a release.
func (r *logReader) checkTimes() error {
	c := r.first
	for part, ids := range []int{userPart: r.log.Users.Len(), itemPart: r.log.Items.Len()} {
		if !c.timeByContents || ids == r.log.Rows() {
			continue
		}
		times, varies := make([]int64, ids), false
		for _, block := range r.log.Blocks {
			for row, id := range [][]uint32{userPart: block.User, itemPart: block.Item}[part] {
				varies, times[id] = varies || times[id] != 0 && times[id] != block.Time[row], block.Time[row]
			}
			if varies {
				break
			}
		}
		times = slices.DeleteFunc(times, func(time int64) bool { return time == 0 }) // of users without rows
		if column := c.at[timePart]; !varies && len(times) > 1 && len(times) < r.log.Rows() && slices.Min(times) != slices.Max(times) {
			c.at[timePart] = absent
			return c.ask(fmt.Errorf("%s: %s holds times, but only one for each %s, so it may not say when each interaction was (time: %s says that it does)",
				c.table.Path, c.spell(column), c.parts[part].name, c.setting(column)), c.suggestion())
		}
	}
	return nil
}
