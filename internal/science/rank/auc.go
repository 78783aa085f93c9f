package rank

import (
	"math"
	"slices"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/model"
)

// These choose between ways to the same count.
const (
	// fewBars are not worth dropping scores for.
	fewBars = 16
	// manyBars is where a binary search for each score overtakes comparing it
	// with the bars, eight at a time.
	manyBars = 2048
)

// auc returns the share of (relevant, other) pairs that are in the right order.
//
// It takes the losses of the relevant items against all candidates, 2 for a
// defeat and 1 for a tie. Those among the n relevant items themselves always
// come to n², and are taken off.
func (r *Ranker) auc(losses int) float64 {
	n := len(r.relevant)
	pairs := n * (r.candidates - n)
	if pairs == 0 {
		return math.NaN()
	}
	return float64(2*pairs-(losses-n*n)) / float64(2*pairs)
}

// losses takes scores in which only candidates have one, and overwrites them.
func (r *Ranker) losses(scores []float32) (losses int) {
	r.bars = r.bars[:0]
	for _, at := range r.wanted {
		if scores[at] != model.None {
			r.bars = append(r.bars, scores[at])
		}
	}
	r.room = array.Resize(r.room, len(scores))
	if len(r.bars) < len(r.relevant) {
		losses = r.unscoredLosses(len(vec.AtLeast(r.room, scores, -math.MaxFloat32)))
	}
	return losses + outrank(scores, r.bars, r.room)
}

// unscoredLosses returns those of the relevant items that are not among bars,
// given how many candidates have a score.
func (r *Ranker) unscoredLosses(scored int) int {
	return (len(r.relevant) - len(r.bars)) * (scored + r.candidates)
}

// outrank is vec.Outrank for any number of bars. It overwrites its arguments,
// of which room is as long as scores.
func outrank(scores, bars []float32, room []uint32) (count int) {
	if len(bars) >= manyBars {
		slices.Sort(bars)
		return search(scores, bars)
	}
	// Most relevant items score high. So once the lowest quarter or so of the
	// bars is done, most scores are below all the rest, and can be dropped.
	for len(bars) > fewBars && len(scores) > 256 {
		cut, low := min(bars[0], bars[len(bars)/2], bars[len(bars)-1]), 0
		for i, bar := range bars {
			bars[i], bars[low] = bars[low], bar
			if bar <= cut {
				low++
			}
		}
		count, bars = count+vec.Outrank(scores, bars[:low]), bars[low:]
		above := vec.AtLeast(room, scores, cut)
		vec.Gather(scores, scores, above)
		scores = scores[:len(above)]
	}
	return count + vec.Outrank(scores, bars)
}

// search is vec.Outrank for ascending bars.
func search(scores, bars []float32) (count int) {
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
