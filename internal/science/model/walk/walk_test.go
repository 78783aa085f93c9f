package walk

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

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

func TestScoresDependOnNoOtherCellOrUser(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		g := modeltest.Draw(t)
		cells := everyWeighting(g, append(drawSteps(t), "walks=1500", drawEngine(t))...)
		n := rapid.IntRange(0, len(cells)-1).Draw(t, "cell")
		together := modeltest.Scores(g, modeltest.Open(g, 1, cells...), len(cells), rapid.IntRange(1, model.Block).Draw(t, "block"))
		modeltest.Near(t, together[n], modeltest.Score(g, cells[n]), 0, 0)
	})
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
