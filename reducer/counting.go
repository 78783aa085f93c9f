package reducer

import (
	"context"

	"github.com/meander/meander/formats/result"
	"github.com/meander/meander/internal/base/parallel"
)

// countBytes bounds the memory of item counts. A pass that needs more has its
// blocks counted a few at a time, and its shards read once for each few. The
// garbage collector lets the heap grow to twice this.
const countBytes = 128 << 20

// countNextBlocks makes room to count the items of as many further blocks as
// fit, and at least one. It returns false if none is left.
func (p *passSums) countNextBlocks() bool {
	p.firstCounted += len(p.counts)
	cutoffs, items := p.run.Sweep.Evaluate.K, len(p.holdout.ItemRef)
	end, arrays, bytes := p.firstCounted, 0, 0
	for ; end < len(p.divided); end++ {
		bytes += p.partsOf(end) * result.CountsBytes(items, len(p.holdout.Users)*cutoffs[end%len(cutoffs)])
		if bytes > p.countBytes && arrays > 0 {
			break
		}
		arrays += p.partsOf(end)
	}
	if len(p.countSpace) < arrays*items {
		size := arrays * items
		if 2*size > p.countBytes { // take it all, so that a large array is never made twice
			size = max(size, p.countBytes)
		}
		p.countSpace = make([]uint8, size)
	}
	space := p.countSpace
	p.counts = make([][]result.Counts, end-p.firstCounted)
	for n := range p.counts {
		for range p.partsOf(p.firstCounted + n) {
			p.counts[n], space = append(p.counts[n], result.NewCounts(space[:items])), space[items:]
		}
	}
	return len(p.counts) > 0
}

// addItems counts a row group's listed items, for the blocks that have room.
func (p *passSums) addItems(ctx context.Context, group *result.RowGroup) error {
	return group.ItemCounts(func(byBlock [][]byte) error {
		return parallel.Ranges(ctx, p.threads, len(byBlock), 1, func(_, b, _ int) error {
			n := p.blockOf(group.Keys[b]) - p.firstCounted
			if n < 0 || n >= len(p.counts) {
				return nil
			}
			return result.AddItemCounts(byBlock[b], func(part int) *result.Counts {
				if len(p.counts[n]) == 1 {
					part = everyone
				}
				return &p.counts[n][part]
			})
		})
	})
}
