package compute

import (
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/rank"
)

// thread is one goroutine's way from users to rows. It is its scorer's model.Sink.
type thread struct {
	scorer model.Scorer
	ranker *rank.Ranker
	lister *lister

	histories []graph.History
	users     []uint32 // of the batch
	first     int      // the row of the scorer's first user
	row       int      // the row of the current user
}

func newThread(p *pass) *thread {
	return &thread{
		scorer: p.newScorer(),
		ranker: rank.New(p.stage.Graph, p.stage.Holdout),
		lister: newLister(p),
	}
}

// score fills the rows from from up to to of the batch of users.
func (t *thread) score(users []uint32, from, to int) {
	t.users, t.first = users, from
	t.histories = t.histories[:0]
	for _, user := range users[from:to] {
		t.histories = append(t.histories, t.lister.stage.HistoryOf(user))
	}
	t.scorer.Score(t.histories, t)
}

func (t *thread) User(at int, reach []uint32) {
	t.row = t.first + at
	t.ranker.User(t.users[t.row], reach)
}

func (t *thread) Scores(scoring int, scores []float32) {
	t.lister.fill(scoring, t.row, t.users[t.row], t.ranker.Rank(scores, t.lister.depth(scoring)))
}

func (t *thread) Common(scoring int, scores []float32) {
	t.lister.fill(scoring, t.row, t.users[t.row], t.ranker.RankCommon(scores, t.lister.depth(scoring)))
}

func (t *thread) Best(scores []float32, n int) []uint32 { return t.ranker.Rank(scores, n).Items }
