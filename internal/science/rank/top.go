package rank

import (
	"math"
	"slices"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/vec"
)

// Top picks the best few of many scores, in time that is linear in their number.
// Its zero value is ready, and belongs to one thread.
type Top struct {
	peaks  []float32
	room   []uint32
	keys   []key
	items  []uint32
	scores []float32
}

// Best returns the n best items and their scores, best first, ties to the lower
// item. reach and scores are as a model.Sink gets them; an item without a score
// is left out. The result is valid until the next call.
func (t *Top) Best(reach []uint32, scores []float32, n int) (items []uint32, best []float32) {
	t.room = array.Resize(t.room, len(scores))
	contenders := vec.AtLeast(t.room, scores, t.bar(scores, n))
	t.keys = t.keys[:0]
	for _, at := range contenders {
		item := at
		if reach != nil {
			item = reach[at]
		}
		t.keys = append(t.keys, newKey(scores[at], item))
	}
	if len(t.keys) > 2*n {
		t.keys = least(t.keys, n)
	}
	slices.Sort(t.keys)

	t.items, t.scores = t.items[:0], t.scores[:0]
	for _, k := range t.keys[:min(n, len(t.keys))] {
		t.items, t.scores = append(t.items, uint32(k)), append(t.scores, k.score())
	}
	return t.items, t.scores
}

// bar returns a score that the n best all reach, and few others: it deals the
// scores into 2n piles or more, and takes the n-th best of the piles' peaks.
func (t *Top) bar(scores []float32, n int) float32 {
	piles := (2*n + 31) &^ 31
	if len(scores) < 2*piles {
		return -math.MaxFloat32
	}
	t.peaks = array.Resize(t.peaks, piles)
	vec.FoldMax(t.peaks, scores)
	t.keys = t.keys[:0]
	for pile, peak := range t.peaks {
		t.keys = append(t.keys, newKey(peak, uint32(pile)))
	}
	return max(slices.Max(least(t.keys, n)).score(), -math.MaxFloat32)
}

// key is a score and an item, packed so that a better pair is a lesser number.
type key uint64

func newKey(score float32, item uint32) key {
	if score == 0 {
		score = 0 // −0 ties with 0
	}
	return key(descending(math.Float32bits(score)))<<32 | key(item)
}

func (k key) score() float32 { return math.Float32frombits(descending(uint32(k >> 32))) }

// descending maps a float's bits to a number that falls as the float rises. It
// is its own inverse.
func descending(bits uint32) uint32 { return bits ^ (bits>>31-1)>>1 }

// least moves the n least of some distinct keys to the front, and returns them.
func least(keys []key, n int) []key {
	for from, to := 0, len(keys); from < n && n < to; {
		part := keys[from:to]
		// The pivot's place varies with the length, so that no regular order is slow.
		at, last := int(uint64(uint32(len(part))*0x9e3779b9)*uint64(len(part))>>32), len(part)-1
		pivot := part[at]
		part[at] = part[last]
		below := 0
		for i, k := range part[:last] {
			part[i], part[below] = part[below], k
			if k < pivot {
				below++
			}
		}
		part[last], part[below] = part[below], pivot
		if from+below < n {
			from += below + 1
		} else {
			to = from + below
		}
	}
	return keys[:n]
}
