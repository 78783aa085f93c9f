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
// The zero TimeFormat goes by each time's spelling and size.
type TimeFormat struct {
	unit   float64 // the microseconds in a number's unit, if stated
	epoch  int64   // the time of the number 0
	order  Form    // DayFirst or MonthFirst, if stated
	layout string  // for time.Parse, if stated
}

const (
	longestTime = 100 // bytes

	second = 1_000_000
	day    = 24 * 60 * 60 * second
	// A Unix time is taken in the unit that puts it between these, 1973 and 2200.
	// They are less than a thousandfold apart, so at most one unit does.
	earliest, latest = 100_000_000, 7_258_118_400
	// Spreadsheets number the first days of those years so.
	serial1970, serial2100 = 25_569, 73_051
)

var (
	errTime = errors.New("is not a time in a known format")
	errUnit = errors.New("is after the year 2200 or before 1973 in every unit of Unix time")
	errZone = errors.New("names a zone without its offset")
)

var namedFormats = map[string]TimeFormat{
	"": {}, "iso": {}, "day-first": {order: DayFirst}, "month-first": {order: MonthFirst},
	"seconds": {unit: second}, "milliseconds": {unit: 1000}, "microseconds": {unit: 1}, "nanoseconds": {unit: 0.001},
	"excel": {unit: day, epoch: -serial1970 * day},
}

// NewTimeFormat reads the time_format of a sweep.
func NewTimeFormat(format string) (TimeFormat, error) {
	if known, ok := namedFormats[strings.ToLower(format)]; ok {
		return known, nil
	}
	layout := strftime(format)
	if strings.Contains(layout, "%") || !strings.Contains(layout, "06") {
		return TimeFormat{}, fmt.Errorf("%q is not seconds, milliseconds, microseconds, nanoseconds, excel, iso, day-first, month-first, "+
			"or a pattern with a year, such as '%%d/%%m/%%Y %%H:%%M'", format)
	}
	return TimeFormat{layout: layout}, nil
}

// strftime turns a strftime pattern into a layout. Numbers need no leading zero,
// except where they touch one another.
func strftime(pattern string) string {
	return strings.NewReplacer(
		"%Y%m%d", "20060102", "%d%m%Y", "02012006", "%m%d%Y", "01022006", "%H%M%S", "150405",
		"%F", "2006-1-2", "%T", "15:4:5", "%Y", "2006", "%y", "06", "%m", "1", "%d", "2", "%e", "2", "%j", "002",
		"%b", "Jan", "%B", "January", "%a", "Mon", "%A", "Monday",
		"%H", "15", "%I", "3", "%M", "4", "%S", "5", "%f", "999999999", "%p", "PM",
		"%z", "Z0700", "%:z", "Z07:00", "%Z", "MST",
	).Replace(pattern)
}

// Text reads a time from text. decimalComma is as for [Number].
func (f *TimeFormat) Text(text []byte, decimalComma bool) (int64, Form, error) {
	if len(text) > longestTime {
		return 0, Certain, errTime
	}
	if f.layout != "" {
		micros, err := parseLayout(f.layout, string(bytes.TrimSpace(text)))
		return micros, Certain, err
	}
	if micros, ok := plainDate(text); ok {
		return micros, Certain, nil
	}
	if whole, ok := Digits(text); ok {
		return f.Whole(int64(whole))
	}
	text = bytes.TrimSpace(text)
	if micros, form, ok := numericDate(text, f.order); ok {
		return micros, form, nil
	}
	if len(text) > 16 && text[4] != '-' { // nanoseconds, which a float64 would round
		if whole, err := strconv.ParseInt(string(text), 10, 64); err == nil {
			return f.Whole(whole)
		}
	}
	if number, err := Number(text, decimalComma); err == nil {
		return f.Real(number)
	}
	micros, err := wordyDate(string(text))
	return micros, Certain, err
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

// IsUnix is a quick test for the commonest case, in which [TimeFormat.Whole]
// takes n for seconds and is certain of it.
func (f *TimeFormat) IsUnix(n int64) bool {
	return earliest <= n && n < latest && f.unit == 0 && f.layout == ""
}

// Whole reads a time from a whole number.
func (f *TimeFormat) Whole(n int64) (int64, Form, error) {
	size := max(n, -n)
	switch {
	case f.layout != "":
		return f.Text(strconv.AppendInt(nil, n, 10), false)
	case f.unit >= 1:
		return f.Real(float64(n))
	case f.unit > 0:
		return n / 1000, Certain, nil
	case earliest <= size && size < latest:
		return n * second, Certain, nil
	case 0 <= size && size < earliest:
		if _, ok := compactDate(n * 1e6); ok {
			return n * second, CompactDate, nil
		}
		if serial1970 <= n && n < serial2100 {
			return n * second, SerialDay, nil
		}
		return n * second, Counter, nil
	case earliest*1e3 <= size && size < latest*1e3:
		return n * 1000, Certain, nil
	case earliest*1e6 <= size && size < latest*1e6:
		return n, Certain, nil
	case earliest*1e9 <= size && size < latest*1e9:
		return n / 1000, Certain, nil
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

func parseLayout(layout, text string) (int64, error) {
	t, err := time.ParseInLocation(layout, text, time.UTC)
	if err != nil {
		return 0, errors.New("does not fit time_format")
	}
	// Package time takes an unknown zone such as EST for UTC.
	if zone, offset := t.Zone(); offset == 0 && zone != "UTC" && zone != "GMT" && zone != "" {
		return 0, errZone
	}
	return t.UnixMicro(), nil
}
