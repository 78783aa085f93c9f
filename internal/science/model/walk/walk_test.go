package walk

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/modeltest"
	"github.com/meander/meander/test/testenv"
)

// everyWeighting returns cells of one pass that cover every weighting and kind of beta.
func everyWeighting(g *graph.Graph, shared ...string) []model.Cell {
	groups := modeltest.Groups(g, 3)
	adaptive := modeltest.Cell(Adaptive, groups, "beta_min=0.1", "beta_max=0.9")
	adaptive.Nested = map[string]model.Spec{"base": modeltest.Cell(TfidfRW, groups, shared...).Spec}
	with := func(settings ...string) []string { return slices.Concat(shared, settings) }
	return []model.Cell{
		modeltest.Cell(TRW, nil, shared...),
		modeltest.Cell(ANP3, nil, shared...),
		modeltest.Cell(NRRW, nil, with("beta=-0.4")...),
		modeltest.Cell(NRRW, nil, with("variant=diverse")...),
		modeltest.Cell(NRRW, groups, shared...),
		modeltest.Cell(TfidfRW, groups, with("variant=similar")...),
		modeltest.Cell(TfidfRW, nil, with("variant=diverse", "beta=1")...),
		adaptive,
	}
}

func withStrengths(g *graph.Graph) *graph.Graph {
	for edge := range g.Users.Edge {
		g.Strength = append(g.Strength, float32(1+edge%5)/2)
	}
	return g
}

// drawSteps returns settings for the first and the last step.
func drawSteps(t *rapid.T) []string {
	return []string{
		"recency=" + rapid.SampledFrom([]string{"0", "1.5", "7"}).Draw(t, "recency"),
		"strength=" + rapid.SampledFrom([]string{"0", "2"}).Draw(t, "strength"),
		"forward=" + rapid.SampledFrom([]string{"0", "0", "2", "6"}).Draw(t, "forward"),
	}
}

func drawEngine(t *rapid.T) string {
	return "engine=" + rapid.SampledFrom([]string{engineWalk, engineExact}).Draw(t, "engine")
}

// anonymous scores every history as a stranger's basket.
type anonymous struct{ model.Scorer }

func (a anonymous) Score(histories []graph.History, sink model.Sink) {
	for n := range histories {
		histories[n].User = graph.Stranger
	}
	a.Scorer.Score(histories, sink)
}

func TestABasketScoresAsAnUnclassifiedUserWithThoseItemsDoes(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		g := withStrengths(modeltest.Draw(t))
		cells := everyWeighting(g, append(drawSteps(t), "walks=300", drawEngine(t))...)
		baskets := modeltest.Scores(g, anonymous{modeltest.Open(g, 1, cells...)}, len(cells), model.Block)
		groups := cells[len(cells)-1].Groups
		clear(groups.Seeks)
		clear(groups.Percentile)
		for n, want := range modeltest.Scores(g, modeltest.Open(g, 1, cells...), len(cells), model.Block) {
			modeltest.Near(t, baskets[n], want, 0, 0)
		}
	})
}

func TestExactMatchesTheNaiveReference(t *testing.T) {
	var alone, inLanes int
	testenv.Property(t, func(t *rapid.T) {
		g := withStrengths(modeltest.Draw(t))
		cells := everyWeighting(g, append(drawSteps(t), "engine=exact")...)
		for n, got := range modeltest.Scores(g, modeltest.Open(g, 2, cells...), len(cells), model.Block) {
			modeltest.Near(t, got, moments(g, cells[n], 1), 1e-4, 0)
		}
		if work := newExactWork(g, nil); work.alone(g.Users.Row(0)) <= work.inLane {
			alone++
		} else {
			inLanes++
		}
	})
	if alone == 0 || inLanes == 0 {
		t.Errorf("one way went untested: %d users alone, %d in lanes", alone, inLanes)
	}
}

func TestAnyChoiceOfHubsMatchesTheNaiveReference(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		g := modeltest.Draw(t)
		cell := modeltest.Cell(P3, nil, "beta=0.5", "recency="+rapid.SampledFrom([]string{"0", "1.5"}).Draw(t, "recency"))
		items := rapid.SliceOfDistinct(rapid.Uint32Range(0, uint32(g.Items.Len()-1)), rapid.ID).Draw(t, "hubs")
		h, err := fitHubs(t.Context(), hubsFit.Whole(g, 2), items, rapid.SampledFrom([]int{300, 1 << 20}).Draw(t, "room"))
		if err != nil {
			t.Fatal(err)
		}
		work := newExactWork(g, h.sizes())
		work.inLane = math.Inf(1)
		scorer := newExact(newPass(model.Pass{Graph: g, Cells: []model.Cell{cell}}), h, work)
		modeltest.Near(t, modeltest.Scores(g, scorer, 1, model.Block)[0], moments(g, cell, 1), 1e-4, 0)
	})
}

func TestWeightedWalksLeaveAnotherModelsHubsAlone(t *testing.T) {
	g := modeltest.Random(1, 2000, 100, 3)
	fitted, err := hubsFit.Compute(t.Context(), g, 1)
	if err != nil || len(fittedHubs(fitted).values) == 0 {
		t.Fatal("no hubs were fitted:", err)
	}
	cell := modeltest.Cell(TfidfRW, nil, "engine=exact")
	scorer := open(model.Pass{Graph: g, Cells: []model.Cell{cell}, Fitted: map[string]array.Set{hubsFit.Key: fitted}})()
	modeltest.Near(t, modeltest.Scores(g, scorer, 1, model.Block)[0], moments(g, cell, 1), 1e-4, 0)
}

func TestHubsPayOnlyWhereManyUsersShareItems(t *testing.T) {
	if hubsFit.Pays(modeltest.Random(1, 2000, 3000, 100)) || !hubsFit.Pays(modeltest.Random(1, 200_000, 300, 6)) {
		t.Error("hubs must be fitted for many users of few items, and not for a small graph")
	}
}

func TestScoresDependOnNoOtherCellOrUser(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		g := modeltest.Draw(t)
		cells := everyWeighting(g, append(drawSteps(t), "walks=1500", drawEngine(t))...)
		n := rapid.IntRange(0, len(cells)-1).Draw(t, "cell")
		together := modeltest.Scores(g, modeltest.Open(g, 1, cells...), len(cells), rapid.IntRange(1, model.Block).Draw(t, "block"))
		modeltest.Near(t, together[n], modeltest.Score(g, cells[n]), 0, 0)
	})
}

// arranged opens a sampler with regions of 2^shift users, and blocks of size parties.
func arranged(g *graph.Graph, cells []model.Cell, shift uint, size int) model.Scorer {
	s := modeltest.Open(g, 1, cells...).(*sampler)
	s.cut(g, shift)
	s.size = size
	return s
}

func TestWalksThroughManyRegionsDependOnNoOtherCellOrUser(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		g, shift := withStrengths(modeltest.Draw(t)), rapid.UintRange(0, 5).Draw(t, "shift")
		cells := everyWeighting(g, append(drawSteps(t), "walks="+rapid.SampledFrom([]string{"1", "30", "2500"}).Draw(t, "walks"))...)
		n := rapid.IntRange(0, len(cells)-1).Draw(t, "cell")
		together := modeltest.Scores(g, arranged(g, cells, shift, rapid.IntRange(2, 70).Draw(t, "size")), len(cells), model.Block)
		modeltest.Near(t, together[n], modeltest.Scores(g, arranged(g, cells[n:n+1], shift, 1), 1, 1)[0], 0, 0)
	})
}

func TestNarrowEdgesGiveTheSameWalks(t *testing.T) {
	g, cell := modeltest.Random(1, 50, 400, 20), modeltest.Cell(TRW, nil)
	wide := modeltest.Score(g, cell)
	g.AddNarrow()
	modeltest.Near(t, modeltest.Score(g, cell), wide, 0, 0)
}

// spread returns the mean squared z-score of sampled scores, which is near 1
// for unbiased and independent walks. It is higher under bias, and lower if the
// walks are stratified.
func spread(got, mean, square modeltest.Table, walks float64) float64 {
	sum, n := 0.0, 0.0
	for u := range mean {
		for i, m := range mean[u] {
			// Leave out the items that too few walks reach for a normal law.
			if math.IsInf(m, -1) || walks*m*m/square[u][i] < 20 {
				continue
			}
			gap := max(got[u][i], 0) - m
			sum, n = sum+gap*gap*walks/(square[u][i]-m*m), n+1
		}
	}
	return sum / n
}

func TestWalksScatterAroundTheExpectationAsIndependentOnesDo(t *testing.T) {
	for _, c := range []struct {
		g     *graph.Graph
		walks int
		steps string
		shift uint
	}{
		{modeltest.Random(1, 150, 60, 20), 15_000, "", 8},
		{modeltest.Random(2, 150, 60, 20), 15_000, "recency=2", 3},
		{withStrengths(modeltest.Random(5, 150, 60, 20)), 15_000, "strength=1.5 forward=3", 5},
		{modeltest.Random(3, 100, 60, 20), 2*round + 7, "forward=6 recency=4", 7},
		{modeltest.Random(4, 400, 5000, 2), 1_100, "", 1}, // little of the catalogue is reached
	} {
		cells := everyWeighting(c.g, append(strings.Fields(c.steps), fmt.Sprint("walks=", c.walks))...)
		for n, got := range modeltest.Scores(c.g, arranged(c.g, cells, c.shift, 40), len(cells), model.Block) {
			if s := spread(got, moments(c.g, cells[n], 1), moments(c.g, cells[n], 2), float64(c.walks)); !(0.9 < s && s < 1.1) {
				t.Errorf("%s: the mean squared z-score is %.3f", cells[n].Key(), s)
			}
		}
	}
}

// Walks that favour recent items stand in for a sampler that is biased.
func TestABiasedSamplerFailsThatTest(t *testing.T) {
	g := modeltest.Random(3, 100, 60, 20)
	fair, biased := modeltest.Cell(TRW, nil), modeltest.Cell(TRW, nil, "walks=131079", "recency=20")
	if s := spread(modeltest.Score(g, biased), moments(g, fair, 1), moments(g, fair, 2), 131_079); s < 1.1 {
		t.Errorf("the bias went unnoticed: the mean squared z-score is %.3f", s)
	}
}

func TestMeanJaccardOfManyUsersIsEstimatedClosely(t *testing.T) {
	// Each user has one item: half have one of 50, and half one of 500 others.
	const users = 2 * 15_000
	rows := make([][]uint32, users)
	for user := range users / 2 {
		rows[2*user], rows[2*user+1] = []uint32{uint32(user % 50)}, []uint32{uint32(50 + user%500)}
	}
	got, err := meanJaccard(t.Context(), modeltest.Graph(rows), 2)
	if want := (299.0 + 29.0) / 2 / (users - 1); err != nil || math.Abs(got/want-1) > 0.04 {
		t.Errorf("got %g, %v; want about %g", got, err, want)
	}
}

func TestAdaptiveRefusesWhatItCannotAdapt(t *testing.T) {
	for name, c := range map[string]struct {
		base    model.Cell
		setting string
		refused bool
	}{
		"a walk model":    {modeltest.Cell(ANP3, nil), "beta_max=1", false},
		"another model":   {modeltest.Cell(&model.Definition{Name: "popular"}, nil), "beta_max=1", true},
		"a beta of its":   {modeltest.Cell(TRW, nil, "beta=0.5"), "beta_max=1", true},
		"a falling range": {modeltest.Cell(TRW, nil), "beta_min=0.9", true},
	} {
		cell := modeltest.Cell(Adaptive, nil, c.setting)
		cell.Nested = map[string]model.Spec{"base": c.base.Spec}
		if err := cell.Check(cell.Spec); (err != nil) != c.refused {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
