package split

import (
	"context"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/science/interaction"
)

// mostLanes bounds the threads that each keep a counter for every user. Beyond
// it, memory limits the speed.
const mostLanes = 8

// rows is every log of a data set, with users and items numbered in id order.
type rows struct {
	users, items array.Strings
	blocks       []block
	types        [Outside]eventTypes // of each log
	timed, rated bool                // whether the training file is
	lanes        int
}

type block struct {
	interaction.Block
	part  Part
	types eventTypes // of its log
}

// gather takes the logs' blocks, and renumbers them in place.
func gather(ctx context.Context, logs map[Part]*interaction.Log, protocol Protocol, threads int) (*rows, error) {
	r := &rows{timed: logs[Train].Timed, rated: logs[Train].Rated}
	users, items := make([]array.Strings, Outside), make([]array.Strings, Outside)
	for part := range Outside {
		if log := logs[part]; log != nil {
			users[part], items[part], r.types[part] = log.Users, log.Items, protocol.typesOf(log)
			for _, b := range log.Blocks {
				r.blocks = append(r.blocks, block{b, part, r.types[part]})
			}
			log.Blocks = nil
		}
	}
	r.lanes = max(1, min(threads, mostLanes, len(r.blocks)))
	var userNumber, itemNumber [][]uint32
	r.users, userNumber = numberIDs(users)
	r.items, itemNumber = numberIDs(items)
	return r, r.each(ctx, func(_ int, b *block) {
		replace(b.User, userNumber[b.part])
		replace(b.Item, itemNumber[b.part])
	})
}

func replace(nodes, number []uint32) {
	for at, node := range nodes {
		nodes[at] = number[node]
	}
}

// each visits the blocks in parallel. A block is in the same lane every time.
func (r *rows) each(ctx context.Context, do func(lane int, b *block)) error {
	return parallel.Ranges(ctx, r.lanes, r.lanes, 1, func(_, lane, _ int) error {
		for n := lane; n < len(r.blocks) && ctx.Err() == nil; n += r.lanes {
			do(lane, &r.blocks[n])
		}
		return context.Cause(ctx)
	})
}

func (r *rows) count() (n int) {
	for _, b := range r.blocks {
		n += len(b.User)
	}
	return n
}

// counters returns n zeros for each lane.
func (r *rows) counters(n int) [][]uint32 {
	lanes := make([][]uint32, r.lanes)
	for lane := range lanes {
		lanes[lane] = make([]uint32, n)
	}
	return lanes
}

// retain drops the rows that keep refuses, and counts what is left.
func (r *rows) retain(ctx context.Context, keep func(b *block, row int) bool) (Step, error) {
	users, items := r.counters(r.users.Len()), r.counters(r.items.Len())
	err := r.each(ctx, func(lane int, b *block) {
		var kept []uint32
		for row := range b.User {
			if keep(b, row) {
				kept = append(kept, uint32(row))
				users[lane][b.User[row]], items[lane][b.Item[row]] = 1, 1
			}
		}
		b.User, b.Item = squeeze(b.User, kept), squeeze(b.Item, kept)
		b.Rating, b.Time = squeeze(b.Rating, kept), squeeze(b.Time, kept)
		b.Event, b.Weight = squeeze(b.Event, kept), squeeze(b.Weight, kept)
	})
	return Step{Interactions: r.count(), Users: nonzero(summed(users)), Items: nonzero(summed(items))}, err
}

// squeeze moves the kept rows of a column to its front. An absent column stays so.
func squeeze[T any](column []T, kept []uint32) []T {
	if len(column) == 0 {
		return nil
	}
	for to, from := range kept {
		column[to] = column[from]
	}
	return column[:len(kept)]
}

// summed adds every lane's counters to the first's.
func summed(lanes [][]uint32) []uint32 {
	for _, lane := range lanes[1:] {
		for node, count := range lane {
			lanes[0][node] += count
		}
	}
	return lanes[0]
}
