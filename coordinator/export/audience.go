package export

import (
	"context"
	"fmt"
	"slices"

	"github.com/meander/meander/coordinator/prepare"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/interaction"
	"github.com/meander/meander/internal/science/model/registry"
	"github.com/meander/meander/internal/science/model/repeat"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/stage"
)

// check refuses flags that do not go together.
func (q Request) check() error {
	switch {
	case q.AsEvaluated && (q.Filter.Active() || q.AllUsers || q.Similar || q.Fill):
		return fault.Inputf("--as-evaluated gives the lists just as they were scored, so it cannot be combined with --allow, --deny, --fill, --users all or --similar")
	case q.Similar && q.AllUsers:
		return fault.Inputf("--similar gives lists to items, so it cannot be combined with --users all")
	}
	return nil
}

// audience returns whom the lists are for. It refuses what the model or the run's snapshots cannot serve.
func (l *Lists) audience(ctx context.Context) (a prepare.Audience, err error) {
	cell := l.Run.Cells[l.Cell]
	spec, err := registry.Resolve(cell.Model, cell.Segmentation != "")
	if err != nil {
		return a, err
	}
	dataset, err := datasetOf(l.Run, cell)
	if err != nil {
		return a, err
	}
	files := stage.NewFiles(l.Run)
	defer files.Close()
	arrays, err := files.Arrays(ctx, l.Run.Datasets[dataset].IDs)
	if err != nil {
		return a, err
	}
	ids, unable := interaction.HistoryFromArrays(arrays), spec.WithoutBaskets()
	read := l.Run.Datasets[dataset].Steps[0]
	removed := read.Users + read.Idle - ids.UserIDs.Len()
	a = prepare.Audience{Removed: l.AllUsers && removed > 0, Strangers: unable == "", Similar: l.Similar}
	switch {
	case a.Similar && !a.Strangers:
		return a, fault.Inputf("--similar needs a model that can score new users, and %s scores only the users that it was fitted on; choose another --cell", unable)
	case a.Similar && spec.Name == repeat.Model.Name:
		return a, fault.Inputf("%s lists only a history's own items, so it has no similar ones; choose another --cell", spec.Name)
	case a.Removed && l.Run.Preparation < firstWithRemoved:
		return a, fault.Inputf("--users all needs the %d users whom the filters removed, and the meander that prepared %s did not store them; run the sweep again",
			removed, l.Run.Name)
	case a.Removed && !a.Strangers && !l.Fill:
		return a, fault.Inputf("--users all needs a model that can score new users, and %s scores only the users that it was fitted on; "+
			"choose another --cell, or add --fill popular to give the others popular items", unable)
	case a.Removed && !a.Strangers:
		l.noticef("%s scores only the users that it was fitted on, so the %d whom the filters removed get popular items alone.", unable, removed)
	}
	if a.Barred, err = l.Filter.Apply(ids.ItemIDs); err != nil || a.Barred == nil {
		return a, err
	}
	barred := a.Barred.Count()
	l.noticef("%d of the data set's %d items can be listed.", len(a.Barred)-barred, len(a.Barred))
	if deny := l.Filter.Deny; barred == 0 && deny != nil && deny.Len() > 0 {
		l.noticef("No id of --deny is an item of the data set. Its first is %q, and the data set's look like %q.", deny.At(0), ids.ItemIDs.At(0))
	}
	return a, nil
}

// firstWithRemoved is the first preparation version whose snapshots keep the users whom the filters removed.
const firstWithRemoved = 2

func (l *Lists) noticef(format string, args ...any) {
	l.Notices = append(l.Notices, fmt.Sprintf(format, args...))
}

// datasetOf returns the place of a cell's data set in the run's.
func datasetOf(run *shard.Run, cell sweep.Cell) (int, error) {
	dataset := slices.IndexFunc(run.Sweep.Datasets, func(set sweep.Dataset) bool { return set.Name == cell.Dataset })
	if dataset < 0 || dataset >= len(run.Datasets) {
		return 0, fault.Damagedf("the run lacks the data set of cell %s", cell.ID)
	}
	return dataset, nil
}
