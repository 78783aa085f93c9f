package report

import (
	"encoding/json"
	"math"
	"strconv"

	"github.com/meander/meander/internal/science/metric"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/reducer"
)

// pageData is the JSON that the page's scripts read; page/data.js has its types.
// Lists of figures follow Metrics, which has only those that were measured.
type pageData struct {
	Metrics  []metric.Metric
	Select   sweep.Select
	Bounds   map[string]string
	Cutoffs  []int
	Settings []pageSetting
	Boards   []pageBoard
}

type pageSetting struct {
	Dataset, Model, Label string
	Segmentation          string `json:",omitempty"`
	Cells                 []string
	Params                map[string]string
	Figures               map[string]pageFigures // by "split group k"
}

// pageFigures has each figure as the text to show, so that it is rounded only
// once. Means are for plotting, sorting and filtering.
type pageFigures struct {
	Users, Short, Empty int
	Means               numbers
	Texts, Margins      []string
	Spreads             []string `json:",omitempty"`
}

type pageBoard struct {
	Name, Dataset           string
	PickedOn, Shown         reducer.Slice
	Settings, Ranked, Picks []int // in pageData.Settings
	// Missed has the metrics whose bounds a setting misses, where it misses any.
	Missed map[int][]string
	Trials []pageTrial `json:",omitempty"`
}

// numbers gets nine digits in JSON, and null for NaN.
type numbers []float64

// MarshalJSON implements json.Marshaler.
func (all numbers) MarshalJSON() ([]byte, error) {
	out := append(make([]byte, 0, 2+12*len(all)), '[')
	for n, x := range all {
		if n > 0 {
			out = append(out, ',')
		}
		if math.IsNaN(x) {
			out = append(out, "null"...)
		} else {
			out = strconv.AppendFloat(out, x, 'g', 9, 64)
		}
	}
	return append(out, ']'), nil
}

// pageData returns JSON that is safe inside a script element.
func (v *view) pageData() ([]byte, error) {
	evaluate := v.run.Sweep.Evaluate
	data := pageData{Metrics: []metric.Metric{}, Boards: []pageBoard{}, Select: evaluate.Select, Bounds: v.bounds(), Cutoffs: evaluate.K}
	var measured []int
	for m, def := range metric.All {
		if v.measured(def.Name) {
			data.Metrics, measured = append(data.Metrics, def), append(measured, m)
		}
	}
	places := map[*reducer.Setting]int{}
	for n := range v.Settings {
		places[&v.Settings[n]] = n
		data.Settings = append(data.Settings, v.pageSetting(&v.Settings[n], measured))
	}
	for _, board := range v.Leaderboards {
		data.Boards = append(data.Boards, v.pageBoard(board, places))
	}
	return json.Marshal(data)
}

func (v *view) pageBoard(board reducer.Leaderboard, places map[*reducer.Setting]int) pageBoard {
	b := pageBoard{
		Name: v.boardName(board), Dataset: board.Dataset, PickedOn: board.PickedOn, Shown: board.Shown,
		Ranked: []int{}, Picks: []int{}, Missed: map[int][]string{}, Trials: v.pageTrials(board),
	}
	for _, setting := range board.Settings {
		b.Settings = append(b.Settings, places[setting])
		if figures, ok := setting.Figures[board.PickedOn]; ok {
			if missed := reducer.Outside(v.run.Sweep.Evaluate.Select, figures); missed != nil {
				b.Missed[places[setting]] = missed
			}
		}
	}
	for _, setting := range board.Ranked {
		b.Ranked = append(b.Ranked, places[setting])
	}
	for _, pick := range board.Picks {
		b.Picks = append(b.Picks, places[pick.Setting])
	}
	return b
}

func (v *view) pageSetting(setting *reducer.Setting, measured []int) pageSetting {
	s := pageSetting{
		Dataset: setting.Dataset, Model: setting.Model.Name, Label: v.labels.setting(&setting.Cell),
		Params: map[string]string{}, Figures: map[string]pageFigures{},
	}
	if setting.Segmentation != "" {
		s.Segmentation = v.labels.segmentation(&setting.Cell)
	}
	for _, cell := range setting.Cells {
		s.Cells = append(s.Cells, v.run.Cells[cell].ID)
	}
	for _, own := range withoutSeeds(&setting.Cell) {
		s.Params[own.column] = own.text
	}
	for slice, figures := range setting.Figures {
		own := pageFigures{Users: figures.Users, Short: figures.Short, Empty: figures.Empty}
		for _, m := range measured {
			mean := figures.Means[m]
			own.Means, own.Texts = append(own.Means, mean), append(own.Texts, Figure(mean))
			own.Margins = append(own.Margins, decimals(figures.Margins[m], mean))
			if len(setting.Cells) > 1 {
				own.Spreads = append(own.Spreads, Figure(figures.Spreads[m]))
			}
		}
		s.Figures[slice.Split+" "+slice.Group+" "+strconv.Itoa(slice.K)] = own
	}
	return s
}
