package main

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/meander/meander/formats/lists"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/job"
)

func init() {
	register(&cli.Command{
		Name: "export", Category: useResults, Usage: "write every user's recommendations to a file", ArgsUsage: "RUN",
		Description: `Trains the best setting, or --cell, again on all interactions that pass the filters,
with nothing held out. It writes a row for each listed item: user, rank, item, score.
It needs only the run's folder, not the input data. With {dataset} in --out, each
data set gets a file of its own. The summary says how many users have a full list,
a short one or none, and why.

Example:
   meander export nightly@latest --cell best --out s3://shop/lists.parquet
   meander export nightly@latest --deny sold-out.csv --users all --fill popular --out lists.parquet
   meander export nightly@latest --cell 3f9a --as-evaluated --out scored.csv`,
		Flags: append([]cli.Flag{
			cellFlag, datasetFlag,
			&cli.StringFlag{Name: "out", Usage: "the `FILE` or s3:// URL to write, whole or not at all"},
			&cli.StringFlag{Name: "format", Usage: "the `FORMAT`: parquet, csv or jsonl", DefaultText: "by the extension of --out"},
			&cli.IntFlag{
				Name: "k", Usage: "list up to `N` items for each user", DefaultText: "the k at which the winner was picked",
				Action: within("k", 1, sweep.MaxK),
			},
			allowFlag, denyFlag,
			choiceFlag("fill", "top up short and empty lists from `SOURCE`", "none", "popular"),
			choiceFlag("users", "which `USERS` get lists: those that the filters kept, or everyone in the input", "kept", "all"),
			choiceFlag("layout", "the file's `LAYOUT`, with a row for each listed item or for each list", "flat", "nested"),
			&cli.BoolFlag{Name: "similar", Usage: "write similar items for each item, instead of users' lists"},
			&cli.BoolFlag{Name: "as-evaluated", Usage: "write the lists that were scored on the test set, without training again"},
			&cli.BoolFlag{Name: "if-latest", Usage: "do nothing if the sweep has a newer complete run, even one that finishes meanwhile"},
			&cli.BoolFlag{Name: "force", Usage: "write the file even if it has no lists, or under 80% of the users in the existing file"},
			storeFlag, threadsFlag, shardsFlag, jsonFlag,
		}, queueFlags...),
		Action: exportLists,
	})
}

func exportLists(ctx context.Context, c *cli.Command) error {
	if err := need(c, "out"); err != nil {
		return err
	}
	if c.String("out") == "-" {
		return fault.Inputf("--out needs a file's name or an s3:// URL; lists do not go to standard output")
	}
	wanted, err := wantedLists(ctx, c)
	if err != nil {
		return err
	}
	format, err := lists.FormatOf(c.String("format"), c.String("out"), wanted.Nested)
	if err != nil {
		return err
	}
	run, err := openRun(ctx, c, c.Args().First())
	if err != nil {
		return err
	}
	files, err := withRunner(ctx, c, func(ctx context.Context, r *job.Runner) ([]job.Exported, error) {
		return r.Export(ctx, run, job.ExportRequest{
			Cell: c.String("cell"), Dataset: c.String("dataset"), Out: c.String("out"), Format: format,
			Request: wanted, Inputs: slices.Concat(c.StringSlice("allow"), c.StringSlice("deny")), Force: c.Bool("force"),
			IfLatest: c.Bool("if-latest"), WhileLatest: strings.HasSuffix(c.Args().First(), "@latest"),
		})
	})
	for _, file := range files {
		err = errors.Join(err, printExported(c, run, file))
	}
	return err
}
