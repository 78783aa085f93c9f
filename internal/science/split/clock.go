package split

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/interaction"
)

// futureSlack is how far ahead of the clock a time may be and still count as
// past. Local times that are read as UTC run up to 14 hours ahead.
const futureSlack = 24 * time.Hour

// span describes some times, in microseconds.
type span struct {
	earliest, latest int64
	newest           int64 // the latest that is not in the future
	unit             int64 // a second, millisecond or microsecond, which divides them all
}

var noSpan = span{math.MaxInt64, math.MinInt64, math.MinInt64, 1e6}

// ticks returns how many units the latest time is after the earliest.
func (s span) ticks() uint64 { return uint64(s.latest-s.earliest) / uint64(s.unit) }

func (s span) with(times []int64, future int64) span {
	for _, micros := range times {
		s.earliest, s.latest = min(s.earliest, micros), max(s.latest, micros)
		if micros <= future {
			s.newest = max(s.newest, micros)
		}
		if micros%1e6 != 0 {
			s.unit = min(s.unit, 1e3)
			if micros%1e3 != 0 {
				s.unit = 1
			}
		}
	}
	return s
}

// span describes the rows' times. A zero now has no future.
func (r *rows) span(ctx context.Context, now time.Time) (span, error) {
	future := int64(math.MaxInt64)
	if !now.IsZero() {
		future = now.Add(futureSlack).UnixMicro()
	}
	threads := slices.Repeat([]span{noSpan}, r.threads)
	err := r.each(ctx, func(thread int, b *block) { threads[thread] = threads[thread].with(b.Time, future) })
	all := noSpan
	for _, s := range threads {
		all = span{min(all.earliest, s.earliest), max(all.latest, s.latest), max(all.newest, s.newest), min(all.unit, s.unit)}
	}
	return all, err
}

// Moments has the times that a protocol's dates come to. Those that it lacks are zero.
type Moments struct {
	Since      time.Time `json:"since,omitzero"`
	Validation time.Time `json:"validation,omitzero"`
	At         time.Time `json:"at,omitzero"`
}

var relativeTime = regexp.MustCompile(`^-(\d{1,5}(?:\.\d+)?)([hdw])$`)

// Relative reads a time that counts back from the data's newest, such as -7d, in microseconds.
func Relative(text string) (back int64, ok bool) {
	match := relativeTime.FindStringSubmatch(text)
	if match == nil {
		return 0, false
	}
	count, _ := strconv.ParseFloat(match[1], 64)
	hours := map[string]float64{"h": 1, "d": 24, "w": 7 * 24}[match[2]]
	return int64(math.Round(count * hours * 3600e6)), true
}

// moment returns what a relative or RFC 3339 time comes to, or zero for any other text.
func moment(text string, newest int64) time.Time {
	if back, ok := Relative(text); ok {
		return time.UnixMicro(newest - back).UTC()
	}
	t, _ := time.Parse(time.RFC3339Nano, text)
	return t
}

// NeverBefore reports whether moment a is no earlier than b, whatever the data.
func NeverBefore(a, b string) bool {
	_, first := Relative(a)
	_, second := Relative(b)
	return first == second && !moment(a, 0).Before(moment(b, 0))
}

// dates returns the protocol's since, validation and at, of which some may be empty or no time.
func (p Protocol) dates() []string {
	if p.Split.By != ByDate {
		return []string{p.Filter.Since, "", ""}
	}
	return []string{p.Filter.Since, p.Split.Validation, p.Split.At}
}

// moments resolves the protocol's dates, given the span of the rows.
func (p Protocol) moments(r *rows, times span) (Moments, error) {
	dates := p.dates()
	for _, text := range dates {
		if _, relative := Relative(text); relative && times.latest > times.newest {
			return Moments{}, fault.Inputf("%s counts back from the newest row, but %s is in the future; fix or remove that row, or give a date",
				text, r.describe(times.latest))
		}
	}
	m := Moments{moment(dates[0], times.latest), moment(dates[1], times.latest), moment(dates[2], times.latest)}
	if !m.Validation.IsZero() && !m.Validation.Before(m.At) {
		return m, fault.Inputf("split.validation comes to %s, and must be earlier than split.at, which comes to %s",
			m.Validation.Format(time.RFC3339), m.At.Format(time.RFC3339))
	}
	return m, nil
}

// describe names a row that has the given time.
func (r *rows) describe(micros int64) string {
	user, item := absent, absent
	for _, b := range r.blocks {
		for row, t := range b.Time {
			if t == micros && cmp.Or(cmp.Compare(b.User[row], user), cmp.Compare(b.Item[row], item)) < 0 {
				user, item = b.User[row], b.Item[row]
			}
		}
	}
	return fmt.Sprintf("the row of user %q and item %q at %s (Unix time %d)",
		r.users.At(user), r.items.At(item), time.UnixMicro(micros).UTC().Format(time.RFC3339), micros/1e6)
}

// Since returns a time before which filter.since keeps nothing, given some of the
// data's newest rows. It reports false where those rows cannot tell.
func (p Protocol) Since(newest *interaction.Log) (micros int64, ok bool) {
	latest, types := int64(math.MinInt64), p.typesOf(newest)
	for _, rows := range newest.Blocks {
		b := block{Block: rows, types: types}
		for row, t := range b.Time {
			if b.keeps(row) {
				latest = max(latest, t)
			}
		}
	}
	if _, relative := Relative(p.Filter.Since); p.Filter.Since == "" || relative && latest == math.MinInt64 {
		return 0, false
	}
	return moment(p.Filter.Since, latest).UnixMicro(), true
}
