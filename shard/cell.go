package shard

import (
	"strings"

	"github.com/meander/meander/internal/base/fault"
)

// FindCell returns the position in Cells of the one whose id is, or begins with, id.
func (r *Run) FindCell(id string) (int, error) {
	var found []int
	for n := range r.Cells {
		if strings.HasPrefix(r.Cells[n].ID, id) {
			found = append(found, n)
		}
	}
	switch len(found) {
	case 0:
		return 0, fault.Inputf("run %s has no cell %q; the ids are in the first column of %s",
			r.Name, id, r.Store.Where(r.Key("report", "metrics.csv")))
	case 1:
		return found[0], nil
	}
	return 0, fault.Inputf("the ids of %d cells begin with %q, such as %s and %s; give more of the id",
		len(found), id, r.Cells[found[0]].ID, r.Cells[found[1]].ID)
}
