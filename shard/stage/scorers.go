package stage

import (
	"context"

	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/registry"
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
	pass := model.Pass{Graph: s.Graph, Cells: make([]model.Cell, len(cells))}
	var wanted []model.Fit
	for at, index := range cells {
		cell := &pass.Cells[at]
		if cell.Spec, err = s.Spec(index); err != nil {
			return nil, nil, err
		}
		if cell.Groups, err = s.Groups(ctx, index); err != nil {
			return nil, nil, err
		}
		wanted = append(wanted, cell.AllFits()...)
	}
	fits, err := s.OpenFits(ctx, wanted)
	if err != nil {
		return nil, nil, err
	}
	defer func() {
		if newScorer == nil { // Open has panicked
			fits.Close()
		}
	}()
	pass.Fitted = fits.Arrays
	return pass.Cells[0].Open(pass), fits.Close, nil
}
