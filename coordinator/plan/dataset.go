package plan

import (
	"context"
	"maps"
	"slices"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
)

// heldBudget is how many bytes of stages a plan keeps for Store, which builds
// the rest again. The first stage is kept whatever its size.
const heldBudget = 256 << 20

// addDataset plans a data set's snapshots, stages, fits and passes.
func (p *Plan) addDataset(ctx context.Context, src *source) error {
	m := p.Manifest
	planned := &m.Datasets[src.index]
	src.tag = p.tag(src.index)
	planned.History, planned.Catalog = src.file(src.id()+"-history"), src.file(src.id()+"-catalog")
	p.add(planned.History, src.data.History.Arrays())
	p.add(planned.Catalog, src.catalog.Arrays())
	return p.addFolds(ctx, src)
}

// tag returns a digest of all that a data set's snapshots depend on.
func (p *Plan) tag(dataset int) string {
	m := p.Manifest
	return sweep.Digest([]any{m.Format, m.Results, m.Sweep.Digest(), m.Datasets[dataset].Source})[:12]
}

// add keeps a snapshot that cannot be built again.
func (p *Plan) add(file shard.File, arrays array.Set) {
	p.arrays[file.Key] = arrays
	p.Estimate.OutputBytes += size(arrays)
}

func (p *Plan) addFolds(ctx context.Context, src *source) error {
	folds := make([]*fold, src.Split.Folds())
	for number := range folds {
		folds[number] = &fold{source: src, plan: p, number: number, atHand: true}
	}
	for n, cell := range p.Manifest.Cells {
		if cell.Dataset == src.Name {
			folds[cell.Fold].cells = append(folds[cell.Fold].cells, n)
		}
	}
	p.folds = append(p.folds, folds...)
	for _, f := range folds {
		err := f.build(ctx, func(s *staged) error {
			bytes := size(slices.Collect(maps.Values(s.arrays))...)
			if f.atHand = f.atHand && (p.held == 0 || p.held+bytes <= heldBudget); f.atHand {
				maps.Copy(p.arrays, s.arrays)
				p.held += bytes
			}
			p.Estimate.OutputBytes += bytes
			return p.addStage(s, bytes, func(fit model.Fit, planned *shard.Fit) error {
				return p.readExternal(ctx, src, s, fit, planned)
			})
		})
		if err != nil {
			return err
		}
	}
	return nil
}
