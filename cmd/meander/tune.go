package main

import (
	"context"

	"github.com/urfave/cli/v3"

	"github.com/meander/meander/internal/support/sweep"
)

func init() {
	register(&cli.Command{
		Name: "tune", Category: launch, Usage: "find the best recommender for a data set", ArgsUsage: "DATA",
		Description: `DATA is a data file or folder. Every model that suits it is tuned on a validation set,
and so is a blend of them. The report names the winner, and gives each model's figures
on the test set. Run the same command again to resume.

To choose the split, the models, the metric or the effort, write a sweep file with
the key search, and use meander run.

Example:
   meander tune data/ml-1m
   meander export ml-1m@latest --cell best --out lists.parquet`,
		Flags:  runFlags(),
		Action: func(ctx context.Context, c *cli.Command) error { return runSweep(ctx, c, sweep.LoadSearch) },
	})
}
