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
	"github.com/meander/meander/internal/science/interaction"
	"github.com/meander/meander/internal/science/split"
)

const (
	// MaxRows is the most rows of a data set. Edges are numbered in 32 bits.
	MaxRows = 2_000_000_000
	// bytesPerThread is the least of a file that is worth a thread of its own.
	bytesPerThread = 64 << 10
)

// logReader reads the parts of one table into a log.
type logReader struct {
	tableReader
	parts                []bundle.File
	users, items, events *interner
	threads              []threadRows
	log                  *interaction.Log
	// numbered says, for the user and the item of the current part, that their ids have digits, so that a word stands out.
	numbered [eventPart + 1]bool

	// What only the whole table shows.
	rows       atomic.Int64
	seen       examples
	newest     map[string]int64 // the latest time in each part
	manyValued atomic.Bool      // the label is more than a yes or a no
	splitParts atomic.Uint32    // a bit for each part of a split that a column names
}

// readLog reads parts. It reads them again if the whole shows that the first rows
// misled about the label, the split, or about how dates are written.
func readLog(ctx context.Context, parts []bundle.File, s *schema, dialect interaction.Dialect, threads int) (*logReader, error) {
	r := &logReader{parts: parts, threads: make([]threadRows, max(1, threads)), newest: map[string]int64{}}
	r.users, r.items, r.events = newInterner(), newInterner(), newInterner()
	r.tableReader = tableReader{schema: s, dialect: dialect, scan: r.scanPart}
	if err := r.read(ctx, parts); err != nil {
		return nil, err
	}
	c, pooled := r.first, withColumn(dialect, "split", interaction.NoColumn)
	format, notices, err := r.seen.settle()
	switch held := r.hasPart(split.Test) || r.hasPart(split.Validation); {
	case r.manyValued.Load() && dialect.Columns["label"] == "":
		return readLog(ctx, parts, s, withColumn(dialect, "label", interaction.NoColumn), threads)
	case c.has(splitPart) && c.given["split"] == "" && (!r.hasPart(split.Train) || !held): // such as train and bus, or dev and test
		return readLog(ctx, parts, s, pooled, threads)
	case c.has(splitPart) && (!r.hasPart(split.Train) || !r.hasPart(split.Test) || r.hasPart(split.Outside)):
		c.given = pooled.Columns
		return nil, c.askAbout(c.retract(splitPart, "looks like a given split, but that needs train and test rows, and no others but validation rows (split: none pools them all)"))
	case err != nil:
		return nil, c.ask(err, "time_format: day-first")
	case format != "":
		dialect.TimeFormat = format
		if r, err = readLog(ctx, parts, s, dialect, threads); err == nil {
			r.files[0].notice("the times were read as with time_format: %q, which all of them fit", format)
		}
		return r, err
	}
	r.files[0].Notices = slices.Concat(r.files[0].Notices, r.leftOut(), notices)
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

func (r *logReader) hasPart(part split.Part) bool { return r.splitParts.Load()>>part&1 != 0 }

func (r *logReader) scanPart(ctx context.Context, c *columns) (table.Tally, error) {
	if err := r.checkRows(c, c.table.Declared); err != nil {
		return table.Tally{}, err
	}
	for part, column := range c.at[:ratingPart] {
		r.numbered[part] = c.share(column, func(id string) bool { return !isWord([]byte(id)) }) >= 0.5
	}
	threads := r.threads[:min(len(r.threads), 1+int(c.Size/bytesPerThread))]
	tally, err := c.table.Scan(ctx, len(threads), c.at, func(thread int, b *table.Batch) error {
		r.add(c, b, &threads[thread])
		return r.checkRows(c, 0)
	})
	for i := range threads {
		l := &threads[i]
		r.seen.merge(&l.seen)
		r.newest[c.Path], c.Dropped = max(r.newest[c.Path], l.newest), c.Dropped-l.others
		l.newest, l.others = 0, 0
	}
	return tally, err
}

func (r *logReader) checkRows(c *columns, more int64) error {
	if more > MaxRows-r.rows.Load() {
		return fault.Inputf("%s takes the data set past the limit of %d rows; sample its users, or take a shorter period", c.table.Path, MaxRows)
	}
	return nil
}

// leftOut returns notices of the sound rows that the log lacks.
func (r *logReader) leftOut() (notices []string) {
	c, why := r.first, []string{}
	if c.has(weightPart) {
		why = append(why, c.spell(c.at[weightPart])+" is 0 or less")
	}
	if c.has(labelPart) {
		says := map[bool]string{false: " says no", true: " is negative, as for a return"}[c.isQuantity(c.at[labelPart])]
		why = append(why, c.spell(c.at[labelPart])+says+" (columns: {label: none} keeps them)")
	}
	if r.dropped > 0 && c.isLog() {
		notices = append(notices, fmt.Sprintf("dropped %d rows of %d, in which %s", r.dropped, r.total, strings.Join(why, ", or ")))
	}
	if c.has(splitPart) {
		notices = append(notices, c.spell(c.at[splitPart])+" names train and test rows, which were taken as a given split (columns: {split: none} pools them)")
	}
	return notices
}

// finish numbers the ids, and puts the log together.
func (r *logReader) finish(ctx context.Context) error {
	c := r.first
	r.users.finish()
	r.items.finish()
	r.events.finish()
	r.files[0].Notices = slices.Concat(r.files[0].Notices, r.users.tidy(c.parts[userPart].name), r.items.tidy(c.parts[itemPart].name))
	r.log = &interaction.Log{Users: r.users.ids, Items: r.items.ids, Events: r.events.ids, Dropped: r.dropped,
		Rated: c.has(ratingPart), Timed: c.has(timePart), Weighted: c.has(weightPart)}
	for i := range r.threads {
		r.log.Blocks = append(r.log.Blocks, r.threads[i].blocks...)
	}
	return parallel.Ranges(ctx, len(r.threads), len(r.log.Blocks), 1, func(_, at, _ int) error {
		r.users.renumber(r.log.Blocks[at].User)
		r.items.renumber(r.log.Blocks[at].Item)
		r.events.renumber(r.log.Blocks[at].Event)
		return nil
	})
}

// checkTimes asks about times that were told by their values alone, if each user
// or each item has only one, as with the date of a signup or a release.
func (r *logReader) checkTimes() error {
	for part, ids := range []int{userPart: r.log.Users.Len(), itemPart: r.log.Items.Len()} {
		if c := r.first; c.timeByContents && r.hasOneTimeEach(part, ids) {
			return c.askAbout(c.retract(timePart, fmt.Sprintf("holds times, but only one for each %s, so it may not say when each interaction was (time: %s says that it does)",
				c.parts[part].name, c.setting(c.at[timePart]))))
		}
	}
	return nil
}

// hasOneTimeEach reports whether ids come again and times differ, but never among the rows of one id.
func (r *logReader) hasOneTimeEach(part, ids int) bool {
	times := make([]int64, ids)
	for _, block := range r.log.Blocks {
		for row, id := range [][]uint32{userPart: block.User, itemPart: block.Item}[part] {
			if times[id] != 0 && times[id] != block.Time[row] {
				return false
			}
			times[id] = block.Time[row]
		}
	}
	times = slices.DeleteFunc(times, func(time int64) bool { return time == 0 }) // of users without rows
	return len(times) < r.log.Rows() && len(slices.Compact(times)) > 1
}
