package explore

import (
	"context"
	"slices"

	"github.com/meander/meander/internal/science/diversify"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/rank"
)

// cellScorer gives one cell's candidates on a stage. It keeps the last user's,
// so that zooming in reuses their scores, distances and tree. It is its own
// scorer's model.Sink.
type cellScorer struct {
	stage   *openStage
	scorer  model.Scorer
	ranker  *rank.Ranker
	release func()

	pool   *diversify.Pool
	filled bool // pool has the best depth candidates of user
	user   uint32
	depth  int
}

func (e *Explorer) scorer(ctx context.Context, s *openStage, cell int) (*cellScorer, error) {
	key := [2]int{s.Index, cell}
	if e.scorers[key] != nil {
		return e.scorers[key], nil
	}
	newScorer, release, err := s.Scorers(ctx, []int{cell})
	if err != nil {
		return nil, err
	}
	e.scorers[key] = &cellScorer{
		stage: s, scorer: newScorer(), ranker: rank.New(s.Graph, s.Holdout), release: release,
		pool: diversify.NewPool(s.space.Measurer()),
	}
	return e.scorers[key], nil
}

// candidates returns a user's depth best-scored items.
func (c *cellScorer) candidates(user uint32, depth int) *diversify.Pool {
	if _, basket := c.stage.Holdout.Guest(user); basket || !c.filled || c.user != user || c.depth != depth {
		c.filled, c.user, c.depth = false, user, depth
		c.scorer.Score([]graph.History{c.stage.HistoryOf(user)}, c)
		c.filled = true
	}
	return c.pool
}

func (c *cellScorer) User(_ int, reach []uint32) {
	c.ranker.Start(c.stage.Holdout.Excluded(c.stage.Graph, c.user), nil, reach)
}

func (c *cellScorer) Scores(_ int, scores []float32) { c.fill(c.ranker.Rank(scores, c.depth)) }

func (c *cellScorer) Common(_ int, scores []float32) { c.fill(c.ranker.RankCommon(scores, c.depth)) }

func (c *cellScorer) Best(scores []float32, n int) []uint32 { return c.ranker.Rank(scores, n).Items }

func (c *cellScorer) fill(ranking rank.Ranking) {
	c.pool.Reset(c.stage.HistoryOf(c.user).Key, slices.Clone(ranking.Items), slices.Clone(ranking.Scores))
}
