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
	afterAll := times.ticks() + 1
	err = r.each(ctx, func(thread int, b *block) {
		t.scatter(b, next[thread], afterAll)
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

// scatter copies a block's rows to where next says for each user. Rows without a
// time get the tick afterAll.
func (t *table) scatter(b *block, next []uint32, afterAll uint64) {
	places := b.User
	for row, user := range b.User {
		places[row] = next[user]
		next[user]++
		t.Rows.Edge[places[row]] = b.Item[row]
	}
	if t.Time.Present() {
		t.scatterTimes(b.Time, places, afterAll)
	}
	if t.Rating != nil {
		for row, rating := range b.Rating {
			t.Rating[places[row]] = rating
		}
	}
	if t.Weight != nil {
		for row, at := range places {
			t.Weight[at] = b.weight(row)
		}
	}
	if t.Mark != nil {
		t.scatterMarks(b, places)
	}
}

func (t *table) scatterTimes(times []int64, places []uint32, afterAll uint64) {
	to := t.Time
	for row, at := range places {
		tick := afterAll
		if len(times) > 0 {
			tick = uint64(times[row]-to.Origin) / uint64(to.Unit)
		}
		to.Low[at] = uint32(tick)
		if to.High != nil {
			to.High[at] = uint32(tick >> 32)
		}
	}
}

func (t *table) scatterMarks(b *block, places []uint32) {
	mark := uint8(b.part)
	if t.Time.Present() && len(b.Time) == 0 {
		mark |= interaction.NoTime
	}
	if t.Rating != nil && len(b.Rating) == 0 {
		mark |= interaction.NoRating
	}
	for row, at := range places {
		t.Mark[at] = mark
		if len(b.Event) > 0 && !b.types[b.Event[row]].Target {
			t.Mark[at] |= interaction.NoTarget
		}
	}
}
