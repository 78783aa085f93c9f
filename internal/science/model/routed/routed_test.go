package routed

import (
	"testing"

	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/modeltest"
	"github.com/meander/meander/internal/science/model/neighbor"
	"github.com/meander/meander/internal/science/model/walk"
)

func TestEachUserGetsTheirGroupsModelUnderEachSegmentation(t *testing.T) {
	g := modeltest.Random(1, 90, 50, 12)
	var cells []model.Cell
	for _, every := range []int{2, 3} {
		groups := modeltest.Groups(g, every)
		cell := modeltest.Cell(Routed, groups)
		cell.Nested = map[string]model.Spec{
			"seeking": modeltest.Cell(walk.NRRW, groups, "walks=300").Spec,
			"others":  modeltest.Cell(neighbor.ItemKNN, groups).Spec,
		}
		cells = append(cells, cell)
	}
	for n, got := range modeltest.Scores(g, modeltest.Open(g, 1, cells...), len(cells), model.Block) {
		groups := cells[n].Groups
		want := modeltest.Score(g, model.Cell{Spec: cells[n].Nested["others"], Groups: groups})
		for user, scores := range modeltest.Score(g, model.Cell{Spec: cells[n].Nested["seeking"], Groups: groups}) {
			if groups.Seeking(uint32(user)) {
				want[user] = scores
			}
		}
		modeltest.Near(t, got, want, 0, 0)
	}
}
