package rank

import (
	"slices"
)

// common is the ranking of all candidates by scores that every user shares.
type common struct {
	of     *float32 // the first of those scores, by which they are known again
	order  []uint32 // best first
	losses []int    // of each item against all of order, as auc counts them

	items  []uint32
	scores []float32
}

// RankCommon is [Ranker.Rank] for the scores of a model.Sink's Common. After the
// first call, its work grows with n and the user's items alone.
func (r *Ranker) RankCommon(scores []float32, n int) Ranking {
	c := &r.common
	if c.of != &scores[0] {
		r.sortCommon(scores)
	}
	r.addRoles(1)
	c.items, c.scores = c.items[:0], c.scores[:0]
	for at := 0; at < len(c.order) && len(c.items) < n; at++ {
		if item := c.order[at]; r.role[item] != own {
			c.items, c.scores = append(c.items, item), append(c.scores, scores[item])
		}
	}
	r.addRoles(-1)
	return Ranking{Items: c.items, Scores: c.scores, AUC: r.auc(r.commonLosses(scores))}
}

func (r *Ranker) sortCommon(scores []float32) {
	c, candidates := &r.common, slices.Clone(scores)
	r.hideBarred(candidates)
	order, _ := new(Top).Best(nil, candidates, len(scores))
	c.of, c.order, c.losses = &scores[0], order, make([]int, len(scores))
	for from, to := 0, 0; from < len(order); from = to {
		for to < len(order) && scores[order[to]] == scores[order[from]] {
			to++
		}
		for _, item := range order[from:to] {
			c.losses[item] = from + to
		}
	}
}

// commonLosses takes the losses against everything, less those against the user's own items.
func (r *Ranker) commonLosses(scores []float32) (losses int) {
	r.bars, r.rivals = r.bars[:0], r.rivals[:0]
	for _, item := range r.wanted {
		r.bars, losses = append(r.bars, scores[item]), losses+r.common.losses[item]
	}
	for _, item := range r.seen {
		if r.role[item] != barred {
			r.rivals = append(r.rivals, scores[item])
		}
	}
	return losses + r.unscoredLosses(len(r.common.order)-len(r.rivals)) - r.comparer.outrank(r.rivals, r.bars)
}
