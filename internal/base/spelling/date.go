package spelling

import (
	"errors"
	"slices"
	"strings"
	"time"
)

// cursor takes text apart from the left.
type cursor []byte

// number takes up to most digits, and returns their value and count.
func (c *cursor) number(most int) (value, digits int) {
	text := *c
	for digits < most && digits < len(text) && text[digits]-'0' <= 9 {
		value = value*10 + int(text[digits]-'0')
		digits++
	}
	*c = text[digits:]
	return value, digits
}

// take takes one byte, if it is among those given.
func (c *cursor) take(among string) bool {
	if len(*c) == 0 || !slices.Contains([]byte(among), (*c)[0]) {
		return false
	}
	*c = (*c)[1:]
	return true
}

// word takes a word in any letter case, with the space before it. Newer
// programs put a narrow no-break space before AM and PM.
func (c *cursor) word(word string) bool {
	rest := strings.TrimLeft(string(*c), " \u202f")
	if len(rest) < len(word) || !strings.EqualFold(rest[:len(word)], word) {
		return false
	}
	*c = (*c)[len(*c)-len(rest)+len(word):]
	return true
}

// plainDate is the fast twin of [numericDate] for its commonest spellings:
// 2006-01-02, 2006-01-02 15:04:05 and 2006-01-02T15:04:05Z.
func plainDate(text []byte) (micros int64, ok bool) {
	if len(text) == 20 && text[19] == 'Z' {
		text = text[:19]
	}
	if len(text) != 10 && len(text) != 19 || text[4] != '-' || text[7] != '-' {
		return 0, false
	}
	digits := true
	pair := func(at int) int {
		high, low := text[at]-'0', text[at+1]-'0'
		digits = digits && high <= 9 && low <= 9
		return int(high)*10 + int(low)
	}
	micros, ok = civil(pair(0)*100+pair(2), pair(5), pair(8))
	if len(text) == 19 {
		hour, minute, seconds := pair(11), pair(14), pair(17)
		ok = ok && (text[10] == ' ' || text[10] == 'T') && text[13] == ':' && text[16] == ':' && hour < 24 && minute < 60 && seconds < 60
		micros += int64(hour*3600+minute*60+seconds) * second
	}
	return micros, ok && digits
}

// numericDate reads three numbers and then perhaps a time of day. The year comes
// first or last, and has four digits unless order is stated.
func numericDate(text []byte, order Form) (micros int64, form Form, ok bool) {
	c := cursor(text)
	a, aDigits := c.number(4)
	if aDigits == 0 || !c.take("-/.") {
		return 0, Certain, false
	}
	b, _ := c.number(2)
	if !c.take("-/.") {
		return 0, Certain, false
	}
	last, lastDigits := c.number(4)
	year, month, dayOfMonth := last, b, a
	switch {
	case aDigits == 4 && lastDigits <= 2:
		year, dayOfMonth = a, last
	case aDigits > 2, lastDigits != 4 && (lastDigits != 2 || order == Certain):
		return 0, Certain, false
	case order == MonthFirst:
		month, dayOfMonth = a, b
	case order == DayFirst, a == b:
	case b > 12:
		month, dayOfMonth, form = a, b, MonthFirst
	case a > 12:
		form = DayFirst
	default:
		form = EitherOrder
	}
	if aDigits != 4 && lastDigits == 2 {
		year = 1969 + (year+31)%100 // as POSIX has it: 69 is 1969, and 68 is 2068
	}
	midnight, okDate := civil(year, month, dayOfMonth)
	since, okClock := c.clock()
	return midnight + since, form, okDate && okClock
}

// civil returns the start of a day, if there is such a day.
func civil(year, month, dayOfMonth int) (int64, bool) {
	t := time.Date(year, time.Month(month), dayOfMonth, 0, 0, 0, 0, time.UTC)
	return t.UnixMicro(), 1 <= month && month <= 12 && dayOfMonth >= 1 && (dayOfMonth <= 28 || t.Day() == dayOfMonth)
}

// clock reads all that follows a date, as the time since its midnight in UTC.
func (c *cursor) clock() (int64, bool) {
	if len(*c) == 0 {
		return 0, true
	}
	c.take(",")
	if !c.take(" Tt_") {
		return 0, false
	}
	hour, hourDigits := c.number(2)
	if len(*c) == 0 && hourDigits == 2 { // an hour alone
		return int64(hour) * 3600 * second, hour < 24
	}
	colon := c.take(":")
	minute, minuteDigits := c.number(2)
	seconds, secondDigits, fraction := 0, 2, 0
	if c.take(":") {
		seconds, secondDigits = c.number(2)
		fraction = c.fraction()
	}
	if len(*c) > 1 {
		if afternoon := c.word("pm"); afternoon || c.word("am") {
			if hour < 1 || hour > 12 {
				return 0, false
			}
			if hour %= 12; afternoon {
				hour += 12
			}
		}
	}
	offset, okZone := c.zone()
	ok := hourDigits > 0 && colon && minuteDigits == 2 && secondDigits == 2 && hour < 24 && minute < 60 && seconds <= 60
	return int64(hour*3600+minute*60+seconds-offset)*second + int64(fraction), ok && okZone
}

// fraction takes a fraction of a second, as microseconds.
func (c *cursor) fraction() int {
	if !c.take(".,") {
		return 0
	}
	micros, digits := c.number(6)
	c.number(6)
	return micros * int(powersOfTen[6-digits])
}

// zone reads the rest as a zone, and returns its seconds east of UTC.
func (c *cursor) zone() (int, bool) {
	c.take(" ")
	if len(*c) == 0 || c.take("Zz") {
		return 0, len(*c) == 0
	}
	if (c.word("utc") || c.word("gmt")) && len(*c) == 0 {
		return 0, true
	}
	c.take(" ")
	sign := 1
	if c.take("-") {
		sign = -1
	} else if !c.take("+") {
		return 0, false
	}
	hours, hourDigits := c.number(2)
	c.take(":")
	minutes, minuteDigits := c.number(2)
	if c.take(" ") { // Go's own spelling names the zone as well
		*c = nil
	}
	return sign * (hours*3600 + minutes*60), len(*c) == 0 && hourDigits > 0 && hours < 24 && minuteDigits != 1 && minutes < 60
}

// Dates with the month's name: those that a clock may follow, and those with one inside.
var (
	wordyDays = []string{
		"2 Jan 2006", "2 January 2006", "2-Jan-2006", "2-Jan-06", "2/Jan/2006", "2006-Jan-2", "2. January 2006",
		"Jan 2, 2006", "January 2, 2006", "Jan 2 2006", "January 2 2006",
		"Mon, 2 Jan 2006", "Mon Jan 2 2006", "Monday, January 2, 2006", "Monday, 2 January 2006",
	}
	wordyTimes = []string{time.ANSIC, time.RubyDate, time.UnixDate, "20060102T150405Z0700", "20060102T150405"}
)

func wordyDate(text string) (int64, error) {
	date := text
	if toHour, _, found := strings.Cut(text, ":"); found {
		date = strings.TrimSuffix(text[:max(0, strings.LastIndexByte(toHour, ' '))], ",")
	}
	rest := cursor(text[len(date):])
	if since, ok := rest.clock(); ok {
		for _, layout := range wordyDays {
			if midnight, err := time.Parse(layout, date); err == nil {
				return midnight.UnixMicro() + since, nil
			}
		}
	}
	for _, layout := range wordyTimes {
		if micros, err := parseLayout(layout, text); err == nil || errors.Is(err, errZone) {
			return micros, err
		}
	}
	return 0, errTime
}
