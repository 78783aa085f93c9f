package explore

import (
	"fmt"

	"github.com/meander/meander/internal/support/sweep"
)

// Site is how the page is served.
type Site struct {
	// Label returns what tells a cell from the others of its model, data set and fold.
	Label func(*sweep.Cell) string
	// Picks has the cells of each model's best setting, by id. Those of a data set's best are true.
	Picks map[string]bool
	// Hosts are the names to answer under, beside localhost and IP addresses.
	Hosts []string
}

// Overview is what the page needs to know about a run.
type Overview struct {
	Run   string `json:"run"`
	Cells []Cell `json:"cells"`
	// K is the length to show first.
	K       int   `json:"k"`
	Cutoffs []int `json:"cutoffs"`
}

// Cell is one of a run's cells, as people know it.
type Cell struct {
	ID      string `json:"id"`
	Model   string `json:"model"`
	Label   string `json:"label"`
	Dataset string `json:"dataset"`
	// Place is the data set, with the fold where there are several.
	Place string `json:"place"`
	// Best is set for a data set's best setting. Mark has the words for that, or for a model's best.
	Best bool   `json:"best,omitempty"`
	Mark string `json:"mark,omitempty"`
}

func (e *Explorer) overview(site Site) Overview {
	evaluate, folded := e.run.Sweep.Evaluate, map[string]bool{}
	overview := Overview{Run: e.run.Name, K: evaluate.Select.K, Cutoffs: evaluate.K}
	for _, cell := range e.run.Cells {
		folded[cell.Dataset] = folded[cell.Dataset] || cell.Fold > 0
	}
	for _, cell := range e.run.Cells {
		shown := Cell{ID: cell.ID, Model: cell.Model.Name, Label: site.Label(&cell), Dataset: cell.Dataset, Place: cell.Dataset}
		if folded[cell.Dataset] {
			shown.Place += fmt.Sprintf(", fold %d", cell.Fold)
		}
		if best, picked := site.Picks[cell.ID]; best {
			shown.Best, shown.Mark = true, "best"
		} else if picked {
			shown.Mark = "best " + cell.Model.Name
		}
		overview.Cells = append(overview.Cells, shown)
	}
	return overview
}
