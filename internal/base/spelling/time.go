package spelling

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// Form is what the spelling of a time shows about its column.
type Form uint8

// The forms. A column's reader collects them and then settles the column's format.
const (
	Certain     Form = iota // a date or Unix time with one reading
	Counter                 // a number too small for a Unix time after 1973, read as seconds
	CompactDate             // a Counter that could also be YYYYMMDD
	SerialDay               // a Counter that could also be a spreadsheet's day, from 1970 to 2099
	EitherOrder             // a date such as 01/02/2024, read with the day first
	DayFirst                // a date such as 13/02/2024
	MonthFirst              // a date such as 02/13/2024
	Forms                   // how many forms there are
)

// TimeFormat reads times as microseconds since 1970. One without a zone is UTC.
// The zero TimeFormat goes by each time's spelling and size. Each thread needs its own copy.
type TimeFormat struct {
	unit                float64 // the microseconds in a number's unit, if stated
	epoch               int64   // the time of the number 0
	order               Form    // DayFirst or MonthFirst, if stated
	layout              string  // for time.Parse, if stated
	lastDate, lastClock int     // the layouts that fitted last
}

const (
	second = 1_000_000
	day    = 24 * 60 * 60 * second
	// A Unix time is taken in the unit that puts it between these, 1973 and 2200.
	// They are less than a thousandfold apart, so at most one unit does.
	earliest, latest = 100_000_000, 7_258_118_400
	// Spreadsheets number the first days of 1970 and 2100 so.
	serial1970, serial2100 = 25_569, 73_051
)

var (
	errTime = errors.New("is not a time in a known format")
	errUnit = errors.New("is after the year 2200 or before 1973 in every unit of Unix time")

	namedFormats = map[string]TimeFormat{
		"": {}, "iso": {}, "day-first": {order: DayFirst}, "month-first": {order: MonthFirst},
		"seconds": {unit: second}, "milliseconds": {unit: 1000}, "microseconds": {unit: 1}, "nanoseconds": {unit: 0.001},
		"excel": {unit: day, epoch: -serial1970 * day},
	}
	// strftime turns a pattern into a layout. Numbers need no leading zero, except where they touch one another.
	strftime = strings.NewReplacer(
		"%Y%m%d", "20060102", "%d%m%Y", "02012006", "%m%d%Y", "01022006", "%H%M%S", "150405",
		"%F", "2006-1-2", "%T", "15:4:5", "%Y", "2006", "%y", "06", "%m", "1", "%d", "2", "%e", "2", "%j", "002",
		"%b", "Jan", "%B", "January", "%a", "Mon", "%A", "Monday",
		"%H", "15", "%I", "3", "%M", "4", "%S", "5", "%f", "999999999", "%p", "PM", "%z", "Z0700", "%:z", "Z07:00", "%Z", "MST")
)

// NewTimeFormat reads the time_format of a sweep.
func NewTimeFormat(format string) (TimeFormat, error) {
	if known, ok := namedFormats[strings.ToLower(format)]; ok {
		return known, nil
	}
	if layout := strftime.Replace(format); !strings.Contains(layout, "%") && strings.Contains(layout, "06") {
		return TimeFormat{layout: layout}, nil
	}
	return TimeFormat{}, fmt.Errorf("%q is not seconds, milliseconds, microseconds, nanoseconds, excel, iso, day-first, month-first, "+
		"or a pattern with a year, such as '%%d/%%m/%%Y %%H:%%M'", format)
}

// Text reads a time from text. decimalComma is as for [Number].
func (f *TimeFormat) Text(text []byte, decimalComma bool) (int64, Form, error) {
	const longest = 100
	if len(text) > longest {
		return 0, Certain, errTime
	}
	if f.layout != "" {
		return f.byLayout(string(bytes.TrimSpace(text)))
	}
	if micros, form, ok := f.numericDate(text); ok {
		return micros, form, nil
	}
	if trimmed := bytes.TrimSpace(text); len(trimmed) < len(text) {
		return f.Text(trimmed, decimalComma)
	}
	if number, err := Number(text, decimalComma); err == nil {
		if math.Abs(number) > 1<<53 { // nanoseconds, which a float64 rounds
			if whole, err := strconv.ParseInt(string(text), 10, 64); err == nil {
				return f.Whole(whole)
			}
		}
		return f.Real(number)
	}
	if micros, ok := f.wordyDate(text); ok {
		return micros, Certain, nil
	}
	return 0, Certain, errTime
}

func (f *TimeFormat) byLayout(text string) (int64, Form, error) {
	t, err := time.ParseInLocation(f.layout, text, time.UTC)
	if err != nil {
		return 0, Certain, errors.New("does not fit time_format")
	}
	// Package time takes an unknown zone such as EST for UTC.
	if zone, offset := t.Zone(); offset == 0 && zone != "UTC" && zone != "GMT" && zone != "" {
		return 0, Certain, errors.New("names a zone without its offset")
	}
	return t.UnixMicro(), Certain, nil
}

// Moment returns the time that text spells, or 0 if it is none or only a counter. It tells columns apart; it does not settle them.
func Moment(text string) int64 {
	if !strings.ContainsAny(text, "0123456789") {
		return 0
	}
	micros, form, err := new(TimeFormat).Text([]byte(text), true)
	if form == CompactDate {
		micros, _ = compactDate(micros)
	}
	if err != nil || form == Counter || form == SerialDay {
		return 0
	}
	return micros
}

// IsTime reports whether text is a date, or a number that is large enough for one.
func IsTime(text string) bool { return Moment(text) != 0 }

// IsUnix is a quick test for the commonest case, in which [TimeFormat.Whole] takes n for seconds and is certain of it.
func (f *TimeFormat) IsUnix(n int64) bool {
	return earliest <= n && n < latest && f.unit == 0 && f.layout == ""
}

// Whole reads a time from a whole number.
func (f *TimeFormat) Whole(n int64) (int64, Form, error) {
	size := max(n, -n)
	switch {
	case f.layout != "":
		return f.byLayout(strconv.FormatInt(n, 10))
	case f.unit >= 1:
		return f.Real(float64(n))
	case f.unit > 0, earliest*1e9 <= size && size < latest*1e9:
		return n / 1000, Certain, nil
	case earliest*1e6 <= size && size < latest*1e6:
		return n, Certain, nil
	case earliest*1e3 <= size && size < latest*1e3:
		return n * 1000, Certain, nil
	case earliest <= size && size < latest:
		return n * second, Certain, nil
	case serial1970 <= n && n < serial2100:
		return n * second, SerialDay, nil
	case 0 <= size && size < earliest:
		if _, ok := compactDate(n * 1e6); ok {
			return n * second, CompactDate, nil
		}
		return n * second, Counter, nil
	}
	if micros, ok := compactDate(n); ok {
		return micros, Certain, nil
	}
	return 0, Certain, errUnit
}

// Real reads a time from a number that may have a fraction.
func (f *TimeFormat) Real(x float64) (int64, Form, error) {
	whole, fraction := math.Modf(x)
	switch {
	case !(math.Abs(x*max(1, f.unit)) < 9e18): // also for NaN
		return 0, Certain, errUnit
	case f.unit > 0:
		return f.epoch + int64(math.Round(x*f.unit)), Certain, nil
	case fraction != 0 && f.layout != "":
		return 0, Certain, errTime
	}
	micros, form, err := f.Whole(int64(whole))
	if whole == 0 {
		return int64(math.Round(fraction * second)), form, err
	}
	return micros + int64(math.Round(fraction*float64(micros)/whole)), form, err
}

// compactDate reads YYYYMMDDhhmmss.
func compactDate(n int64) (int64, bool) {
	part := func(unit int64) int { return int(n / unit % 100) }
	year, hour, minute, seconds := int(n/1e10), part(1e4), part(100), part(1)
	midnight, ok := civil(year, part(1e8), part(1e6))
	return midnight + int64(hour*3600+minute*60+seconds)*second, ok && 1900 <= year && year < 2200 && hour < 24 && minute < 60 && seconds < 60
}
