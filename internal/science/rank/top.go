package rank

import (
	"math"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/vec"
)

// Top picks the best few of many scores, in little more than two passes over them.
// Its zero value is ready, and belongs to one thread.
type Top struct {
	peaks  []float32
	room   []uint32
	keys   []uint64
	scores []float32
}

// Best returns the n best items and their scores, best first, ties to the lower
// item. reach and scores are as a model.Sink gets them; an item without a score
// is left out. The result is valid until the next call.
func (t *Top) Best(reach []uint32, scores []float32, n int) (items []uint32, best []float32) {
	items = t.Contenders(scores, n, 0) // as positions, until they are looked up in reach
	t.keys, t.scores = array.Resize(t.keys, vec.PadSort(len(items))), array.Resize(t.scores, len(items))
	keys, best := t.keys[:len(items)], t.scores
	vec.Gather(best, scores, items)
	if reach != nil {
		vec.Gather(items, reach, items)
	}
	for k, item := range items {
		keys[k] = Key(best[k], item)
	}
	vec.SortKeys(keys)
	keys = keys[:min(n, len(keys))]
	items, best = items[:len(keys)], best[:len(keys)]
	for k, key := range keys {
		items[k], best[k] = itemOf(key), scoreOf(key)
	}
	return items, best
}

// Contenders returns, in ascending order, the positions of the n best scores and of few
// others. Of positive scores, those are all that fall short by no more than the share slack.
// The result is valid until the next call.
func (t *Top) Contenders(scores []float32, n int, slack float32) []uint32 {
	t.room = array.Resize(t.room, len(scores))
	return vec.AtLeast(t.room, scores, t.bar(scores, n)*(1-slack))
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
	vec.SortFloats(t.peaks)
	return max(t.peaks[piles-n], -math.MaxFloat32)
}
