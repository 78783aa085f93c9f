package reducer

import (
	"maps"
	"math"
	"slices"

	"github.com/meander/meander/formats/result"
	"github.com/meander/meander/internal/science/model/registry"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/science/stats"
	"github.com/meander/meander/internal/support/sweep"
)

var null = math.NaN()

// Setting is what one can choose to ship: the cells that differ only in their
// fold and seeds. A seed is no choice, because the luckiest is no better on other data.
type Setting struct {
	sweep.Cell       // the first of them
	Cells      []int // in Manifest.Cells
	Figures    map[Slice]Figures
}

// Figures sums up the rows of a setting's cells. Each list has an entry for
// each of metric.All, with NaN for null.
type Figures struct {
	Users int
	// Shortfall is a mean too, rounded up so that no short list goes unmentioned.
	result.Shortfall
	Means []float64
	// Margins is how far the 95% interval over users reaches on each side of a
	// mean. Cells share their users, so it is a typical cell's and does not
	// shrink with their number.
	Margins []float64
	// Spreads is the standard deviation between the cells.
	Spreads []float64
}

// Slices returns the keys of Figures, in the order of a cell's rows.
func (s *Setting) Slices() []Slice { return slices.SortedFunc(maps.Keys(s.Figures), Slice.compare) }

// ModelName returns the name under which a setting competes with other models.
// Lists that are read from different files count as different models.
func (s *Setting) ModelName() string {
	name := s.Model.Name
	if def := registry.Lookup(name); def != nil {
		for _, spec := range def.Params {
			if path := s.Model.Values[spec.Name]; spec.Kind == param.Path && path != "" {
				name += " " + param.Spell(spec.Name, path)
			}
		}
	}
	return name
}

// summarise gathers the rows into settings, in the order of their first cells.
func summarise(cells []sweep.Cell, rows []Row) (settings []Setting) {
	type identity struct{ dataset, model, segment, diversify string }
	places, placeOf := map[identity]int{}, make([]int, len(cells))
	for n, cell := range cells {
		key := identity{
			cell.Dataset, cell.Model.WithoutSeeds().String(), cell.Segment.WithoutSeeds().String(), cell.Diversify.WithoutSeeds().String(),
		}
		place, known := places[key]
		if !known {
			place, places[key] = len(settings), len(settings)
			settings = append(settings, Setting{Cell: cell, Figures: map[Slice]Figures{}})
		}
		placeOf[n], settings[place].Cells = place, append(settings[place].Cells, n)
	}

	type target struct {
		place int
		Slice
	}
	repeats := map[target][]*Row{}
	for n, row := range rows {
		to := target{placeOf[row.Cell], row.Slice}
		repeats[to] = append(repeats[to], &rows[n])
	}
	intervals := stats.Intervals{}
	for to, rows := range repeats {
		settings[to.place].Figures[to.Slice] = average(rows, intervals)
	}
	return settings
}

func average(rows []*Row, intervals stats.Intervals) Figures {
	metrics := len(rows[0].Values)
	f := Figures{Means: make([]float64, metrics), Margins: make([]float64, metrics), Spreads: make([]float64, metrics)}
	for m := range metrics {
		var values, margins stats.Sample
		for _, row := range rows {
			values.Add(row.Values[m])
			if m < len(row.samples) {
				margins.Add(intervals.Margin(row.samples[m]))
			}
		}
		f.Means[m], f.Margins[m], f.Spreads[m] = values.Mean(), margins.Mean(), values.Deviation()
	}
	for _, row := range rows {
		f.Users += row.Users
		f.Add(row.Shortfall)
	}
	f.Users = (f.Users + len(rows)/2) / len(rows)
	f.Short, f.Empty = min(f.Users, (f.Short+len(rows)-1)/len(rows)), min(f.Users, (f.Empty+len(rows)-1)/len(rows))
	return f
}
