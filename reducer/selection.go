package reducer

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"math"
	"slices"
	"strings"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/metric"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/science/segment"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
)

const (
	// SelectionFile is where a [Selection] is kept, below the run's folder.
	SelectionFile    = "report/selected.json"
	selectionVersion = 1
)

// Selection is selected.json: the outcome of every [Leaderboard].
type Selection struct {
	Format  int          `json:"format"`
	Partial bool         `json:"partial"`
	Select  sweep.Select `json:"select"`
	Choices []Choice     `json:"choices"`
	// Failed are the cells that cannot be computed.
	Failed []shard.FailedCell `json:"failed,omitempty"`
}

// Choice is the outcome of one [Leaderboard].
type Choice struct {
	Dataset  string `json:"dataset"`
	Group    string `json:"group"`
	PickedOn string `json:"picked_on"` // a split
	// Best is the id of the first pick's cell, or empty if nothing qualifies.
	Best     string   `json:"best,omitempty"`
	Picks    []Chosen `json:"picks"`
	Unpicked []string `json:"unpicked,omitempty"`
}

// Chosen is a [Pick].
type Chosen struct {
	Cell      string        `json:"cell"`
	Cells     []string      `json:"cells"` // of all its folds and seeds
	Model     param.Setting `json:"model"`
	Segment   param.Setting `json:"segment"`
	Diversify param.Setting `json:"diversify"`
	// Figures is by split, then by metric.
	Figures     map[string]map[string]Estimate `json:"figures"`
	AgainstBest *Test                          `json:"against_best,omitempty"`
}

// Estimate is one metric of [Figures], with nil for null.
type Estimate struct {
	Mean   float64  `json:"mean"`
	Margin *float64 `json:"margin,omitempty"`
	Spread *float64 `json:"spread,omitempty"`
}

// Selection returns the outcome of the leaderboards, in the form in which it is stored.
func (t *Tables) Selection(run *shard.Run) *Selection {
	s := &Selection{Format: selectionVersion, Partial: t.Partial != nil, Select: run.Sweep.Evaluate.Select, Failed: t.Failed}
	for _, board := range t.Leaderboards {
		choice := Choice{
			Dataset: board.Dataset, Group: board.Shown.Group, PickedOn: board.PickedOn.Split,
			Picks: []Chosen{}, Unpicked: board.Unpicked,
		}
		for _, pick := range board.Picks {
			chosen := Chosen{
				Cell: pick.ID, Model: pick.Model, Segment: pick.Segment, Diversify: pick.Diversify, AgainstBest: pick.Test,
				Figures: map[string]map[string]Estimate{},
			}
			for _, cell := range pick.Cells {
				chosen.Cells = append(chosen.Cells, run.Cells[cell].ID)
			}
			for _, slice := range []Slice{board.PickedOn, board.Shown} {
				chosen.Figures[slice.Split] = estimates(pick.Figures[slice])
			}
			choice.Best, choice.Picks = board.Picks[0].ID, append(choice.Picks, chosen)
		}
		s.Choices = append(s.Choices, choice)
	}
	return s
}

func estimates(f Figures) map[string]Estimate {
	unlessNull := func(x float64) *float64 {
		if math.IsNaN(x) {
			return nil
		}
		return &x
	}
	all := map[string]Estimate{}
	for m, def := range metric.All {
		if !math.IsNaN(f.Means[m]) {
			all[def.Name] = Estimate{f.Means[m], unlessNull(f.Margins[m]), unlessNull(f.Spreads[m])}
		}
	}
	return all
}

// ReadSelection returns what a run's report picked. It refuses a partial one.
func ReadSelection(ctx context.Context, run *shard.Run) (*Selection, error) {
	key := run.Key(SelectionFile)
	data, err := run.Store.Get(ctx, key)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.Damagedf("run %s has no report, so no cell is best yet; meander rerun finishes it", run.Name)
	} else if err != nil {
		return nil, err
	}
	var s Selection
	err = json.Unmarshal(data, &s)
	switch {
	case s.Format > selectionVersion:
		return nil, fault.Inputf("%s has format %d, and this meander reads %d; meander report writes it again",
			run.Store.Where(key), s.Format, selectionVersion)
	case err != nil || s.Format != selectionVersion:
		return nil, fault.Damagedf("%s is damaged; meander report writes it again", run.Store.Where(key))
	case s.Partial:
		return nil, fault.Damagedf("run %s has only a partial report, so no cell is best yet; meander rerun finishes it", run.Name)
	}
	return &s, nil
}

// Best returns the id of the best cell for all of a data set's users. dataset
// may be empty where the run has only one.
func (s *Selection) Best(dataset string) (string, error) {
	var names []string
	for _, choice := range s.Choices {
		if !slices.Contains(names, choice.Dataset) {
			names = append(names, choice.Dataset)
		}
	}
	if dataset == "" && len(names) == 1 {
		dataset = names[0]
	}
	if !slices.Contains(names, dataset) && dataset != "" && len(s.Failed) > 0 {
		return "", fault.Inputf("no setting was computed on a data set called %q; meander status says which failed", dataset)
	} else if !slices.Contains(names, dataset) {
		return "", fault.Inputf("each data set has its own best cell: give --dataset one of %s", strings.Join(names, ", "))
	}
	at := slices.IndexFunc(s.Choices, func(c Choice) bool { return c.Dataset == dataset && c.Group == segment.All })
	switch {
	case at < 0:
		return "", fault.Inputf("under scope: group, each group of %s has its own best cell: "+
			"give --cell an id from %s", dataset, SelectionFile)
	case s.Choices[at].Best == "":
		return "", fault.Inputf("no cell of %s has a figure for %s and meets every bound of evaluate.select: "+
			"give --cell an id from the report", dataset, s.Select.Metric)
	}
	return s.Choices[at].Best, nil
}
