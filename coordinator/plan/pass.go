package plan

import (
	"fmt"
	"slices"

	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/registry"
	"github.com/meander/meander/shard"
)

// maxPassCells bounds what a worker holds for one user, and what one failure costs.
const maxPassCells = 256

// modelled is a cell with its model.
type modelled struct {
	index int // in Manifest.Cells
	model.Spec
	fits []int // in Manifest.Fits
}

// A supplier fills in the file of a fit that is not computed.
type supplier func(fit model.Fit, planned *shard.Fit) error

// addStage adds a stage of that many bytes, with its fits and passes.
func (p *Plan) addStage(s *staged, bytes int64, supply supplier) error {
	m := p.Manifest
	m.Stages = append(m.Stages, s.Stage)
	p.Estimate.WorkerBytes = max(p.Estimate.WorkerBytes, baseBytes+bytes)
	cells, fits := make([]modelled, len(s.cells)), map[string]int{} // the stage's, by key; -1 where one does not pay
	for n, index := range s.cells {
		spec, err := registry.Resolve(m.Cells[index].Model, m.Cells[index].Segmentation != "")
		if err != nil {
			return err
		}
		cells[n] = modelled{index: index, Spec: spec}
		for _, fit := range spec.AllFits() {
			if _, known := fits[fit.Key]; !known {
				if fits[fit.Key], err = p.addFit(s, cells[n], fit, bytes, supply); err != nil {
					return err
				}
			}
			if fits[fit.Key] >= 0 {
				cells[n].fits = append(cells[n].fits, fits[fit.Key])
			}
		}
	}

	for _, sharing := range groupBy(cells, modelled.PassKey) {
		for _, part := range groupBy(sharing, p.origin) {
			// Parts of even size, so that 257 cells are not 256 and a lone one.
			passes := (len(part) + maxPassCells - 1) / maxPassCells
			for cells := range slices.Chunk(part, (len(part)+passes-1)/passes) {
				p.addPass(s, cells)
			}
		}
	}
	return nil
}

func (p *Plan) addPass(s *staged, cells []modelled) {
	pass := shard.Pass{Stage: len(p.Manifest.Stages) - 1}
	for _, cell := range cells {
		pass.Cells, pass.Fits = append(pass.Cells, cell.index), append(pass.Fits, cell.fits...)
	}
	slices.Sort(pass.Fits)
	pass.Fits = slices.Compact(pass.Fits)
	w := p.measure(s, cells)
	if w.origin = p.origin(cells[0]); w.origin != computed {
		// Without lists, a shard's item counts cannot be cut between users.
		pass.Reused, pass.Cuts = p.options.Reuse.Name, p.options.Reuse.Passes[w.origin].Cuts
	}
	p.Manifest.Passes, p.works = append(p.Manifest.Passes, pass), append(p.works, w)
}

// addFit returns the fit's place in Manifest.Fits, or -1 if it does not pay.
func (p *Plan) addFit(s *staged, cell modelled, fit model.Fit, stageBytes int64, supply supplier) (_ int, err error) {
	if fit.Pays != nil && !fit.Pays(s.graph) {
		return -1, nil
	}
	m := p.Manifest
	planned := shard.Fit{
		ID: fmt.Sprintf("f%03d-%s", len(m.Fits), cell.Name), Stage: len(m.Stages) - 1, Cell: cell.index, Key: fit.Key,
	}
	var estimate model.Estimate
	if fit.Run == nil {
		err = supply(fit, &planned)
	} else {
		estimate = fit.Estimate(s.graph)
	}
	planned.Memory = estimate.Memory
	p.Estimate.WorkerBytes = max(p.Estimate.WorkerBytes, baseBytes+stageBytes+estimate.Memory)
	p.Estimate.OutputBytes += estimate.Stored
	m.Fits, p.fitCosts = append(m.Fits, planned), append(p.fitCosts, estimate.Cost)
	return len(m.Fits) - 1, err
}
