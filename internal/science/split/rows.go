package split

import (
	"context"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/interaction"
)

// mostThreads bounds the threads that each keep a counter for every user. Beyond
// it, memory limits the speed.
const mostThreads = 8

// rows is every log of a data set, with users and items numbered in id order.
type rows struct {
	users, items array.Strings
	blocks       []block
	types        [Outside]eventTypes // of each log
	timed, rated bool                // whether the training file is
	dropped      int                 // rows that the reader left out
	threads      int
}

type block struct {
	interaction.Block
	part Part
	// Of its log:
	types eventTypes
	timed bool
}

// gather takes the logs' blocks, and renumbers them in place.
func gather(ctx context.Context, logs map[Part]*interaction.Log, protocol Protocol, threads int) (*rows, error) {
	r := &rows{timed: logs[Train].Timed, rated: logs[Train].Rated}
	users, items := make([]array.Strings, Outside), make([]array.Strings, Outside)
	for part := range Outside {
		if log := logs[part]; log != nil {
			users[part], items[part], r.types[part] = log.Users, log.Items, protocol.typesOf(log)
			r.dropped += log.Dropped
			for _, b := range log.Blocks {
				r.blocks = append(r.blocks, block{b, part, r.types[part], log.Timed})
			}
			log.Blocks = nil
		}
	}
	r.threads = max(1, min(threads, mostThreads, len(r.blocks)))
	ids, numbers := [2]array.Strings{}, [2][][]uint32{} // of the users, and of the items
	err := parallel.Ranges(ctx, threads, len(ids), 1, func(_, side, _ int) error {
		ids[side], numbers[side] = numberIDs([][]array.Strings{users, items}[side])
		return nil
	})
	if err != nil {
		return nil, err
	}
	r.users, r.items = ids[0], ids[1]
	return r, r.each(ctx, func(_ int, b *block) {
		replace(b.User, numbers[0][b.part])
		replace(b.Item, numbers[1][b.part])
	})
}

func replace(nodes, number []uint32) { vec.Gather(nodes, number, nodes) }

// each visits the blocks in parallel. A block goes to the same thread every time.
func (r *rows) each(ctx context.Context, do func(thread int, b *block)) error {
	return parallel.Ranges(ctx, r.threads, r.threads, 1, func(_, thread, _ int) error {
		for n := thread; n < len(r.blocks) && ctx.Err() == nil; n += r.threads {
			do(thread, &r.blocks[n])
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

// idleUsers counts the users all of whose rows the reader dropped.
func (r *rows) idleUsers(ctx context.Context) (int, error) {
	if r.dropped == 0 {
		return 0, nil
	}
	users := r.counters(r.users.Len())
	err := r.each(ctx, func(thread int, b *block) {
		for _, user := range b.User {
			users[thread][user] = 1
		}
	})
	return r.users.Len() - nonzero(summed(users)), err
}

// counters returns n zeros for each thread.
func (r *rows) counters(n int) [][]uint32 {
	threads := make([][]uint32, r.threads)
	for thread := range threads {
		threads[thread] = make([]uint32, n)
	}
	return threads
}

// retain drops the rows that keep refuses, and counts what is left.
func (r *rows) retain(ctx context.Context, keep func(b *block, row int) bool) (Step, error) {
	users, items := r.counters(r.users.Len()), r.counters(r.items.Len())
	err := r.each(ctx, func(thread int, b *block) {
		var kept []uint32
		for row := range b.User {
			if keep(b, row) {
				kept = append(kept, uint32(row))
				users[thread][b.User[row]], items[thread][b.Item[row]] = 1, 1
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

// summed adds every thread's counters to the first's.
func summed(threads [][]uint32) []uint32 {
	for _, thread := range threads[1:] {
		for node, count := range thread {
			threads[0][node] += count
		}
	}
	return threads[0]
}
