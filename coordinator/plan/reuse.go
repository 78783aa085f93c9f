package plan

import (
	"context"
	"reflect"
	"slices"

	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
)

// place is where a cell's rows are: a cell can be on several stages.
type place struct {
	cell, split, group string
	sample             graph.Sample
}

func placeOf(m *shard.Manifest, stage, cell int) place {
	return place{m.Cells[cell].ID, m.Stages[stage].Split, m.Stages[stage].Group, m.Stages[stage].Sample}
}

// findOrigins notes which pass of the run to reuse has the rows of each place.
func (p *Plan) findOrigins(ctx context.Context) error {
	old := p.options.Reuse
	if old == nil {
		return nil
	}
	if why := p.cannotReuse(old); why != "" {
		p.notice("nothing is reused from %s: %s", old.Name, why)
		return nil
	}
	entries, err := old.Store.List(ctx, old.Key("shards"))
	if err != nil {
		return err
	}
	present := map[string]bool{}
	for _, entry := range entries {
		present[entry.Key] = true
	}
	sameData := p.sameData(old)
	p.origins = map[place]int{}
	for n, pass := range old.Passes {
		missing := func(s shard.Shard) bool { return !present[old.ShardKey(s.ID)] }
		if sameData[old.Stages[pass.Stage].Dataset] && !slices.ContainsFunc(old.Shards(n), missing) {
			for _, cell := range pass.Cells {
				p.origins[placeOf(old.Manifest, pass.Stage, cell)] = n
			}
		}
	}
	return nil
}

// cannotReuse says why no row of old can be one of the plan's, or returns "".
func (p *Plan) cannotReuse(old *shard.Run) string {
	was, is := &old.Sweep, &p.Manifest.Sweep
	switch {
	case !old.Current():
		return "it has a different preparation or results version"
	case slices.ContainsFunc(is.Evaluate.K, func(k int) bool { return !slices.Contains(was.Evaluate.K, k) }):
		return "it lacks one of evaluate.k"
	case was.Evaluate.Distance != is.Evaluate.Distance:
		return "it has a different evaluate.distance, or only one of the two measures ild"
	case is.Output.Lists && !was.Output.Lists:
		return "it kept no lists"
	}
	return ""
}

// sameData reports, for each of old's data sets, whether the plan has the same
// bytes under that name, read in the same way.
func (p *Plan) sameData(old *shard.Run) []bool {
	m, same := p.Manifest, make([]bool, len(old.Datasets))
	for n, was := range old.Sweep.Datasets[:min(len(same), len(old.Sweep.Datasets))] {
		at := slices.IndexFunc(m.Sweep.Datasets, func(is sweep.Dataset) bool { return is.Name == was.Name })
		if at < 0 {
			continue
		}
		same[n] = old.Datasets[n].Source == m.Datasets[at].Source && reflect.DeepEqual(was.Dialect, m.Sweep.Datasets[at].Dialect)
		if !same[n] {
			p.notice("nothing of %s is reused from %s: the data has changed, or is read in another way", was.Name, old.Name)
		}
	}
	return same
}

// computed is the origin of a cell that is not reused.
const computed = -1

// origin returns the old pass that has a cell's rows on a stage, or computed.
func (p *Plan) origin(s *staged, cell modelled) int {
	m := p.Manifest
	n, ok := p.origins[placeOf(m, s.index, cell.index)]
	if !ok {
		return computed
	}
	// An external model is the same only if its file is.
	old := p.options.Reuse
	for _, fit := range cell.fits {
		if m.Fits[fit].File == nil {
			continue
		}
		same := func(was int) bool {
			return old.Fits[was].Key == m.Fits[fit].Key && old.Fits[was].Source == m.Fits[fit].Source
		}
		if !slices.ContainsFunc(old.Passes[n].Fits, same) {
			return computed
		}
	}
	return n
}

// countReused counts the cells of which nothing is left to compute.
func (p *Plan) countReused() {
	fresh := map[int]bool{}
	for _, pass := range p.Manifest.Passes {
		for _, cell := range pass.Cells {
			fresh[cell] = fresh[cell] || pass.Reused == ""
		}
	}
	for _, isFresh := range fresh {
		if !isFresh {
			p.Reused++
		}
	}
	if p.origins != nil && p.Reused == 0 {
		p.notice("nothing is reused from %s: it has finished none of these cells on this data", p.options.Reuse.Name)
	}
}
