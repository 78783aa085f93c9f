package sweep

import (
	"slices"

	"github.com/meander/meander/internal/science/diversify"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/blend"
	"github.com/meander/meander/internal/science/model/registry"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/science/segment"
)

// check refuses what is wrong only in combination.
func (d *decoder) check(s *Sweep, top map[string]*value) {
	d.checkSeen(s, top)
	folds := 0
	for _, set := range s.Datasets {
		folds += set.Split.Folds()
	}
	// Each factor is at most about MaxCells, so a float holds their product.
	if cells := float64(folds) * float64(len(s.Segments)) * float64(len(s.Models)) * float64(len(s.Diversify)); cells > MaxCells {
		d.fail(top["models"].node, "%d data sets and folds, %d segmentations, %d models and %d diversifiers make %.0f cells, and the limit is %d",
			folds, len(s.Segments), len(s.Models), len(s.Diversify), cells, MaxCells)
		return
	}
	d.checkSelect(s, top["evaluate"].fields["select"])
	for _, p := range top["segments"].settings {
		if err := segment.Check(p.Setting); err != nil {
			d.fail(p.node, "%s: %w", p.Name, err)
		}
	}
	segmented := slices.ContainsFunc(s.Segments, func(s param.Setting) bool { return s.Name != param.None })
	for _, p := range top["models"].settings {
		d.checkModel(p, segmented)
		if k := slices.Max(s.Evaluate.K); p.Name == blend.Name && p.Values.Int(blend.Candidates) < k {
			d.fail(p.node, "a blend lists at most its %s %s, and evaluate.k is %d; give it more", p.Values[blend.Candidates], blend.Candidates, k)
		}
	}
	for _, p := range top["diversify"].settings {
		for _, k := range s.Evaluate.K {
			if err := diversify.Check(p.Setting, k); err != nil {
				d.fail(p.node, "%w", err)
			}
		}
	}
}

func (d *decoder) checkModel(p placed, segmented bool) {
	spec, err := registry.Resolve(p.Setting, segmented)
	if err == nil {
		err = checkSpec(spec)
	}
	switch {
	case err != nil:
		d.fail(p.node, "%s: %w", p.Name, err)
	case !segmented && spec.AllNeeds().Segments:
		d.fail(p.node, "%s needs to know who seeks diversity; add segments, such as segments: [{method: iwbuckets}]", p.Name)
	}
}

func checkSpec(spec model.Spec) error {
	for _, inner := range spec.Inner() {
		if err := checkSpec(inner); err != nil {
			return err
		}
	}
	if spec.Check == nil {
		return nil
	}
	return spec.Check(spec)
}
