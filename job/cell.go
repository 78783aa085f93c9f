package job

import (
	"context"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/reducer"
	"github.com/meander/meander/shard"
)

// BestCell stands for the id of the cell that evaluate.select picks.
const BestCell = "best"

// ChooseCell returns the position in run.Cells of the cell whose id begins with
// id, or of [BestCell], in a data set unless that is empty.
func ChooseCell(ctx context.Context, run *shard.Run, id, dataset string) (int, error) {
	if id == BestCell {
		selection, err := reducer.ReadSelection(ctx, run)
		if err != nil {
			return 0, err
		}
		if id, err = selection.Best(dataset); err != nil {
			return 0, err
		}
	}
	cell, err := run.FindCell(id)
	if err == nil && dataset != "" && dataset != run.Cells[cell].Dataset {
		return 0, fault.Inputf("cell %s is of the data set %s; leave out --dataset, or give another cell", id, run.Cells[cell].Dataset)
	}
	return cell, err
}

// checkComputable refuses a cell that a run, or a child of it, has found it cannot compute.
func checkComputable(ctx context.Context, run *shard.Run, id string) error {
	uncomputable, err := run.Uncomputable(ctx)
	for _, failed := range uncomputable.Cells {
		if failed.Cell == id {
			return fault.Inputf("cell %s cannot be computed: %s", id, failed.Cause)
		}
	}
	return err
}
