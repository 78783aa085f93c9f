package reducer

import (
	"errors"
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/metric"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
)

func TestPicks(t *testing.T) {
	cells := []sweep.Cell{
		cellOf("a", param.Values{"beta": "0"}), cellOf("a", param.Values{"beta": "1"}),
		cellOf("b", param.Values{"seed": "1"}), cellOf("b", param.Values{"seed": "2"}),
	}
	// One seed of b is the best cell on either split, but b's mean is the worst.
	figures := map[string][]float64{shard.Validation: {0.5, 0.375, 0.625, 0}, shard.Test: {0.375, 0.5, 0.625, 0}}
	both := []string{shard.Test, shard.Validation}
	for name, test := range map[string]struct {
		splits   []string
		rule     sweep.Select
		picks    []int
		unpicked []string
	}{
		"on validation":       {both, sweep.Select{Metric: "ndcg"}, []int{0, 2}, nil},
		"on test":             {both[:1], sweep.Select{Metric: "ndcg"}, []int{1, 2}, nil},
		"lower is better":     {both, sweep.Select{Metric: "medoid_weight"}, []int{2, 1}, nil},
		"a floor":             {both, sweep.Select{Metric: "ndcg", AtLeast: map[string]float64{"coverage": 0.2}}, []int{1, 2}, nil},
		"a ceiling":           {both, sweep.Select{Metric: "ndcg", AtMost: map[string]float64{"coverage": 0.125}}, []int{0}, []string{"b"}},
		"an impossible floor": {both, sweep.Select{Metric: "ndcg", AtLeast: map[string]float64{"recall": 0.55}}, nil, []string{"a", "b"}},
	} {
		test.rule.K = 5
		run := madeUp{
			cells: cells, splits: test.splits, rule: test.rule, grain: users,
			figure: func(cell int, split string, _ uint32) float64 { return figures[split][cell] },
		}.store(t)
		selection := reduced(t, run, Options{}).Selection(run)
		choice := selection.Choices[0]
		var picks []int
		for _, pick := range choice.Picks {
			cell, err := run.FindCell(pick.Cell)
			check(t, err)
			picks = append(picks, cell)
		}
		if !cmp.Equal(picks, test.picks) || !cmp.Equal(choice.Unpicked, test.unpicked) || choice.PickedOn != test.splits[len(test.splits)-1] {
			t.Errorf("%s: picked %v on %s, leaving %v", name, picks, choice.PickedOn, choice.Unpicked)
		}
		best, err := selection.Best("")
		if picks == nil && !errors.Is(err, fault.ErrInput) || picks != nil && best != cells[picks[0]].ID {
			t.Errorf("%s: the best is %q (%v)", name, best, err)
		}
	}
}

// The expected values are from SciPy 1.18's ttest_rel, ttest_1samp and
// confidence_interval on the same figures, with b's two seeds averaged by user.
func TestUncertaintyAgainstSciPy(t *testing.T) {
	cells := []sweep.Cell{
		cellOf("a", nil), cellOf("b", param.Values{"seed": "1"}), cellOf("b", param.Values{"seed": "2"}), cellOf("c", nil),
	}
	run := madeUp{
		cells: cells, splits: []string{shard.Test}, rule: sweep.Select{Metric: "ndcg", K: 5}, cuts: []int{17}, grain: 7,
		figure: func(cell int, _ string, user uint32) float64 {
			if cell == 3 && user < 5 {
				return math.NaN()
			}
			return float64(int(user)*(7+cell)%31)/31 - 0.06*float64(cell)
		},
	}.store(t)
	picks := reduced(t, run, Options{}).Leaderboards[0].Picks
	b, m := picks[1].Figures[Slice{shard.Test, "all", 5}], metric.Index("ndcg")
	got := []any{picks[0].Test, picks[1].Test, picks[2].Test, b.Means[m], b.Margins[m], b.Spreads[m]}
	want := []any{
		(*Test)(nil),
		&Test{"ndcg", 60, -0.08758064516, 0.0961968106, 0.07356003882, 0.07356003882},
		&Test{"ndcg", 55, -0.1741348974, 0.1223311144, 0.006112292273, 0.01222458455},
		0.3903763441, 0.07594764776, 0.04128591206,
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-8, 0)); diff != "" {
		t.Error(diff)
	}
}

func TestTwoExternalFilesAreTwoModels(t *testing.T) {
	run := madeUp{
		cells:  []sweep.Cell{cellOf("external", param.Values{"path": "a.csv"}), cellOf("external", param.Values{"path": "b.csv"})},
		splits: []string{shard.Test}, rule: sweep.Select{Metric: "ndcg", K: 5}, grain: users,
	}.store(t)
	if picks := reduced(t, run, Options{}).Leaderboards[0].Picks; len(picks) != 2 || picks[1].Test == nil {
		t.Errorf("got %d picks, want two with a paired test", len(picks))
	}
}

func TestBestNeedsOnePopulation(t *testing.T) {
	s := Selection{Choices: []Choice{{Dataset: "a", Group: "all", Best: "x"}, {Dataset: "b", Group: "seeking", Best: "y"}}}
	for dataset, want := range map[string]string{"a": "x", "": "", "b": "", "c": ""} {
		if got, err := s.Best(dataset); got != want || errors.Is(err, fault.ErrInput) != (want == "") {
			t.Errorf("Best(%q) = %q, %v", dataset, got, err)
		}
	}
}
