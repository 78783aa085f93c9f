package metric

import (
	"math"
	"testing"
)

func checkFigure(t *testing.T, what string, got, want float64) {
	t.Helper()
	if math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > 1e-12 {
		t.Errorf("%s: got %g, want %g", what, got, want)
	}
}

func TestListsWorkedByHand(t *testing.T) {
	nan, second := math.NaN(), 1/math.Log2(3)
	measured := []UserMetric{precision, recall, ndcg, averagePrecision, mrr, hitRate, surprisal}
	for name, c := range map[string]struct {
		list List
		want []float64
	}{
		"hits at 1 and 3": {
			List{K: 4, Items: []uint32{0, 1, 2, 3}, Hits: []int{0, 2}, Relevant: 3},
			[]float64{0.5, 2.0 / 3, 1.5 / (1.5 + second), (1 + 2.0/3) / 3, 1, 1, 2.5},
		},
		"more relevant than k": {
			List{K: 2, Items: []uint32{0, 1}, Hits: []int{0, 1}, Relevant: 8},
			[]float64{1, 0.25, 1, 1, 1, 1, 1.5},
		},
		"a short list": {
			List{K: 5, Items: []uint32{3, 1}, Hits: []int{1}, Relevant: 1},
			[]float64{0.2, 1, second, 0.5, 0.5, 1, 3},
		},
		"an empty list":    {List{K: 5, Relevant: 2}, []float64{0, 0, 0, 0, 0, 0, nan}},
		"nothing held out": {List{K: 5, Items: []uint32{2}}, []float64{nan, nan, nan, nan, nan, nan, 3}},
	} {
		c.list.Surprisal = []float64{1, 2, 3, 4}
		for n, m := range measured {
			checkFigure(t, name+": "+m.Name, m.Of(&c.list), c.want[n])
		}
	}
}

func TestGroupsWorkedByHand(t *testing.T) {
	for name, c := range map[string]struct {
		counts []uint32
		want   []float64
	}{
		"even":     {[]uint32{3, 3, 3, 3}, []float64{math.Log(4), 1, 1}},
		"one item": {[]uint32{9}, []float64{0, 2.0 / 5, 0.25}},
		// The shares 0, 1/4, 1/4 and 1/2 weigh 4, 3, 2 and 1 fifths.
		"uneven":   {[]uint32{1, 1, 2}, []float64{1.5 * math.Ln2, 2 * 1.75 / 5, 0.75}},
		"no lists": {nil, []float64{math.NaN(), math.NaN(), 0}},
	} {
		for n, m := range []GroupMetric{entropy, gini, coverage} {
			checkFigure(t, name+": "+m.Name, m.Of(c.counts, 4), c.want[n])
		}
	}
}
