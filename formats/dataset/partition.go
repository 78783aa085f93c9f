package dataset

import (
	"cmp"
	"context"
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
)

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
		if err := source.fetch(needed); err != nil {
			return nil, err
		}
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
