package registry_test

import (
	"testing"

	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/modeltest"
	"github.com/meander/meander/internal/science/model/registry"
	"github.com/meander/meander/internal/science/model/walk"
	"github.com/meander/meander/internal/science/param"
)

// eachModel runs a test on the default setting of every model that needs no file.
func eachModel(t *testing.T, test func(*testing.T, *graph.Graph, model.Cell)) {
	g := modeltest.Random(1, 150, 120, 15)
	groups := modeltest.Groups(g, 2)
	for _, def := range registry.Models {
		cell := modeltest.Cell(def, groups)
		cell.Nested = map[string]model.Spec{}
		for _, part := range def.Parts {
			inner, name := modeltest.Cell(walk.NRRW, groups).Spec, part.Name
			for _, p := range part.Each {
				inner.Values[p.Name], name = p.Default, param.Entry(part.Name, 0)
			}
			cell.Nested[name] = inner
		}
		if fits := cell.AllFits(); len(fits) == 0 || fits[0].Run != nil {
			t.Run(def.Name, func(t *testing.T) { test(t, g, cell) })
		}
	}
}

func TestScoresDependOnNeitherThreadsNorBlocks(t *testing.T) {
	eachModel(t, func(t *testing.T, g *graph.Graph, cell model.Cell) {
		want := modeltest.Scores(g, modeltest.Open(g, 1, cell), 1, 1)[0]
		for _, got := range modeltest.Scores(g, modeltest.Open(g, 3, cell, cell), 2, model.Block) {
			modeltest.Near(t, got, want, 0, 0)
		}
	})
}

type discard struct{}

func (discard) User(int, []uint32)    {}
func (discard) Scores(int, []float32) {}
func (discard) Common(int, []float32) {}

func TestAWarmScorerAllocatesNothing(t *testing.T) {
	eachModel(t, func(t *testing.T, g *graph.Graph, cell model.Cell) {
		scorer, users := modeltest.Open(g, 1, cell), g.Histories(nil, modeltest.Everyone(g)[:model.Block]...)
		if n := testing.AllocsPerRun(2, func() { scorer.Score(users, discard{}) }); n != 0 {
			t.Errorf("%v allocations for a block of users", n)
		}
	})
}
