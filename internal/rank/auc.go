package rank

import (
	"math"
	"slices"

	"github.com/meander/meander/internal/model"
	"github.com/meander/meander/internal/vec"
)

// manyBars is where a binary search for each score overtakes comparing it with
// every bar, eight at a time. Both give the same count.
const manyBars = 512

// auc returns the share of (relevant, other) pairs that are in the right order,
// given scores in which only candidates have one.
//
// It counts the losses of the relevant items against all candidates, 2 for a
// defeat and 1 for a tie. Those among the n relevant items themselves always
// come to n², and are taken off.
func (r *Ranker) auc(scores []float32) float64 {
	n := len(r.relevant)
	pairs := n * (r.candidates - n)
	if pairs == 0 {
		return math.NaN()
	}
	r.bars = r.bars[:0]
	for _, at := range r.wanted {
		if scores[at] != model.None {
			r.bars = append(r.bars, scores[at])
		}
	}
	losses := outrank(scores, r.bars)
	if unscored := n - len(r.bars); unscored > 0 {
		// Against None, a score counts 2 and None counts 1.
		r.bars = append(r.bars[:0], model.None)
		scored := vec.Outrank(scores, r.bars) - len(scores)
		losses += unscored * (scored + r.candidates)
	}
	return float64(2*pairs-(losses-n*n)) / float64(2*pairs)
}

// outrank is vec.Outrank for any number of bars, which it may reorder.
func outrank(scores, bars []float32) (count int) {
	if len(bars) < manyBars {
		return vec.Outrank(scores, bars)
	}
	slices.Sort(bars)
	for _, score := range scores {
		below, tied := slices.BinarySearch(bars, score)
		upTo := below
		if tied {
			upTo, _ = slices.BinarySearch(bars, math.Nextafter32(score, float32(math.Inf(1))))
		}
		count += below + upTo
	}
	return count
}
