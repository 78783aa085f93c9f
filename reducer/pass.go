package reducer

import (
	"context"
	"slices"

	"github.com/meander/meander/formats/result"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/metric"
	"github.com/meander/meander/internal/science/segment"
	"github.com/meander/meander/internal/science/stats"
	"github.com/meander/meander/shard"
)

// A block's sums come in parts, by place in result.Groups. The first, for
// segment.All, is for everyone in the stage; the others are used only where a
// segmentation divides the stage.
const (
	everyone = 0
	parts    = len(result.Groups)
)

// passSums adds up one pass. Each column has sums of its own, so threads take
// whole columns and every sum still runs in user order.
type passSums struct {
	*source
	*scratch
	pass    shard.Pass
	stage   shard.Stage
	holdout *graph.Holdout

	divided []bool                  // by block
	users   [][parts]int            // by block
	samples [][][parts]stats.Sample // by metric, then block
	counts  [][parts][]uint32       // by block; then by item, or nil while empty
}

// scratch is space that one pass hands on to the next.
type scratch struct {
	groups  []uint8
	columns [][]float64 // by thread
}

func newPassSums(s *source, index int, space *scratch) *passSums {
	pass := s.run.Passes[index]
	p := &passSums{source: s, scratch: space, pass: pass, stage: s.run.Stages[pass.Stage], holdout: s.holdouts[pass.Stage]}
	if p.columns == nil {
		p.columns = make([][]float64, s.threads)
	}
	for _, cell := range pass.Cells {
		for range s.run.Sweep.Evaluate.K {
			p.divided = append(p.divided, p.stage.Group == segment.All && s.run.Cells[cell].Segmentation != "")
		}
	}
	blocks := len(p.divided)
	p.users, p.counts = make([][parts]int, blocks), make([][parts][]uint32, blocks)
	for range metric.PerUser {
		p.samples = append(p.samples, make([][parts]stats.Sample, blocks))
	}
	return p
}

func (p *passSums) add(ctx context.Context, group *result.RowGroup) (err error) {
	if slices.Contains(p.divided, true) {
		if p.groups, err = group.Groups(p.groups); err != nil {
			return err
		}
	}
	return parallel.Ranges(ctx, p.threads, 1+len(metric.PerUser), 1, func(thread, task, _ int) error {
		if task == 0 {
			return p.addCounts(group)
		}
		return p.addMetric(group, task-1, thread)
	})
}

// addCounts counts the users and their listed items.
func (p *passSums) addCounts(group *result.RowGroup) error {
	tallies, err := group.Tallies()
	if err != nil {
		return err
	}
	users := len(group.Users)
	for b, key := range group.Keys {
		block := p.blockOf(key)
		p.users[block][everyone] += users
		if p.divided[block] {
			for _, part := range p.groups[b*users:][:users] {
				p.users[block][part]++
			}
		}
		if err := tallies[b].AddTo(func(part int) []uint32 {
			if !p.divided[block] {
				part = everyone
			}
			if p.counts[block][part] == nil {
				p.counts[block][part] = make([]uint32, len(p.holdout.ItemRef))
			}
			return p.counts[block][part]
		}); err != nil {
			return err
		}
	}
	return nil
}

func (p *passSums) addMetric(group *result.RowGroup, m, thread int) error {
	column, err := group.Metric(metric.PerUser[m].Name, p.columns[thread])
	if column == nil {
		return err
	}
	p.columns[thread] = column
	users := len(group.Users)
	for b, key := range group.Keys {
		block := p.blockOf(key)
		samples, values := &p.samples[m][block], column[b*users:][:users]
		samples[everyone].Add(values...)
		if p.divided[block] {
			for n, part := range p.groups[b*users:][:users] {
				samples[part].Add(values[n])
			}
		}
	}
	return err
}

// rows returns the pass's rows, in no promised order.
func (p *passSums) rows(ctx context.Context) ([]Row, error) {
	byBlock := make([][]Row, len(p.divided))
	err := parallel.Ranges(ctx, p.threads, len(byBlock), 1, func(_, block, _ int) error {
		if !p.divided[block] {
			byBlock[block] = []Row{p.row(block, everyone, p.stage.Group)}
			return nil
		}
		counts := &p.counts[block]
		counts[everyone] = make([]uint32, len(p.holdout.ItemRef))
		for _, own := range counts[everyone+1:] {
			for item, count := range own {
				counts[everyone][item] += count
			}
		}
		for part, name := range result.Groups {
			byBlock[block] = append(byBlock[block], p.row(block, part, name))
		}
		return nil
	})
	return slices.Concat(byBlock...), err
}

// row uses up the counts of that block and part.
func (p *passSums) row(block, part int, group string) Row {
	cutoffs := p.run.Sweep.Evaluate.K
	row := Row{
		Cell:  p.pass.Cells[block/len(cutoffs)],
		Slice: Slice{Split: p.stage.Split, Group: group, K: cutoffs[block%len(cutoffs)]},
		Users: p.users[block][part],
	}
	for _, samples := range p.samples {
		row.samples = append(row.samples, samples[block][part])
		row.Values = append(row.Values, samples[block][part].Mean())
	}
	counts := slices.DeleteFunc(p.counts[block][part], func(count uint32) bool { return count == 0 })
	p.counts[block][part] = nil
	slices.Sort(counts)
	for _, def := range metric.PerGroup {
		value := null
		if row.Users > 0 {
			value = def.Of(counts, p.holdout.Candidates())
		}
		row.Values = append(row.Values, value)
	}
	return row
}
