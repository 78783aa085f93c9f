package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/job"
	"github.com/meander/meander/reducer/report"
	"github.com/meander/meander/shard"
)

// The flags by which a command chooses one of a run's cells.
var (
	cellFlag = &cli.StringFlag{
		Name: "cell", Value: job.BestCell,
		Usage: "the cell's `ID` from the report, or the start of it; best is the report's winner",
	}
	datasetFlag = &cli.StringFlag{Name: "dataset", Usage: "the data set's `NAME`, if the run has several"}
)

// cellLabeller returns a function that names a run's cells for people, as in
// "trw beta=0.4 diversify=pct-r candidates=30".
func cellLabeller(run *shard.Run) func(*sweep.Cell) string {
	labels := report.NewLabels(run.Cells)
	return func(cell *sweep.Cell) string {
		return strings.TrimSpace(cell.Model.Name + " " + labels.Cell(cell))
	}
}
