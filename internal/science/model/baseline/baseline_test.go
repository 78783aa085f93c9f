package baseline

import (
	"math"
	"slices"
	"testing"

	"github.com/meander/meander/internal/science/model/modeltest"
)

func TestPopularCountsUsers(t *testing.T) {
	got := modeltest.Score(modeltest.Graph([][]uint32{{0, 1}, {1, 2}, {1, 2}}), modeltest.Cell(Popular, nil))
	modeltest.Near(t, got, slices.Repeat(modeltest.Table{{1, 3, 2}}, 3), 0, 0)
}

func TestRandomIsUniformAndDiffersByUserAndSeed(t *testing.T) {
	g := modeltest.Random(1, 100, 100, 3)
	one, two := modeltest.Score(g, modeltest.Cell(Random, nil)), modeltest.Score(g, modeltest.Cell(Random, nil, "seed=2"))
	if slices.Equal(one[0], one[1]) || slices.Equal(one[0], two[0]) {
		t.Error("two users or seeds have the same scores")
	}
	var tenths [10]int
	for _, score := range slices.Concat(one...) {
		tenths[int(10*score)]++
	}
	if slices.Min(tenths[:]) < 880 || slices.Max(tenths[:]) > 1120 { // four standard deviations
		t.Errorf("scores by tenth: %v", tenths)
	}
}

func TestPathsCountsThreeStepPaths(t *testing.T) {
	// The first user shares two items with themself, and one with each of the others.
	got := modeltest.Score(modeltest.Graph([][]uint32{{0, 1}, {1, 2}, {1, 2}}), modeltest.Cell(Paths, nil))
	modeltest.Near(t, got, modeltest.Table{{2, 4, 2}, {1, 5, 4}, {1, 5, 4}}, 0, 0)
}

func TestPopularHalvesAUserEveryHalfLife(t *testing.T) {
	g := modeltest.Graph([][]uint32{{0, 1}, {1, 2}, {1, 2}})
	g.Days = []float32{0, 10, 20, 5, 30, 5}
	got := modeltest.Score(g, modeltest.Cell(Popular, nil, "half_life=10"))
	modeltest.Near(t, got, slices.Repeat(modeltest.Table{{1, 0.875, math.Sqrt2}}, 3), 1e-6, 0)
}
