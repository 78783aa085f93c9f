package stage

import (
	"context"
	"fmt"
	"slices"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/registry"
	"github.com/meander/meander/shard"
)

// Spec returns the model of one of Run.Cells.
func (s *Stage) Spec(cell int) (model.Spec, error) {
	c := s.Run.Cells[cell]
	return registry.Resolve(c.Model, c.Segmentation != "")
}

// Scorers prepares some of Run.Cells, which must be able to share a pass, and
// returns a function that makes each thread's scorer. A sink's cell numbers are
// positions in cells. The scorers work until release is called.
func (s *Stage) Scorers(ctx context.Context, cells []int) (newScorer func() model.Scorer, release func(), err error) {
	var releases []func()
	releaseAll := func() {
		for _, release := range releases {
			release()
		}
	}
	defer func() {
		if newScorer == nil {
			releaseAll()
		}
	}()

	pass := model.Pass{Graph: s.Graph, Cells: make([]model.Cell, len(cells)), Fitted: map[string]array.Set{}}
	for at, index := range cells {
		cell := &pass.Cells[at]
		if cell.Spec, err = s.Spec(index); err != nil {
			return nil, nil, err
		}
		if cell.Groups, err = s.Groups(ctx, index); err != nil {
			return nil, nil, err
		}
		for _, fit := range cell.AllFits() {
			if pass.Fitted[fit.Key] != nil {
				continue
			}
			if pass.Fitted[fit.Key], release, err = s.fitted(ctx, fit); err != nil {
				return nil, nil, err
			}
			releases = append(releases, release)
		}
	}
	return pass.Cells[0].Open(pass), releaseAll, nil
}

func (s *Stage) fitted(ctx context.Context, wanted model.Fit) (array.Set, func(), error) {
	at := slices.IndexFunc(s.Run.Fits, func(fit shard.Fit) bool { return fit.Stage == s.Index && fit.Key == wanted.Key })
	switch {
	case at >= 0:
		return openFit(ctx, s.Run, s.Run.Fits[at])
	case wanted.Pays != nil:
		return nil, func() {}, nil
	}
	return nil, nil, fmt.Errorf("the run's plan lacks the fit %s", wanted.Key)
}
