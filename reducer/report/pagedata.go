package report

import (
	"encoding/json"
	"math"
	"strconv"

	"github.com/meander/meander/internal/science/metric"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/reducer"
)

// pageData is the JSON that the page's scripts read. Lists of figures follow
// Metrics, which has only those that were measured.
type pageData struct {
	Metrics  []metric.Metric
	Select   sweep.Select
	Cutoffs  []int
	Settings []pageSetting
	Contests []pageContest
}

type pageSetting struct {
	Dataset, Model, Label string
	Cells                 []string
	Params                map[string]string
	Figures               map[string]pageFigures // by "split group k"
}

type pageFigures struct {
	Users          int
	Means, Margins rounded
	Spreads        rounded `json:",omitempty"`
}

type pageContest struct {
	Dataset         string
	PickedOn, Shown reducer.Slice
	Settings, Picks []int // in pageData.Settings
}

// rounded is numbers that JSON gets with few digits, and with null for NaN.
type rounded []float64

// MarshalJSON implements json.Marshaler.
func (r rounded) MarshalJSON() ([]byte, error) {
	out := append(make([]byte, 0, 2+9*len(r)), '[')
	for n, x := range r {
		if n > 0 {
			out = append(out, ',')
		}
		if math.IsNaN(x) {
			out = append(out, "null"...)
		} else {
			out = strconv.AppendFloat(out, math.Round(x*1e6)/1e6, 'f', -1, 64)
		}
	}
	return append(out, ']'), nil
}

// pageData returns JSON that is safe inside a script element.
func (v *view) pageData() ([]byte, error) {
	data := pageData{Select: v.run.Sweep.Evaluate.Select, Cutoffs: v.run.Sweep.Evaluate.K}
	var measured []int
	for m, def := range reducer.Metrics() {
		if v.measured(def.Name) {
			data.Metrics, measured = append(data.Metrics, def), append(measured, m)
		}
	}
	places := map[*reducer.Setting]int{}
	for n := range v.Settings {
		places[&v.Settings[n]] = n
		data.Settings = append(data.Settings, v.pageSetting(&v.Settings[n], measured))
	}
	for _, contest := range v.Contests {
		own := pageContest{Dataset: contest.Dataset, PickedOn: contest.PickedOn, Shown: contest.Shown, Picks: []int{}}
		for _, setting := range contest.Settings {
			own.Settings = append(own.Settings, places[setting])
		}
		for _, pick := range contest.Picks {
			own.Picks = append(own.Picks, places[pick.Setting])
		}
		data.Contests = append(data.Contests, own)
	}
	return json.Marshal(data)
}

func (v *view) pageSetting(setting *reducer.Setting, measured []int) pageSetting {
	only := func(all []float64) rounded {
		some := make(rounded, len(measured))
		for n, m := range measured {
			some[n] = all[m]
		}
		return some
	}
	s := pageSetting{
		Dataset: setting.Dataset, Model: setting.Model.Name, Label: v.labels.setting(&setting.Cell),
		Params: map[string]string{}, Figures: map[string]pageFigures{},
	}
	for _, cell := range setting.Cells {
		s.Cells = append(s.Cells, v.run.Cells[cell].ID)
	}
	for _, own := range withoutSeeds(&setting.Cell) {
		s.Params[own.column] = own.text
	}
	for slice, figures := range setting.Figures {
		own := pageFigures{Users: figures.Users, Means: only(figures.Means), Margins: only(figures.Margins)}
		if len(setting.Cells) > 1 {
			own.Spreads = only(figures.Spreads)
		}
		s.Figures[slice.Split+" "+slice.Group+" "+strconv.Itoa(slice.K)] = own
	}
	return s
}
