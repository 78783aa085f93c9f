package spelling

import (
	"bytes"
	"math"
	"strings"
	"time"
)

// What is not plain digits is read by the layout of package time that fits.
var (
	wordyDates = []string{
		"2 Jan 2006", "2 January 2006", "2-Jan-2006", "2-Jan-06", "2/Jan/2006", "2006-Jan-2", "2. January 2006",
		"Jan 2, 2006", "January 2, 2006", "Jan 2 2006", "January 2 2006",
		"Mon, 2 Jan 2006", "Mon Jan 2 2006", "Monday, January 2, 2006", "Monday, 2 January 2006",
		// These hold their own clock.
		time.ANSIC, "Mon Jan _2 15:04:05 -0700 2006", "Mon Jan _2 15:04:05 UTC 2006", "Mon Jan _2 15:04:05 GMT 2006", "20060102T150405Z0700", "20060102T150405",
	}
	// Newer programs put a narrow no-break space before AM and PM.
	hours = append([]string{"15:04:05", "15:04"}, product([]string{"3:04:05", "3:04"}, " PM", "PM", "\u202fPM")...)
	// A zone such as EST is not among these, because package time would take it for UTC.
	clocks = product(hours, append(product([]string{"", " ", " UTC", " GMT"}, "", "Z07:00", "Z0700", "Z07"), "UTC", "GMT", " -0700 MST")...)
)

// product returns each start with each end.
func product(starts []string, ends ...string) (all []string) {
	for i := range len(starts) * len(ends) {
		all = append(all, starts[i/len(ends)]+ends[i%len(ends)])
	}
	return all
}

// parseAny tries the layouts from the one that fitted last, as a column's times are mostly spelled alike.
func parseAny(layouts []string, last *int, text string) (micros int64, ok bool) {
	for range layouts {
		if t, err := time.ParseInLocation(layouts[*last], text, time.UTC); err == nil {
			return t.UnixMicro(), true
		}
		*last = (*last + 1) % len(layouts)
	}
	return 0, false
}

// numericDate reads three numbers and then perhaps a clock. The year comes
// first or last, and has four digits unless the order is stated.
func (f *TimeFormat) numericDate(text []byte) (micros int64, form Form, ok bool) {
	a, aDigits, text := leadingNumber(text, false)
	b, bDigits, text := leadingNumber(text, true)
	year, yearDigits, text := leadingNumber(text, true)
	month, dayOfMonth := b, a
	switch {
	case aDigits == 4 && bDigits <= 2 && yearDigits <= 2:
		year, yearDigits, dayOfMonth = a, 4, year
	case aDigits > 2, bDigits > 2, yearDigits != 4 && (yearDigits != 2 || f.order == Certain):
		return 0, Certain, false
	case f.order == MonthFirst:
		month, dayOfMonth = a, b
	case f.order == DayFirst, a == b:
	case b > 12:
		month, dayOfMonth, form = a, b, MonthFirst
	case a > 12:
		form = DayFirst
	default:
		form = EitherOrder
	}
	if yearDigits == 2 {
		year = 1969 + (year+31)%100 // as POSIX has it: 69 is 1969, and 68 is 2068
	}
	if micros, ok = civil(year, month, dayOfMonth); !ok || len(text) == 0 {
		return micros, form, ok
	}
	since, ok := f.clock(text)
	return micros + since, form, ok
}

// leadingNumber takes the digits that text starts with. If marked, one of - . / may come before them.
func leadingNumber(text []byte, marked bool) (value, digits int, rest []byte) {
	if marked && len(text) > 0 && '-' <= text[0] && text[0] <= '/' {
		text = text[1:]
	}
	for ; digits < len(text) && text[digits]-'0' <= 9; digits++ {
		value = 10*value + int(text[digits]-'0')
	}
	return value, digits, text[digits:]
}

// civil returns the start of a day, if there is such a day. It is time.Date at a
// quarter of the cost: it counts years from March, so that a leap day comes last.
func civil(year, month, dayOfMonth int) (int64, bool) {
	y, m := uint(year+400+(month+9)/12-1), uint(month+9)%12
	days := int64(365*y+y/4-y/100+y/400+(153*m+2)/5) + int64(dayOfMonth) - 865_566 // which is 1 January 1970
	return days * day, 1 <= month && month <= 12 && dayOfMonth >= 1 && (dayOfMonth <= 28 || time.Unix(days*day/second, 0).UTC().Day() == dayOfMonth)
}

// wordyDate reads a date with the month's name, and then perhaps a clock.
func (f *TimeFormat) wordyDate(text []byte) (int64, bool) {
	toHour, _, timed := bytes.Cut(text, []byte(":"))
	at, lastWord := bytes.LastIndexByte(toHour, ' '), text[bytes.LastIndexByte(text, ' ')+1:]
	if _, yearLast := Digits(lastWord); !timed || at < 0 || yearLast {
		return parseAny(wordyDates, &f.lastDate, string(text))
	}
	midnight, ok := parseAny(wordyDates, &f.lastDate, strings.TrimSuffix(string(text[:at]), ","))
	if !ok {
		return 0, false
	}
	since, ok := f.clock(text[at:])
	return midnight + since, ok
}

// clock reads all that follows a date, as the time since its midnight in UTC.
func (f *TimeFormat) clock(text []byte) (int64, bool) {
	if micros, ok := plainClock(text); ok {
		return micros, true
	}
	const yearZero = -62_167_219_200 * second      // which a clock alone counts from
	clock, _, _ := strings.Cut(string(text), " (") // JavaScript names the zone after its offset
	micros, ok := parseAny(clocks, &f.lastClock, strings.ToUpper(strings.TrimLeft(clock, ", Tt_")))
	return micros - yearZero, ok
}

// plainClock is the fast path for 15, 15:04, 15:04:05 and 15:04:05.999999 in UTC, after a space or a T.
func plainClock(text []byte) (micros int64, ok bool) {
	if len(text) == len(" 15") || len(text) == len(" 15:04") {
		text = append(append(make([]byte, 0, 16), text...), ":00:00"...)[:9]
	}
	if len(text) < 9 || text[0] != ' ' && text[0] != 'T' || text[3] != ':' || text[6] != ':' {
		return 0, false
	}
	pair := func(at int) int64 { return int64(text[at]-'0')*10 + int64(text[at+1]-'0') }
	hour, minute, seconds, rest := pair(1), pair(4), pair(7), text[9:]
	micros, ok = (hour*3600+minute*60+seconds)*second, hour < 24 && minute < 60 && seconds < 60 && max(text[2]-'0', text[5]-'0', text[8]-'0') <= 9
	if len(rest) > 0 && rest[0] == '.' {
		fraction, digits, after := leadingNumber(rest, true)
		micros, ok, rest = micros+int64(fraction)*int64(math.Pow10(6-digits)), ok && digits <= 6, after
	}
	return micros, ok && (len(rest) == 0 || string(rest) == "Z" || string(rest) == " UTC")
}
