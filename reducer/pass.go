package reducer

import (
	"context"
	"errors"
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

	divided    []bool                  // by block
	users      [][parts]int            // by block
	samples    [][][parts]stats.Sample // by metric, then block
	shortfalls []result.Shortfalls     // by block

	added []shard.Shard
	// counts has the item counts of the blocks from firstCounted on, by part.
	counts       [][]result.Counts
	firstCounted int
}

// scratch is space that one pass hands on to the next.
type scratch struct {
	groups     []uint8
	columns    [][]float64 // by thread
	ascending  [][]uint32  // by thread
	countSpace []uint8     // all zero between passes
}

func newPassSums(s *source, index int, space *scratch) *passSums {
	pass := s.run.Passes[index]
	p := &passSums{source: s, scratch: space, pass: pass, stage: s.run.Stages[pass.Stage], holdout: s.holdouts[pass.Stage]}
	if p.columns == nil {
		p.columns, p.ascending = make([][]float64, s.threads), make([][]uint32, s.threads)
	}
	for _, cell := range pass.Cells {
		for range s.run.Sweep.Evaluate.K {
			p.divided = append(p.divided, p.stage.Group == segment.All && s.run.Cells[cell].Segmentation != "")
		}
	}
	blocks := len(p.divided)
	p.users, p.shortfalls = make([][parts]int, blocks), make([]result.Shortfalls, blocks)
	for range metric.PerUser {
		p.samples = append(p.samples, make([][parts]stats.Sample, blocks))
	}
	p.countNextBlocks()
	return p
}

func (p *passSums) add(ctx context.Context, from shard.Shard, group *result.RowGroup) (err error) {
	if len(p.added) == 0 || p.added[len(p.added)-1].ID != from.ID {
		p.added = append(p.added, from)
	}
	if slices.Contains(p.divided, true) {
		if p.groups, err = group.Groups(p.groups); err != nil {
			return err
		}
	}
	return parallel.Ranges(ctx, p.threads, 1+len(metric.PerUser), 1, func(thread, task, _ int) error {
		if task == 0 {
			return errors.Join(p.addUsers(group), p.addItems(ctx, group))
		}
		return p.addMetric(group, task-1, thread)
	})
}

// addUsers counts the users and their short lists.
func (p *passSums) addUsers(group *result.RowGroup) error {
	users := len(group.Users)
	for b, key := range group.Keys {
		block := p.blockOf(key)
		p.users[block][everyone] += users
		if p.divided[block] {
			for _, part := range p.groups[b*users:][:users] {
				p.users[block][part]++
			}
		}
	}
	shortfalls, err := group.Shortfalls()
	for b, byPart := range shortfalls {
		sums := &p.shortfalls[p.blockOf(group.Keys[b])]
		for part, own := range byPart {
			sums[everyone].Add(own)
			if part != everyone {
				sums[part].Add(own)
			}
		}
	}
	return err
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

// partsOf returns how many parts a block has.
func (p *passSums) partsOf(block int) int {
	if p.divided[block] {
		return parts
	}
	return 1
}

// rows returns the pass's rows, in no promised order. It reads the shards again
// for the blocks whose items have not been counted yet.
func (p *passSums) rows(ctx context.Context) ([]Row, error) {
	byBlock := make([][]Row, len(p.divided))
	for {
		err := parallel.Ranges(ctx, p.threads, len(p.counts), 1, func(thread, n, _ int) error {
			block, counts := p.firstCounted+n, p.counts[n]
			for part := everyone + 1; part < len(counts); part++ {
				counts[everyone].Merge(&counts[part])
			}
			for part := range counts {
				p.ascending[thread] = counts[part].Drain(p.ascending[thread])
				byBlock[block] = append(byBlock[block], p.row(block, part, p.ascending[thread]))
			}
			return nil
		})
		if err != nil || !p.countNextBlocks() {
			return slices.Concat(byBlock...), err
		}
		err = p.rescan(ctx, p.added, func(_ shard.Shard, group *result.RowGroup) error { return p.addItems(ctx, group) })
		if err != nil {
			return nil, err
		}
	}
}

// row takes the number of lists that hold each listed item, ascending.
func (p *passSums) row(block, part int, counts []uint32) Row {
	cutoffs := p.run.Sweep.Evaluate.K
	row := Row{
		Cell:  p.pass.Cells[block/len(cutoffs)],
		Split: p.stage.Split, Group: p.stage.Group, K: cutoffs[block%len(cutoffs)],
		Users: p.users[block][part], Shortfall: p.shortfalls[block][part],
	}
	if p.divided[block] {
		row.Group = result.Groups[part]
	}
	for _, samples := range p.samples {
		row.samples = append(row.samples, samples[block][part])
		row.Values = append(row.Values, samples[block][part].Mean())
	}
	for _, def := range metric.PerGroup {
		value := null
		if row.Users > 0 {
			value = def.Of(counts, p.holdout.Candidates())
		}
		row.Values = append(row.Values, value)
	}
	return row
}
