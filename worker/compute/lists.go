package compute

import (
	"context"
	"math"
	"slices"

	"github.com/meander/meander/formats/result"
	"github.com/meander/meander/internal/science/catalog"
	"github.com/meander/meander/internal/science/distance"
	"github.com/meander/meander/internal/science/diversify"
	"github.com/meander/meander/internal/science/metric"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/science/rank"
	"github.com/meander/meander/shard/stage"
)

// stageFacts is what lists are made and measured by. It is made once for a
// stage, and shared by its passes and threads.
type stageFacts struct {
	surprisal    []float64
	catalog      *catalog.Catalog
	space        *distance.Space          // nil where the sweep has no distance
	diversifiers []*diversify.Diversifier // for each of Run.Cells
}

func newStageFacts(ctx context.Context, s *stage.Stage) (_ *stageFacts, err error) {
	f := &stageFacts{surprisal: metric.Surprisals(s.Graph), diversifiers: make([]*diversify.Diversifier, len(s.Run.Cells))}
	for n, cell := range s.Run.Cells {
		if f.diversifiers[n], err = diversify.New(cell.Diversify); err != nil {
			return nil, err
		}
	}
	if f.catalog, err = s.Catalog(ctx); err != nil {
		return nil, err
	}
	if s.Run.Sweep.Evaluate.Distance != "" {
		if f.space, err = s.Distances(ctx); err != nil {
			return nil, err
		}
	}
	return f, nil
}

// lister turns rankings into measured rows. It belongs to one thread.
type lister struct {
	*pass
	list metric.List
	pool *diversify.Pool
	// relevantTo has, for each item, 1 + the last user to whom it was relevant.
	relevantTo []uint32
}

func newLister(p *pass) *lister {
	likeness := metric.Likeness{Catalog: p.facts.catalog, ItemRef: p.stage.Holdout.ItemRef}
	if p.facts.space != nil {
		likeness.Measurer = p.facts.space.Measurer()
	}
	return &lister{
		pass: p,
		list: metric.List{Surprisal: p.facts.surprisal, Likeness: likeness},
		pool: diversify.NewPool(likeness.Measurer),

		relevantTo: make([]uint32, p.stage.Holdout.Limit),
	}
}

// diversifier returns that of one of the pass's cells.
func (l *lister) diversifier(cell int) *diversify.Diversifier {
	return l.facts.diversifiers[l.stage.Run.Passes[l.index].Cells[cell]]
}

// pooled returns the most candidates that a cell of a scoring chooses from.
func (l *lister) pooled(scoring int) (most int) {
	for _, cell := range l.scorings[scoring] {
		most = max(most, l.diversifier(cell).Candidates)
	}
	return most
}

// depth returns how many of the best candidates the cells of a scoring need.
func (l *lister) depth(scoring int) int {
	return max(slices.Max(l.stage.Run.Sweep.Evaluate.K), l.pooled(scoring))
}

// fill writes a user's row of every cell of a scoring. They share one pool.
func (l *lister) fill(scoring, row int, user uint32, ranking rank.Ranking) {
	relevant := l.stage.Holdout.Relevant(user)
	l.list.Relevant = len(relevant)
	for _, item := range relevant {
		l.relevantTo[item] = user + 1
	}
	pooled := min(l.pooled(scoring), len(ranking.Items))
	l.pool.Reset(l.stage.HistoryOf(user).Key, ranking.Items[:pooled], ranking.Scores[:pooled])
	for _, cell := range l.scorings[scoring] {
		blocks, d := l.cellBlocks(cell), l.diversifier(cell)
		for at := range blocks {
			if d.Name == param.None {
				n := min(blocks[at].K, len(ranking.Items))
				l.list.AUC, l.list.Choice = ranking.AUC, nil
				l.record(&blocks[at], row, user, ranking.Items[:n], ranking.Scores[:n])
			} else {
				l.list.AUC, l.list.Choice = math.NaN(), l.pool.Choose(d, blocks[at].K)
				l.record(&blocks[at], row, user, l.list.Choice.Items, l.list.Choice.Scores)
			}
		}
	}
}

// record writes one list, with its metrics, into a row.
func (l *lister) record(block *result.Block, row int, user uint32, items []uint32, scores []float32) {
	block.Lengths[row] = uint32(len(items))
	copy(block.Items[row*block.Stride:], items)
	copy(block.Scores[row*block.Stride:], scores)

	l.list.K, l.list.Items, l.list.Hits = block.K, items, l.list.Hits[:0]
	for at, item := range items {
		if l.relevantTo[item] == user+1 {
			l.list.Hits = append(l.list.Hits, at)
		}
	}
	for m := range metric.PerUser {
		block.Metrics[m][row] = metric.PerUser[m].Of(&l.list)
	}
}
