package compare

import (
	"fmt"
	"slices"

	"github.com/meander/meander/reducer"
)

// sameCells pairs each cell with itself.
func sameCells(after *Results) map[string]string {
	pairs := map[string]string{}
	for _, cell := range after.Run.Cells {
		pairs[cell.ID] = cell.ID
	}
	return pairs
}

// winners pairs the cells of after's best settings with before's, fold by fold,
// wherever both runs measured the data set in the same way.
func winners(before, after *Results) map[string]string {
	pairs := map[string]string{}
	for _, now := range after.selection.Choices {
		at := slices.IndexFunc(before.selection.Choices, func(c reducer.Choice) bool { return c.Dataset == now.Dataset && c.Group == now.Group })
		if at < 0 || before.Run.Sweep.Measurement(now.Dataset) != after.Run.Sweep.Measurement(now.Dataset) {
			continue
		}
		old, cells := bestCells(before.selection.Choices[at]), bestCells(now)
		for n := range min(len(old), len(cells)) {
			pairs[cells[n]] = old[n]
		}
	}
	return pairs
}

func bestCells(choice reducer.Choice) []string {
	if len(choice.Picks) == 0 {
		return nil
	}
	return choice.Picks[0].Cells
}

// lostBest returns a failure for each of before's best cells that after could not compute.
func lostBest(before, after *Results) (failures []Failure) {
	for _, choice := range before.selection.Choices {
		for _, failed := range after.selection.Failed {
			if slices.Contains(bestCells(choice), failed.Cell) {
				failures = append(failures, Failure{
					Dataset: choice.Dataset, Cell: failed.Cell,
					Reason: fmt.Sprintf("cell %s was the best, and can no longer be computed: %s", failed.Cell, failed.Cause),
				})
			}
		}
	}
	return failures
}
