package walk

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/modeltest"
	"github.com/meander/meander/test/testenv"
)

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
	g := modeltest.Random(1, 400, 20, 3)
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
