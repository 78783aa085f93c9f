package rank

import (
	"math"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/vec"
)

// Top picks the best few of many scores, in time that is linear in their number.
// Its zero value is ready, and belongs to one thread.
type Top struct {
	peaks  []float32
	room   []uint32
	sorter sorter
	items  []uint32
	scores []float32
}

// Best returns the n best items and their scores, best first, ties to the lower
// item. reach and scores are as a model.Sink gets them; an item without a score
// is left out. The result is valid until the next call.
func (t *Top) Best(reach []uint32, scores []float32, n int) (items []uint32, best []float32) {
	t.room = array.Resize(t.room, len(scores))
	contenders := vec.AtLeast(t.room, scores, t.bar(scores, n))
	keys := t.sorter.room(len(contenders))
	for k, at := range contenders {
		item := at
		if reach != nil {
			item = reach[at]
		}
		keys[k] = newKey(scores[at], item)
	}
	keys = t.sorter.least(keys, n)
	t.items, t.scores = array.Resize(t.items, len(keys)), array.Resize(t.scores, len(keys))
	for k, key := range keys {
		t.items[k], t.scores[k] = uint32(key), scoreOf(key)
	}
	return t.items, t.scores
}

// bar returns a score that the n best all reach, and few others: it deals the
// scores into 2n piles or more, and takes the n-th best of the piles' peaks.
func (t *Top) bar(scores []float32, n int) float32 {
	piles := (2*n + 63) &^ 63
	if len(scores) < 2*piles {
		return -math.MaxFloat32
	}
	t.peaks = array.Resize(t.peaks, piles)
	vec.FoldMax(t.peaks, scores)
	keys := t.sorter.room(piles)
	for pile, peak := range t.peaks {
		keys[pile] = newKey(peak, uint32(pile))
	}
	return max(scoreOf(t.sorter.nth(keys, n)), -math.MaxFloat32)
}
