package plan

import (
	"slices"

	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/registry"
	"github.com/meander/meander/shard"
)

// maxPassCells bounds what a worker holds for one user, and what one failure costs.
const maxPassCells = 256

// staged is the stage that is being planned.
type staged struct {
	shard.Stage
	index   int // in Manifest.Stages
	graph   *graph.Graph
	holdout *graph.Holdout
	// fits has the places in Manifest.Fits of each fit's ranges, by its key. It has
	// none for a fit that does not pay.
	fits map[string][]int
}

// modelled is a cell with its model.
type modelled struct {
	index int // in Manifest.Cells
	model.Spec
	fits []int // in Manifest.Fits
}

// Add plans the fits and passes of one of Manifest.Stages. It keeps neither g nor h.
func (p *Plan) Add(index int, g *graph.Graph, h *graph.Holdout) error {
	m := p.Manifest
	s := &staged{Stage: m.Stages[index], index: index, graph: g, holdout: h, fits: map[string][]int{}}
	for n, fit := range m.Fits {
		if fit.Stage == index {
			s.fits[fit.Key] = []int{n} // it came from a file
		}
	}
	var cells []modelled
	for _, at := range m.CellsOn(index) {
		spec, err := registry.Resolve(m.Cells[at].Model, m.Cells[at].Segmentation != "")
		if err != nil {
			return err
		}
		cell := modelled{index: at, Spec: spec}
		if cell.fits, err = p.addFits(s, at, spec.AllFits()); err != nil {
			return err
		}
		cells = append(cells, cell)
	}
	for _, sharing := range groupBy(cells, modelled.PassKey) {
		for _, together := range groupBy(sharing, func(cell modelled) int { return p.origin(s, cell) }) {
			// Passes of even size, so that 257 cells are not 256 and a lone one.
			passes := (len(together) + maxPassCells - 1) / maxPassCells
			for cells := range slices.Chunk(together, (len(together)+passes-1)/passes) {
				if err := p.addPass(s, cells); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (p *Plan) addPass(s *staged, cells []modelled) error {
	pass := shard.Pass{Stage: s.index}
	for _, cell := range cells {
		pass.Cells, pass.Fits = append(pass.Cells, cell.index), append(pass.Fits, cell.fits...)
	}
	slices.Sort(pass.Fits)
	pass.Fits = slices.Compact(pass.Fits)
	w := p.measure(s, cells)
	if w.origin = p.origin(s, cells[0]); w.origin != computed {
		// Without lists, a shard's item counts cannot be cut between users.
		pass.Reused, pass.Cuts = p.options.Reuse.Name, p.options.Reuse.Passes[w.origin].Cuts
	}
	p.Manifest.Passes, p.works = append(p.Manifest.Passes, pass), append(p.works, w)
	if pass.Reused != "" {
		return nil
	}
	return p.charge(pass.Fits)
}
