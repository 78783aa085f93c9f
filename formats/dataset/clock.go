package dataset

import (
	"cmp"
	"slices"

	"github.com/meander/meander/formats/table"
	"github.com/meander/meander/internal/base/spelling"
)

// example is a time, and where it was found.
type example struct {
	table    *table.Table
	position int
	text     string
}

// examples has the first time of each form.
type examples [spelling.Forms]*example

// readTimes reads a column of times, and notes their forms.
func (e *examples) readTimes(c *columns, b *table.Batch, timeFormat string, times []int64) {
	values := b.Columns[timePart]
	if values.Kind == table.Instant {
		for row := range times {
			if times[row] = values.Whole[row]; values.IsNull(row) {
				rejectValue(b, timePart, row, "time", "")
			}
		}
		return
	}
	format, _ := spelling.NewTimeFormat(timeFormat) // which has passed its check
	for row, whole := range b.Wholes(timePart) {
		if format.IsUnix(whole) && e[spelling.Certain] != nil {
			times[row] = whole * 1e6
			continue
		}
		var form spelling.Form
		var err error
		switch {
		case whole >= 0 || values.Kind == table.Whole && !values.IsNull(row):
			times[row], form, err = format.Whole(whole)
		case values.Kind == table.Real:
			times[row], form, err = format.Real(values.Real[row])
		default:
			times[row], form, err = format.Text(b.Text(timePart, row), c.table.DecimalComma)
		}
		if err != nil {
			rejectValue(b, timePart, row, "time", err.Error()+" (time_format says how times are written)")
		} else if e[form] == nil && !b.Rejected[row] {
			e[form] = &example{c.table, b.Position(row), table.Quote(b.Text(timePart, row))}
		}
	}
	if b.Unended && c.at[timePart] == c.table.Stored-1 {
		rejectCutTime(c.table, b, times[b.Len-1])
	}
}

// rejectCutTime rejects a last line that ends in the middle of its time. Such a
// time can still be read, but is shorter than the file's others, and is either
// a number from before 1977 or a date that has lost some of its clock.
func rejectCutTime(t *table.Table, b *table.Batch, micros int64) {
	const tenthOf2040 = 220_000_000 * 1_000_000
	others := t.Sample(t.Stored - 1)
	others = others[:max(0, len(others)-1)] // the last may be this row
	row, text := b.Len-1, b.Text(timePart, b.Len-1)
	if len(others) == 0 || slices.ContainsFunc(others, func(other string) bool { return len(other) <= len(text) || !spelling.IsTime(other) }) {
		return
	}
	isNumber := spelling.IsNumber(string(text))
	dateOnly := len(text) <= len("2006-01-02") && len(others[0]) > len("September 30, 2006")
	noSeconds := (len(text) == len("2006-01-02 15:04") || len(text) == len("2006-01-02 15")) && text[4] == '-'
	shortDay := len(text) == len("2006-01-0") && text[4] == '-' && text[7] == '-' && text[5] == '0'
	if isNumber && micros < tenthOf2040 || !isNumber && (dateOnly || noSeconds || shortDay) {
		b.Reject(row, "the last line is cut off in its time %s", table.Quote(text))
	}
}

// merge keeps the earlier example of each form. Both must be of one table, or
// else e's of earlier ones.
func (e *examples) merge(other *examples) {
	for form, theirs := range other {
		if ours := e[form]; ours == nil || theirs != nil && theirs.table == ours.table && theirs.position < ours.position {
			e[form] = theirs
		}
	}
}

// settle weighs all the times of a data set. It returns the time_format with
// which they must be read again, or nothing if they were read rightly.
func (e *examples) settle() (format string, notices []string, err error) {
	day, month, either, counter := e[spelling.DayFirst], e[spelling.MonthFirst], e[spelling.EitherOrder], e[spelling.Counter]
	switch {
	case day != nil && month != nil:
		err = month.table.At(month.position, "the date %s has the month first, but %s has the day first; "+
			"fix the dates, or set time_format to day-first or month-first", month.text, day.text)
	case either != nil && cmp.Or(day, month) == nil:
		err = either.table.At(either.position, "the date %s could have the day or the month first, and no other date says which; "+
			"set time_format to day-first or month-first", either.text)
	case either != nil && month != nil:
		format = "month-first"
	case e[spelling.CompactDate] != nil && *e == examples{spelling.CompactDate: e[spelling.CompactDate]}:
		format = "%Y%m%d"
	case e[spelling.SerialDay] != nil && *e == examples{spelling.SerialDay: e[spelling.SerialDay]}:
		format = "excel"
	case counter != nil && e[spelling.Certain] == nil:
		notices = []string{"times such as " + counter.text + " are too small for dates; they were read as seconds since 1970, which keeps their order"}
	}
	return format, notices, err
}
