package plan

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"

	"github.com/meander/meander/formats/result"
	"github.com/meander/meander/formats/snapshot"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/stage"
)

// CopyReused writes the shards and fits of the reused passes from the old run's.
// run must have the plan's stored manifest. A file whose original turns out to
// be lost or damaged is left to be computed.
func (p *Plan) CopyReused(ctx context.Context, run *shard.Run) error {
	for _, passes := range groupBy(p.reusedPasses(), func(pass int) int { return run.Passes[pass].Stage }) {
		s, err := stage.Open(ctx, run, run.Passes[passes[0]].Stage)
		if err != nil {
			return err
		}
		err = p.copyPasses(ctx, s, passes)
		s.Close()
		if err != nil {
			return err
		}
	}
	return p.copyFits(ctx, run)
}

func (p *Plan) reusedPasses() (passes []int) {
	for n, pass := range p.Manifest.Passes {
		if pass.Reused != "" {
			passes = append(passes, n)
		}
	}
	return passes
}

func (p *Plan) copyPasses(ctx context.Context, s *stage.Stage, passes []int) error {
	old := p.options.Reuse
	var copies []shardCopy
	for _, n := range passes {
		c := shardCopy{old: old, run: s.Run, number: map[int]int{}}
		var err error
		if c.header, err = s.Header(ctx, n); err != nil {
			return err
		}
		origin := p.works[n].origin
		for was, cell := range old.Passes[origin].Cells {
			if is := slices.IndexFunc(c.header.Cells, func(own result.Cell) bool { return own.ID == old.Cells[cell].ID }); is >= 0 {
				c.number[was] = is
			}
		}
		originals := old.Shards(origin)
		for at, to := range s.Run.Shards(n) {
			c.from, c.to = originals[at].ID, to.ID
			copies = append(copies, c)
		}
	}
	return parallel.Ranges(ctx, p.options.Threads, len(copies), 1, func(_, n, _ int) error {
		return unlessLost(copies[n].do(ctx))
	})
}

// shardCopy is one shard to fill from an old run's.
type shardCopy struct {
	old, run *shard.Run
	from, to string
	header   result.Header
	number   map[int]int // the new pass's position for each cell of the old that it has
}

func (c shardCopy) do(ctx context.Context) error {
	data, err := c.old.Store.Get(ctx, c.old.ShardKey(c.from))
	if err != nil {
		return err
	}
	rows, err := result.Open(data, c.old.Label(c.from))
	if err != nil {
		return err
	}
	c.header.Label, c.header.Threads = c.run.Label(c.to), 1
	return c.run.Store.Put(ctx, c.run.ShardKey(c.to), func(to io.Writer) error {
		file := result.NewWriter(to, c.header)
		for n := range rows.RowGroups() {
			blocks, err := rows.Blocks(n, func(cell int) bool { _, wanted := c.number[cell]; return wanted })
			if err != nil {
				return err
			}
			if err := file.Write(ctx, c.renumber(blocks)); err != nil {
				return err
			}
		}
		return file.Close()
	})
}

// renumber returns the blocks that the new pass has, as a worker would order them.
func (c shardCopy) renumber(blocks []result.Block) []result.Block {
	blocks = slices.DeleteFunc(blocks, func(b result.Block) bool { return !slices.Contains(c.run.Sweep.Evaluate.K, b.K) })
	for n := range blocks {
		blocks[n].Cell = c.number[blocks[n].Cell]
	}
	slices.SortStableFunc(blocks, func(a, b result.Block) int { return a.Cell - b.Cell })
	return blocks
}

// unlessLost drops an error that only says that the original is missing or damaged.
func unlessLost(err error) error {
	if errors.Is(err, fault.ErrDamaged) || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// copyFits gives run the fitted models of the reused passes.
func (p *Plan) copyFits(ctx context.Context, run *shard.Run) error {
	old, copied := p.options.Reuse, map[int]bool{}
	for _, n := range p.reusedPasses() {
		for _, is := range run.Passes[n].Fits {
			for _, was := range old.Passes[p.works[n].origin].Fits {
				if fit := run.Fits[is]; copied[is] || fit.File != nil || fit.Key != old.Fits[was].Key || fit.From != old.Fits[was].From || fit.To != old.Fits[was].To {
					continue
				}
				copied[is] = true
				if err := unlessLost(copyFit(ctx, old, run, old.Fits[was].ID, run.Fits[is].ID)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func copyFit(ctx context.Context, old, run *shard.Run, from, to string) error {
	arrays, release, err := stage.OpenFit(ctx, old, from)
	if err != nil {
		return err
	}
	defer release()
	return run.Store.Put(ctx, run.FitKey(to), func(w io.Writer) error {
		_, err := snapshot.Write(w, to, arrays)
		return err
	})
}
