package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/reducer"
	"github.com/meander/meander/reducer/report"
	"github.com/meander/meander/shard"
)

const bestCell = "best"

// The flags by which a command chooses one of a run's cells.
var (
	cellFlag = &cli.StringFlag{
		Name: "cell", Value: bestCell,
		Usage: "a cell's `ID`, or its beginning; best is the one that evaluate.select picks",
	}
	datasetFlag = &cli.StringFlag{Name: "dataset", Usage: "the data set's `NAME`, where a run has several and so several best cells"}
)

// chosenCell returns the position in run.Cells of what --cell names, in a data set unless that is empty.
func chosenCell(c *cli.Context, run *shard.Run, dataset string) (int, error) {
	id := c.String("cell")
	if id == bestCell {
		selection, err := reducer.ReadSelection(c.Context, run)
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

// cellLabeller returns a function that names a run's cells for people, as in
// "trw beta=0.4 diversify=pct-r candidates=30".
func cellLabeller(run *shard.Run) func(*sweep.Cell) string {
	labels := report.NewLabels(run.Cells)
	return func(cell *sweep.Cell) string {
		return strings.TrimSpace(cell.Model.Name + " " + labels.Cell(cell))
	}
}
