package main

import (
	"github.com/urfave/cli/v2"

	"github.com/meander/meander/internal/support/sweep"
)

func init() {
	register(&cli.Command{
		Name: "tune", Category: launch, Usage: "find the best recommender for a data set", ArgsUsage: "DATA",
		Description: `Tunes every model that suits the data on a validation set, blends them, and reports
each model's best setting on the test set. It is run with a sweep that has only the
data and search: {}, and it resumes in the same way. DATA is a data file or folder.
To choose the models, the metric or the effort, write that sweep and use run.

Example:
   meander tune data/ml-1m
   meander export ml-1m@latest --cell best --out lists.parquet`,
		Flags:  runFlags(),
		Action: func(c *cli.Context) error { return runSweep(c, sweep.LoadSearch) },
	})
}
