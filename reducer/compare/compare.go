// Package compare finds how one run differs from another, and whether that passes a gate.
package compare

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/meander/meander/internal/science/metric"
	"github.com/meander/meander/internal/science/stats"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
)

// Key names a row of a metrics table. A cell has the same id every night.
type Key struct {
	Cell  string `json:"cell,omitempty"`
	Split string `json:"split,omitempty"`
	Group string `json:"group,omitempty"`
	K     int    `json:"k,omitempty"`
}

// Comparison is what two runs have in common, leaving out validation rows.
type Comparison struct {
	Datasets []Dataset `json:"datasets"`
	// Rows are in the order of the second run.
	Rows []Row `json:"rows"`
	// Cells counts the cells that both have, Removed those that only the first
	// has, and Added those that only the second has.
	Cells   int `json:"cells"`
	Removed int `json:"removed"`
	Added   int `json:"added"`
	// Winners says that each run's best setting stands against the other's, as one of them is a search.
	Winners bool `json:"winners,omitempty"`
	// Incomparable, unless empty, says why a change in the figures means nothing.
	Incomparable string `json:"incomparable,omitempty"`

	lostBest []Failure
}

// Row is the changes of one cell, group and k, for each metric that either run has.
type Row struct {
	Key
	Dataset string `json:"dataset"`
	// Against is the first run's cell, where that is another.
	Against string            `json:"against,omitempty"`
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

// Runs compares two runs, cell with cell or, where one is a search, winner with winner.
func Runs(before, after *Results) *Comparison {
	c := &Comparison{
		Datasets: compareData(before.Run, after.Run), Rows: []Row{},
		Winners: before.Run.Sweep.Search != nil || after.Run.Sweep.Search != nil, lostBest: lostBest(before, after),
	}
	if was, is := before.Run.Preparation, after.Run.Preparation; was != is {
		c.Incomparable = fmt.Sprintf("%s was prepared under version %d and %s under version %d, which split the data differently",
			before.Run.Name, was, after.Run.Name, is)
	}
	pairs := sameCells(after)
	if c.Winners {
		pairs = winners(before, after)
	}
	c.match(before, after, pairs)
	c.Removed, c.Added = len(before.Run.Cells)-c.Cells, len(after.Run.Cells)-c.Cells
	return c
}

// match adds the rows that both runs have. pairs gives, for a cell of after, its counterpart in before.
func (c *Comparison) match(before, after *Results, pairs map[string]string) {
	old, cells := map[Key]map[string]float64{}, map[string]bool{}
	for _, row := range before.rows {
		old[row.Key] = row.values
	}
	for _, row := range after.rows {
		key := row.Key
		key.Cell = pairs[row.Cell]
		values, shared := old[key]
		if !shared || row.Split == shard.Validation {
			continue
		}
		matched := Row{Key: row.Key, Dataset: row.dataset, Changes: changes(values, row.values)}
		if key.Cell != row.Cell {
			matched.Against = key.Cell
		}
		c.Rows, cells[row.Cell] = append(c.Rows, matched), true
	}
	c.Cells = len(cells)
}

// changes has every figure of either side, with NaN on the side that lacks it.
func changes(before, after map[string]float64) map[string]Change {
	all := map[string]Change{}
	for name, value := range before {
		all[name] = Change{Before: value, After: math.NaN()}
	}
	for name, value := range after {
		was, had := before[name]
		if !had {
			was = math.NaN()
		}
		all[name] = Change{Before: was, After: value}
	}
	return all
}

// Keep narrows the comparison to one cell, and its data set.
func (c *Comparison) Keep(cell *sweep.Cell) {
	c.Rows = slices.DeleteFunc(c.Rows, func(row Row) bool { return row.Cell != cell.ID })
	c.Datasets = slices.DeleteFunc(c.Datasets, func(set Dataset) bool { return set.Name != cell.Dataset })
	c.lostBest = slices.DeleteFunc(c.lostBest, func(f Failure) bool { return f.Dataset != cell.Dataset })
	c.Cells = min(1, len(c.Rows))
}

// Summary is one metric over the rows that have it in both runs.
type Summary struct {
	Mean Change
	// Lowest and Highest are the extremes of the rows' changes, in percent.
	Lowest, Highest float64
}

// Summarise reports false if no row has the metric in both runs.
func (c *Comparison) Summarise(name string) (Summary, bool) {
	var before, after stats.Sample
	s := Summary{Lowest: math.Inf(1), Highest: math.Inf(-1)}
	for _, row := range c.Rows {
		if change, ok := row.Changes[name]; ok && !math.IsNaN(change.Difference()) {
			before.Add(change.Before)
			after.Add(change.After)
			s.Lowest, s.Highest = min(s.Lowest, change.Percent()), max(s.Highest, change.Percent())
		}
	}
	s.Mean = Change{before.Mean(), after.Mean()}
	return s, before.Len() > 0
}

// WorstFirst returns the rows by their change in a known metric, from the most harmful.
func (c *Comparison) WorstFirst(name string) []Row {
	sign := metric.Direction(name)
	return slices.SortedStableFunc(slices.Values(c.Rows), func(a, b Row) int {
		return cmp.Compare(sign*a.Changes[name].Difference(), sign*b.Changes[name].Difference())
	})
}
