// Package compare finds how the figures of one run differ from another's.
package compare

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"slices"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/stats"
	"github.com/meander/meander/reducer"
	"github.com/meander/meander/shard"
)

// Key names a row of a metrics table. A cell has the same id every night.
type Key struct {
	Cell  string `json:"cell"`
	Split string `json:"split"`
	Group string `json:"group"`
	K     int    `json:"k"`
}

// Comparison is what two runs have in common, leaving out validation rows.
type Comparison struct {
	// Rows are in the order of the second run.
	Rows []Row `json:"rows"`
	// Cells counts the cells that both have, Removed those that only the first
	// has, and Added those that only the second has.
	Cells   int `json:"cells"`
	Removed int `json:"removed"`
	Added   int `json:"added"`
}

// Row is the changes of one cell, group and k, for each metric that either run has.
type Row struct {
	Key
	Changes map[string]Change `json:"metrics"`
}

// Change is one figure in both runs, with NaN for null.
type Change struct{ Before, After float64 }

// Difference returns After less Before.
func (c Change) Difference() float64 { return c.After - c.Before }

// Percent returns the difference as a percentage of Before. It is infinite for
// a change from zero.
func (c Change) Percent() float64 {
	if c.After == c.Before {
		return 0
	}
	return 100 * c.Difference() / math.Abs(c.Before)
}

// MarshalJSON implements json.Marshaler, with null for what is not a number.
func (c Change) MarshalJSON() ([]byte, error) {
	figures := map[string]any{}
	for name, x := range map[string]float64{"before": c.Before, "after": c.After, "change": c.Difference(), "percent": c.Percent()} {
		if figures[name] = x; math.IsNaN(x) || math.IsInf(x, 0) {
			figures[name] = nil
		}
	}
	return json.Marshal(figures)
}

// Runs compares the reports of two complete runs. It needs none of their shards.
func Runs(ctx context.Context, before, after *shard.Run) (*Comparison, error) {
	old, err := readMetrics(ctx, before)
	if err != nil {
		return nil, err
	}
	now, err := readMetrics(ctx, after)
	if err != nil {
		return nil, err
	}
	c := match(old, now)
	if len(c.Rows) == 0 {
		return nil, fault.Inputf("%s and %s have no cell and k in common; a cell's id follows its parameters, "+
			"the seed, its data set's name and protocol, and evaluate's candidates and distance", before.Name, after.Name)
	}
	c.Removed, c.Added = len(before.Cells)-c.Cells, len(after.Cells)-c.Cells
	return c, nil
}

func match(before, after []figures) *Comparison {
	old := map[Key]map[string]float64{}
	for _, row := range before {
		old[row.Key] = row.values
	}
	c, cells := new(Comparison), map[string]bool{}
	for _, row := range after {
		values, shared := old[row.Key]
		if !shared || row.Split == shard.Validation {
			continue
		}
		changes := map[string]Change{}
		for name, value := range values {
			changes[name] = Change{Before: value, After: math.NaN()}
		}
		for name, value := range row.values {
			was, ok := values[name]
			if !ok {
				was = math.NaN()
			}
			changes[name] = Change{Before: was, After: value}
		}
		c.Rows, cells[row.Cell] = append(c.Rows, Row{row.Key, changes}), true
	}
	c.Cells = len(cells)
	return c
}

// Keep narrows the comparison to one cell.
func (c *Comparison) Keep(cell string) error {
	if c.Rows = slices.DeleteFunc(c.Rows, func(row Row) bool { return row.Cell != cell }); len(c.Rows) == 0 {
		return fault.Inputf("cell %s is not in both runs; leave out --cell to compare those that are", cell)
	}
	c.Cells = 1
	return nil
}

// Summary is one metric over the rows that have it in both runs.
type Summary struct {
	Mean Change
	// Lowest and Highest are the extremes of the rows' changes, in percent.
	Lowest, Highest float64
}

// Summarise reports false if no row has the metric in both runs.
func (c *Comparison) Summarise(metric string) (Summary, bool) {
	var before, after stats.Sample
	s := Summary{Lowest: math.Inf(1), Highest: math.Inf(-1)}
	for _, row := range c.Rows {
		if change, ok := row.Changes[metric]; ok && !math.IsNaN(change.Difference()) {
			before.Add(change.Before)
			after.Add(change.After)
			s.Lowest, s.Highest = min(s.Lowest, change.Percent()), max(s.Highest, change.Percent())
		}
	}
	s.Mean = Change{before.Mean(), after.Mean()}
	return s, before.Len() > 0
}

// WorstFirst returns the rows by their change in a known metric, from the most harmful.
func (c *Comparison) WorstFirst(metric string) []Row {
	sign := reducer.Direction(metric)
	return slices.SortedStableFunc(slices.Values(c.Rows), func(a, b Row) int {
		return cmp.Compare(sign*a.Changes[metric].Difference(), sign*b.Changes[metric].Difference())
	})
}
