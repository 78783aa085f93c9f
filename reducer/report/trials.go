package report

import (
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/meander/meander/formats/columnar"
	"github.com/meander/meander/internal/science/metric"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/reducer"
	"github.com/meander/meander/shard"
)

// The files that only a search's report has.
const (
	TrialsParquet = "report/trials.parquet"
	BestSweep     = "report/best.yaml"
)

// trial is a shard.Trial with its place in the search.
type trial struct {
	shard.Trial
	*shard.Round
	round int // from 1
}

func (v *view) trials() (all []trial) {
	for n := range v.run.Rounds {
		round := &v.run.Rounds[n]
		for _, own := range round.Trials {
			all = append(all, trial{own, round, n + 1})
		}
	}
	return all
}

// writeTrials gives each trial a row, with the columns that metrics.parquet has for a model and its figures.
func (v *view) writeTrials(to io.Writer) error {
	trials := v.trials()
	cells, rows := make([]sweep.Cell, len(trials)), make([]reducer.Row, len(trials))
	for n, t := range trials {
		cells[n], rows[n].Cell = sweep.Cell{Model: t.Model}, n
		for _, def := range metric.All {
			figure, ok := t.Figures[def.Name]
			if !ok {
				figure = math.NaN()
			}
			rows[n].Values = append(rows[n].Values, figure)
		}
	}
	column := func(name string, kind columnar.Kind, text func(trial) string) keyColumn {
		return keyColumn{name, kind, func(_ *sweep.Cell, row *reducer.Row) string { return text(trials[row.Cell]) }}
	}
	columns := slices.Concat([]keyColumn{
		column("dataset", columnar.Text, func(t trial) string { return v.run.Datasets[t.Dataset].Name }),
		column("round", columnar.Int64, func(t trial) string { return strconv.Itoa(t.round) }),
		column("purpose", columnar.Text, func(t trial) string { return t.Purpose }),
		column("split", columnar.Text, func(trial) string { return shard.Validation }),
		column("model", columnar.Text, func(t trial) string { return t.Model.Name }),
		column("k", columnar.Int64, func(trial) string { return strconv.Itoa(v.run.Sweep.Evaluate.Select.K) }),
	}, modelColumns(), []keyColumn{
		column("work", columnar.Float64, func(t trial) string { return exactText(t.Work.Seconds()) }),
		column("failure", columnar.Text, func(t trial) string { return t.Failure }),
		column("users", columnar.Int64, func(t trial) string { return strconv.Itoa(t.Users) }),
	})
	return writeFigures(to, columns, cells, rows)
}

// writeBest writes the sweep with each data set's winner in place of the search.
func (v *view) writeBest(to io.Writer) error {
	sw := v.run.Sweep
	sw.Search, sw.Name, sw.Models, sw.Segments, sw.Diversify = nil, sw.Name+"-best", nil, nil, nil
	add := func(list *[]param.Setting, setting param.Setting) {
		if !slices.ContainsFunc(*list, func(other param.Setting) bool { return other.String() == setting.String() }) {
			*list = append(*list, setting)
		}
	}
	for _, board := range v.Leaderboards {
		if len(board.Picks) > 0 {
			best := board.Picks[0]
			add(&sw.Models, best.Model)
			add(&sw.Segments, best.Segment)
			add(&sw.Diversify, best.Diversify)
		}
	}
	text := []byte("# The search has no winner: no setting meets the bounds of evaluate.select.\n")
	if sw.Models != nil {
		text = sw.YAML()
	}
	_, err := to.Write(text)
	return err
}
