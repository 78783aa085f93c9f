package rank

import (
	"math"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/model"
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

// losses takes scores in which only candidates have one.
func (r *Ranker) losses(scores []float32) (losses int) {
	r.bars = r.bars[:0]
	for _, at := range r.wanted {
		if scores[at] != model.None {
			r.bars = append(r.bars, scores[at])
		}
	}
	if len(r.bars) < len(r.relevant) {
		scores = r.comparer.keep(scores, -math.MaxFloat32)
		losses = r.unscoredLosses(len(scores))
	}
	return losses + r.comparer.outrank(scores, r.bars)
}

// unscoredLosses returns those of the relevant items that are not among bars,
// given how many candidates have a score.
func (r *Ranker) unscoredLosses(scored int) int {
	return (len(r.relevant) - len(r.bars)) * (scored + r.candidates)
}

// comparer compares many scores with a few. Its zero value is ready.
type comparer struct {
	sorted []float32 // the bars
	tree   vec.Bars
	rivals []float32
}

// keep returns the scores that reach bar. They are valid until the next call.
func (c *comparer) keep(scores []float32, bar float32) []float32 {
	c.rivals = array.Resize(c.rivals, vec.PadLanes(len(scores)))
	return vec.Keep(c.rivals, scores, bar)
}

// outrank is [vec.Bars.Outrank] for any number of bars, in any order.
func (c *comparer) outrank(scores, bars []float32) (count int) {
	c.sorted = array.Resize(c.sorted, vec.PadSort(len(bars)))
	bars = c.sorted[:copy(c.sorted, bars)]
	vec.SortFloats(bars)
	// Most relevant items score high, so few scores are left after the lowest bars.
	for ; len(bars) > 0; bars = bars[min(len(bars), vec.MaxBars):] {
		scores = c.keep(scores, bars[0])
		count += c.tree.Outrank(scores, bars[:min(len(bars), vec.MaxBars)])
	}
	return count
}
