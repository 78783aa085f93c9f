package split

import (
	"context"
	"math"
	"slices"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/interaction"
)

// byUser groups the rows by user with a counting sort, and lets go of each block
// once it is moved.
func (r *rows) byUser(ctx context.Context, times span) (*table, error) {
	next := r.counters(r.users.Len())
	err := r.each(ctx, func(thread int, b *block) { vec.CountAt(next[thread], b.User) })
	if err != nil {
		return nil, err
	}
	t := r.newTable(times)
	t.Rows.Start = sparse.Allot(next, r.users.Len())
	// The times go first, and their memory is let go before the other columns take theirs.
	err = r.each(ctx, func(thread int, b *block) {
		places, next := b.User, next[thread]
		for row, user := range b.User {
			places[row] = next[user]
			next[user]++
		}
		t.scatterTimes(b, times.ticks()+1)
		b.Time = nil
	})
	if err != nil {
		return nil, err
	}
	array.Release(len(t.Time.Low))
	err = r.each(ctx, func(_ int, b *block) {
		t.scatter(b)
		b.Block = interaction.Block{}
	})
	array.Recycle(len(t.Rows.Edge))
	return t, err
}

// newTable has the times and ratings that the training file has, and the weights
// and marks that any row needs.
func (r *rows) newTable(times span) *table {
	n := r.count()
	t := &table{degree: make([]uint32, r.users.Len()), popularity: make([]uint32, r.items.Len())}
	t.Rows.Edge = make([]uint32, n)
	some := func(has func(b block) bool) bool { return slices.ContainsFunc(r.blocks, has) }
	if r.timed {
		t.Time = interaction.Times{Origin: times.earliest, Unit: times.unit, Low: make([]uint32, n)}
		if times.ticks() >= math.MaxUint32 {
			t.Time.High = make([]uint32, n)
		}
	}
	if r.rated {
		t.Rating = make([]float32, n)
	}
	if some(func(b block) bool { return len(b.Weight) > 0 || b.types.weighs() }) {
		t.Weight = make([]float32, n)
	}
	if some(func(b block) bool { return b.part != Train || b.types.marks() }) {
		t.Mark = make([]uint8, n)
	}
	return t
}

// scatterTimes copies a block's times to the places that have replaced its users.
// Rows without a time get the tick afterAll.
func (t *table) scatterTimes(b *block, afterAll uint64) {
	to, ticks := t.Time, b.Time
	switch {
	case !to.Present():
		return
	case len(ticks) == 0:
		ticks = slices.Repeat([]int64{int64(afterAll)}, len(b.User))
	case to.Unit == 1e6: // dividing by a constant is several times as fast
		for row, micros := range ticks {
			ticks[row] = int64(uint64(micros-to.Origin) / 1e6)
		}
	default:
		for row, micros := range ticks {
			ticks[row] = int64(uint64(micros-to.Origin) / uint64(to.Unit))
		}
	}
	for row, at := range b.User {
		to.Low[at] = uint32(ticks[row])
		if to.High != nil {
			to.High[at] = uint32(ticks[row] >> 32)
		}
	}
}

// scatter is [table.scatterTimes] for the other columns.
func (t *table) scatter(b *block) {
	places := b.User
	scatterColumn(t.Rows.Edge, b.Item, places)
	scatterColumn(t.Rating, b.Rating, places)
	if t.Weight != nil {
		for row, at := range places {
			t.Weight[at] = b.weight(row)
		}
	}
	if t.Mark != nil {
		t.scatterMarks(b)
	}
}

func scatterColumn[T any](to, from []T, places []uint32) {
	if len(to) == 0 {
		return
	}
	for row, value := range from {
		to[places[row]] = value
	}
}

func (t *table) scatterMarks(b *block) {
	mark := uint8(b.part)
	if t.Time.Present() && !b.timed {
		mark |= interaction.NoTime
	}
	if t.Rating != nil && len(b.Rating) == 0 {
		mark |= interaction.NoRating
	}
	for row, at := range b.User {
		t.Mark[at] = mark
		if len(b.Event) > 0 && !b.types[b.Event[row]].Target {
			t.Mark[at] |= interaction.NoTarget
		}
	}
}
