package report

import "fmt"

// shownFailures is how many failed cells of a data set are named. selected.json has them all.
const shownFailures = 20

// failures names the cells of a data set that cannot be computed, with the cause of each.
func (v *view) failures(dataset int) (notes []string) {
	count := 0
	for _, failed := range v.Failed {
		cell := &v.run.Cells[failed.Index]
		if cell.Dataset != v.run.Datasets[dataset].Name {
			continue
		}
		if count++; count <= shownFailures {
			name := v.labels.Name(cell)
			notes = append(notes, fmt.Sprintf("Failed: %s (cell %s) cannot be computed, and is left out: %s.", name, cell.ID, failed.Cause))
		}
	}
	if count > shownFailures {
		notes = append(notes, fmt.Sprintf("Failed: %d more cells, which selected.json lists.", count-shownFailures))
	}
	return notes
}
