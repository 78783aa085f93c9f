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
	ticks := t.ticks
	ties, keys, order := t.ties[:len(ticks)], t.keys[:len(ticks)], t.order[:len(ticks)]
	earliest, used := uint64(math.MaxUint64), uint64(0)
	for _, tick := range ticks {
		earliest = min(earliest, tick)
	}
	for _, tick := range ticks {
		used |= tick - earliest
	}
	lead, low := bits.LeadingZeros64(used), uint64(1)<<bits.Len(uint(len(ticks)))-1
	width := min(max(0, 64-lead-bits.TrailingZeros64(used)), 63) // at 63, nothing of a tie fits
	for n, tick := range ticks {
		keys[n] = ((tick-earliest)<<(lead&63)|ties[n]>>(width&63))>>2&^low | uint64(n)
	}
	if !slices.IsSorted(keys) { // as a log often is
		vec.SortKeys(keys)
	}
	for n, key := range keys {
		order[n] = uint32(key & low)
	}
	for n := 1; n < len(keys); n++ {
		if first := n - 1; keys[first]^keys[n] <= low {
			for n < len(keys) && keys[first]^keys[n] <= low {
				n++
			}
			t.sortRun(order[first:n], settle)
		}
	}
	return order
}

func (t *timeline) sortRun(run []uint32, settle func(a, b uint32) int) {
	slices.SortStableFunc(run, func(a, b uint32) int {
		if order := cmp.Or(cmp.Compare(t.ticks[a], t.ticks[b]), cmp.Compare(t.ties[a], t.ties[b])); order != 0 || settle == nil {
			return order
		}
		return settle(a, b)
	})
}
