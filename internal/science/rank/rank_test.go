package rank

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/test/testenv"
)

// task is one user's scores over a catalogue, of which the last cold items have no training edge.
type task struct {
	scores                 []float32
	cold                   int
	seen, relevant, barred []uint32
}

func (c task) ranker() *Ranker {
	g := graph.New(sparse.NewCSR([][]uint32{c.seen}), len(c.scores), nil)
	return New(g, &graph.Holdout{Edges: sparse.NewCSR([][]uint32{c.relevant}), Limit: len(c.scores) + c.cold, Barred: c.barred})
}

func TestCasesWorkedByHand(t *testing.T) {
	none := model.None
	for name, c := range map[string]struct {
		task
		top []uint32
		auc float64
	}{
		"perfect":           {task{scores: []float32{9, 1, 3, 2}, seen: []uint32{0}, relevant: []uint32{2}}, []uint32{2, 3}, 1},
		"reversed":          {task{scores: []float32{9, -1, 3, 2}, seen: []uint32{0}, relevant: []uint32{1}}, []uint32{2, 3}, 0},
		"a constant scorer": {task{scores: []float32{1, 1, 1, 1, 1}, seen: []uint32{1}, relevant: []uint32{3, 4}}, []uint32{0, 2}, 0.5},
		// Item 2 loses to 3, ties with 1 and beats 0 and 4.
		"a tie": {task{scores: []float32{1, 2, 2, 3, none}, relevant: []uint32{2}}, []uint32{3, 1}, 2.5 / 4},
		// Item 1 loses to 2 and ties with 0 and 3.
		"a short list":  {task{scores: []float32{none, none, 5, none}, relevant: []uint32{1}}, []uint32{2}, 1.0 / 3},
		"an empty list": {task{scores: []float32{7, none, none}, seen: []uint32{0}, relevant: []uint32{1}}, nil, 0.5},
		"barred":        {task{scores: []float32{9, 8, 1, 2}, seen: []uint32{0}, barred: []uint32{0, 1}, relevant: []uint32{3}}, []uint32{3, 2}, 1},
		// Item 0 beats 1 and 3; the cold item 2 loses to 1 and ties with 3.
		"cold items": {task{scores: []float32{2, 1}, cold: 2, relevant: []uint32{0, 2}}, []uint32{0, 1}, 2.5 / 4},
	} {
		r := c.ranker()
		r.User(0, nil)
		if got := r.Rank(c.scores, 2); !slices.Equal(got.Items, c.top) || got.AUC != c.auc {
			t.Errorf("%s: got %v with AUC %g, want %v with %g", name, got.Items, got.AUC, c.top, c.auc)
		}
	}
}

func drawTask(t *rapid.T, random *rand.Rand) task {
	c := task{scores: make([]float32, rapid.SampledFrom([]int{3, 70, 300, 2500, 9000}).Draw(t, "items")), cold: random.IntN(3)}
	levels, unscored := rapid.SampledFrom([]int{1, 5, 1e6}).Draw(t, "levels"), random.Float64()
	for item := range uint32(len(c.scores) + c.cold) {
		switch role := random.IntN(10); {
		case role < 4:
			c.relevant = append(c.relevant, item)
		case int(item) >= len(c.scores):
		case role == 4:
			c.seen = append(c.seen, item)
		case role == 5:
			c.barred = append(c.barred, item)
		case role == 6:
			c.seen, c.barred = append(c.seen, item), append(c.barred, item)
		}
	}
	for item := range c.scores {
		if c.scores[item] = float32(random.IntN(levels)) * float32(1-2*random.IntN(2)); random.Float64() < unscored {
			c.scores[item] = model.None
		}
	}
	return c
}

// naive sorts the whole catalogue, and looks at every pair.
func (c task) naive(n int) (top []uint32, auc float64) {
	scores := append(slices.Clone(c.scores), slices.Repeat([]float32{model.None}, c.cold)...)
	right, pairs := 0.0, 0.0
	for item := range uint32(len(scores)) {
		if slices.Contains(c.seen, item) || slices.Contains(c.barred, item) {
			continue
		}
		if scores[item] != model.None {
			top = append(top, item)
		}
		if !slices.Contains(c.relevant, item) {
			for _, relevant := range c.relevant {
				right, pairs = right+float64(1+cmp.Compare(scores[relevant], scores[item]))/2, pairs+1
			}
		}
	}
	slices.SortStableFunc(top, func(a, b uint32) int { return cmp.Compare(scores[b], scores[a]) })
	return top[:min(n, len(top))], right / pairs
}

func TestDenseAndSparseScoresRankAsANaiveSortDoes(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		c, n := drawTask(t, random), rapid.IntRange(1, 200).Draw(t, "n")
		top, auc := c.naive(n)

		reach, reached := []uint32{}, []float32{}
		for _, item := range random.Perm(len(c.scores)) {
			if c.scores[item] != model.None {
				reach, reached = append(reach, uint32(item)), append(reached, c.scores[item])
			}
		}
		r := c.ranker()
		check := func(reach []uint32, scores []float32) {
			r.User(0, reach)
			got := r.Rank(slices.Clone(scores), n)
			if !slices.Equal(got.Items, top) || got.AUC != auc && (!math.IsNaN(auc) || !math.IsNaN(got.AUC)) {
				t.Fatalf("got %v with AUC %g, want %v with %g", got.Items, got.AUC, top, auc)
			}
			for at, item := range top {
				if got.Scores[at] != c.scores[item] {
					t.Fatalf("item %d has the score %g, not %g", item, c.scores[item], got.Scores[at])
				}
			}
		}
		check(reach, reached)
		check(nil, c.scores)
		check(reach, reached)
	})
}

func TestCommonScoresRankAsANaiveSortDoes(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		c, n := drawTask(t, random), rapid.IntRange(1, 200).Draw(t, "n")
		r := c.ranker()
		for _, unscored := range []float32{-3, 2} { // the second scores must replace the first
			c := c
			c.scores = slices.Clone(c.scores)
			for item, score := range c.scores {
				if score == model.None {
					c.scores[item] = unscored
				}
			}
			top, auc := c.naive(n)
			r.User(0, nil)
			if got := r.RankCommon(c.scores, n); !slices.Equal(got.Items, top) || cmp.Compare(got.AUC, auc) != 0 {
				t.Fatalf("got %v with AUC %g, want %v with %g", got.Items, got.AUC, top, auc)
			}
		}
	})
}

func TestZerosOfEitherSignTie(t *testing.T) {
	minus := float32(math.Copysign(0, -1))
	if items, _ := new(Top).Best(nil, []float32{minus, 0, minus, 0}, 3); !slices.Equal(items, []uint32{0, 1, 2}) {
		t.Errorf("the best are %v", items)
	}
}
