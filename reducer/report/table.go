package report

import (
	"math"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize"
)

// table is text for people, which each output lays out in its own way.
type table struct {
	Title   string
	Columns []column
	Rows    [][]entry
}

type column struct {
	Name    string
	Numeric bool
}

// entry is a table's cell. Aside is its uncertainty, if it has one.
type entry struct{ Text, Aside string }

// addColumn adds a column with an entry for each item, unless all are empty.
func addColumn[T any](t *table, items []T, name string, numeric bool, of func(T) entry) {
	entries := make([]entry, len(items))
	for n, item := range items {
		entries[n] = of(item)
	}
	if !slices.ContainsFunc(entries, func(e entry) bool { return e.Text != "" }) {
		return
	}
	if t.Rows == nil {
		t.Rows = make([][]entry, len(items))
	}
	t.Columns = append(t.Columns, column{name, numeric})
	for n, e := range entries {
		t.Rows[n] = append(t.Rows[n], e)
	}
}

func addTexts[T any](t *table, items []T, name string, of func(T) string) {
	addColumn(t, items, name, false, func(item T) entry { return entry{Text: of(item)} })
}

func addCounts[T any](t *table, items []T, name string, of func(T) int) {
	addColumn(t, items, name, true, func(item T) entry { return entry{Text: count(of(item))} })
}

func count(n int) string { return humanize.Comma(int64(n)) }

// counted returns "1 cell" or "2,000 cells".
func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return count(n) + " " + noun + "s"
}

// Figure returns a metric's value as people read it, or "" for null.
func Figure(x float64) string { return decimals(x, x) }

// estimate returns a mean with its margin.
func estimate(mean, margin float64) entry {
	if math.IsNaN(margin) {
		return entry{Text: Figure(mean)}
	}
	return entry{Figure(mean), "±" + decimals(margin, mean)}
}

// decimals writes x with as many places as suit a number the size of like.
func decimals(x, like float64) string {
	if math.IsNaN(x) {
		return ""
	}
	places := 4
	if math.Abs(like) > 1 {
		places = 3
	}
	return strconv.FormatFloat(x, 'f', places, 64)
}

func pValue(p float64) string {
	if p < 0.001 {
		return "<0.001"
	}
	return strconv.FormatFloat(p, 'f', 3, 64)
}
