package compute

import (
	"context"
	"slices"

	"github.com/meander/meander/formats/result"
	"github.com/meander/meander/internal/metric"
	"github.com/meander/meander/internal/rank"
	"github.com/meander/meander/shard/stage"
)

// stageFacts is what lists are measured by. It is made once for a stage, and
// shared by its passes and threads.
type stageFacts struct {
	surprisal []float64
}

func newStageFacts(_ context.Context, s *stage.Stage) (*stageFacts, error) {
	return &stageFacts{surprisal: metric.Surprisals(s.Graph)}, nil
}

// lister turns rankings into measured rows. It belongs to one thread.
type lister struct {
	*pass
	list metric.List
}

func newLister(p *pass) *lister {
	return &lister{pass: p, list: metric.List{Surprisal: p.facts.surprisal}}
}

// depth returns how many of the best candidates the cells of a scoring need.
func (l *lister) depth(_ int) int { return slices.Max(l.stage.Run.Sweep.Evaluate.K) }

// fill writes a user's row of every cell of a scoring.
func (l *lister) fill(scoring, row int, user uint32, ranking rank.Ranking) {
	for _, cell := range l.scorings[scoring] {
		blocks := l.cellBlocks(cell)
		for at := range blocks {
			n := min(blocks[at].K, len(ranking.Items))
			l.list.AUC = ranking.AUC
			l.record(&blocks[at], row, user, ranking.Items[:n], ranking.Scores[:n])
		}
	}
}

// record writes one list, with its metrics, into a row.
func (l *lister) record(block *result.Block, row int, user uint32, items []uint32, scores []float32) {
	block.Lengths[row] = uint32(len(items))
	copy(block.Items[row*block.Stride:], items)
	copy(block.Scores[row*block.Stride:], scores)

	relevant := l.stage.Holdout.Relevant(user)
	l.list.K, l.list.Items, l.list.Relevant, l.list.Hits = block.K, items, len(relevant), l.list.Hits[:0]
	for at, item := range items {
		if _, hit := slices.BinarySearch(relevant, item); hit {
			l.list.Hits = append(l.list.Hits, at)
		}
	}
	for m := range metric.PerUser {
		block.Metrics[m][row] = metric.PerUser[m].Of(&l.list)
	}
}
