package reducer

import (
	"context"
	"math"
	"slices"

	"github.com/meander/meander/formats/result"
	"github.com/meander/meander/internal/science/metric"
	"github.com/meander/meander/internal/science/stats"
	"github.com/meander/meander/shard"
)

// fallbackMetric is tested where the selected metric is no mean over users.
const fallbackMetric = "ndcg"

// Test is Student's paired test of a pick against the best one, over the users
// that both have a figure for. Each user counts once, with their mean over a
// setting's folds and seeds.
type Test struct {
	Metric string `json:"metric"`
	Users  int    `json:"users"`
	// Difference is the pick's mean less the best's. Its 95% interval reaches
	// Margin on each side.
	Difference float64 `json:"difference"`
	Margin     float64 `json:"margin"`
	P          float64 `json:"p"`
	// Corrected is P after Holm's correction for the leaderboard's number of tests.
	Corrected float64 `json:"p_corrected"`
}

// userMeans has each user's figures for one pick, by the user's number in the
// data set, which all folds share.
type userMeans []struct {
	sum float64
	n   int
}

// testPicks reads one column of the picks' shards again, since the picks are not
// known until all is reduced. It holds a figure for each model and user.
func (s *source) testPicks(ctx context.Context, board *Leaderboard) error {
	if len(board.Picks) < 2 {
		return nil
	}
	name := s.run.Sweep.Evaluate.Select.Metric
	if metric.Index(name) >= len(metric.PerUser) {
		name = fallbackMetric
	}
	means, err := s.gather(ctx, board, name)
	if err != nil {
		return err
	}
	var tests []*Test
	var p []float64
	for n := 1; n < len(means); n++ {
		if sample := differences(means[n], means[0]); sample.Len() >= 2 {
			test := &Test{
				Metric: name, Users: sample.Len(),
				Difference: sample.Mean(), Margin: stats.Intervals{}.Margin(sample), P: sample.P(),
			}
			board.Picks[n].Test, tests, p = test, append(tests, test), append(p, test.P)
		}
	}
	for n, corrected := range stats.Holm(p) {
		tests[n].Corrected = corrected
	}
	return nil
}

// gather returns each pick's figures for one metric.
func (s *source) gather(ctx context.Context, board *Leaderboard, name string) ([]userMeans, error) {
	means, byCell := make([]userMeans, len(board.Picks)), map[int]*userMeans{}
	for n, pick := range board.Picks {
		for _, cell := range pick.Cells {
			byCell[cell] = &means[n]
		}
	}
	hasPick := func(pass shard.Pass) bool {
		stage := s.run.Stages[pass.Stage]
		return stage.Split == board.Shown.Split && stage.Group == board.Shown.Group &&
			slices.ContainsFunc(pass.Cells, func(cell int) bool { return byCell[cell] != nil })
	}
	var buffer []float64
	err := s.rescan(ctx, s.shards(hasPick), func(from shard.Shard, group *result.RowGroup) error {
		column, err := group.Metric(name, buffer)
		if column == nil {
			return err
		}
		buffer = column
		pass := s.run.Passes[from.Pass]
		for b, key := range group.Keys {
			if own := byCell[pass.Cells[key.Cell]]; own != nil && key.K == board.Shown.K {
				for n, user := range group.Users {
					own.add(int(s.holdouts[pass.Stage].UserRef[user]), column[b*len(group.Users)+n])
				}
			}
		}
		return err
	})
	return means, err
}

func (m *userMeans) add(user int, value float64) {
	if math.IsNaN(value) {
		return
	}
	if missing := user + 1 - len(*m); missing > 0 {
		*m = append(*m, make(userMeans, missing)...)
	}
	(*m)[user].sum += value
	(*m)[user].n++
}

func differences(a, b userMeans) (sample stats.Sample) {
	for user := range min(len(a), len(b)) {
		sample.Add(a[user].sum/float64(a[user].n) - b[user].sum/float64(b[user].n)) // NaN unless both have one
	}
	return sample
}
