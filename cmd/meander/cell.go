package main

import (
	"github.com/urfave/cli/v3"

	"github.com/meander/meander/job"
)

// The flags by which a command chooses one of a run's cells.
var (
	cellFlag = &cli.StringFlag{
		Name: "cell", Value: job.BestCell,
		Usage: "the cell's `ID` from the report, or the start of it; best is the report's winner",
	}
	datasetFlag = &cli.StringFlag{Name: "dataset", Usage: "the data set's `NAME`, if the run has several"}
)
