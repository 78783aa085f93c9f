package split

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/rng"
	"github.com/meander/meander/internal/numeric/vec"
)

// tieKey orders a user's items whose times are equal, given rng.ID of both ids.
// Going by item id instead would hold out each user's highest ids.
func tieKey(user, item uint64) uint64 {
	stream := rng.Stream(user ^ item)
	return stream.Uint64()
}

// hashes returns rng.ID of each id.
func hashes(ids array.Strings) []uint64 {
	all := make([]uint64, ids.Len())
	for n := range all {
		all[n] = rng.ID(ids.At(uint32(n)))
	}
	return all
}

// A timeline puts one user's events in order. It belongs to one thread.
type timeline struct {
	ticks, ties []uint64 // of each event
	keys        []uint64
	order       []uint32
}

// reset makes room in ticks and ties for n events.
func (t *timeline) reset(n int) {
	t.ticks, t.ties = array.Resize(t.ticks, n), array.Resize(t.ties, n)
	t.keys, t.order = array.Resize(t.keys, vec.PadSort(n))[:n], array.Resize(t.order, n)
}

// sort returns the events' numbers by tick, then tie, then settle, which may be nil.
//
// It sorts plain numbers of 62 bits. Each has the bits in which the ticks differ, then as much
// of the tie as fits, and last the event's number. Only where all but that is
// equal, which is rare, does it compare the events themselves.
func (t *timeline) sort(settle func(a, b uint32) int) []uint32 {
	earliest, used := uint64(math.MaxUint64), uint64(0)
	for _, tick := range t.ticks {
		earliest = min(earliest, tick)
	}
	for _, tick := range t.ticks {
		used |= tick - earliest
	}
	lead, low := bits.LeadingZeros64(used), uint64(1)<<bits.Len(uint(len(t.ticks)))-1
	width := max(0, 64-lead-bits.TrailingZeros64(used))
	for n, tick := range t.ticks {
		t.keys[n] = ((tick-earliest)<<lead|t.ties[n]>>width)>>2&^low | uint64(n)
	}
	if !slices.IsSorted(t.keys) { // as a log often is
		vec.SortKeys(t.keys)
	}
	run := 0
	for n, key := range t.keys {
		t.order[n] = uint32(key & low)
		if n+1 < len(t.keys) && key^t.keys[n+1] <= low {
			continue
		}
		if n > run {
			t.sortRun(t.order[run:n+1], settle)
		}
		run = n + 1
	}
	return t.order
}

func (t *timeline) sortRun(run []uint32, settle func(a, b uint32) int) {
	slices.SortStableFunc(run, func(a, b uint32) int {
		if order := cmp.Or(cmp.Compare(t.ticks[a], t.ticks[b]), cmp.Compare(t.ties[a], t.ties[b])); order != 0 || settle == nil {
			return order
		}
		return settle(a, b)
	})
}
