package stage

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"runtime"
	"sync"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/shard"
)

// Fits holds the arrays of some fits on a stage, by key, until Close.
type Fits struct {
	Arrays map[string]array.Set

	stage    *Stage
	releases []func()
}

// OpenFits maps the wanted fits, and leaves out those that do not pay. One that
// the run does not keep, or that another results version made, is computed again here.
func (s *Stage) OpenFits(ctx context.Context, wanted []model.Fit) (*Fits, error) {
	f := &Fits{Arrays: map[string]array.Set{}, stage: s}
	for _, fit := range wanted {
		if _, err := f.open(ctx, fit); err != nil {
			f.Close()
			return nil, err
		}
	}
	return f, nil
}

// Close unmaps the arrays.
func (f *Fits) Close() {
	for _, release := range f.releases {
		release()
	}
	f.releases = nil
}

func (f *Fits) open(ctx context.Context, fit model.Fit) (arrays array.Set, err error) {
	if arrays, ok := f.Arrays[fit.Key]; ok {
		return arrays, nil
	}
	planned, g := f.stage.planned()[fit.Key], f.stage.Graph
	switch {
	case len(planned) > 0 && planned[0].File != nil:
		arrays, err = f.stage.Arrays(ctx, *planned[0].File)
	case len(planned) > 0 && f.stage.Run.Results == shard.ResultsVersion:
		if arrays, err = f.stored(ctx, planned); errors.Is(err, fs.ErrNotExist) {
			arrays, err = f.compute(ctx, fit)
		}
	case fit.Run == nil:
		err = errors.New("the run's plan lacks the fit " + fit.Key)
	case fit.Pays == nil || fit.Pays(g):
		arrays, err = f.compute(ctx, fit)
	}
	f.Arrays[fit.Key] = arrays
	return arrays, err
}

// stored maps a fit's ranges, and joins them.
func (f *Fits) stored(ctx context.Context, ranges []shard.Fit) (array.Set, error) {
	var sets []array.Set
	for _, planned := range ranges {
		set, release, err := OpenFit(ctx, f.stage.Run, planned.ID)
		if err != nil {
			return nil, err
		}
		sets, f.releases = append(sets, set), append(f.releases, release)
	}
	return array.Join(sets), nil
}

func (f *Fits) compute(ctx context.Context, fit model.Fit) (array.Set, error) {
	work := fit.Whole(f.stage.Graph, runtime.GOMAXPROCS(0))
	for _, input := range fit.Inputs {
		arrays, err := f.open(ctx, input)
		if err != nil {
			return nil, err
		}
		work.Inputs = append(work.Inputs, arrays)
	}
	if fit.Estimate(f.stage.Graph).Cost > 1e9 {
		slog.Info("fitting a model that is not stored in the run", "fit", fit.Key)
	}
	return fit.Run(ctx, work)
}

// plannedFits returns a function that gives the ranges of each of a stage's fits, by key.
func plannedFits(run *shard.Run, stage int) func() map[string][]shard.Fit {
	return sync.OnceValue(func() map[string][]shard.Fit {
		byKey := map[string][]shard.Fit{}
		for _, fit := range run.Fits {
			if fit.Stage == stage {
				byKey[fit.Key] = append(byKey[fit.Key], fit)
			}
		}
		return byKey
	})
}
