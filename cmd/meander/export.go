package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/meander/meander/coordinator/export"
	"github.com/meander/meander/coordinator/plan"
	"github.com/meander/meander/formats/lists"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/split"
	"github.com/meander/meander/internal/support/store"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
)

// datasetMark, in --out, stands for a data set's name.
const datasetMark = "{dataset}"

func init() {
	register(&cli.Command{
		Name: "export", Category: useResults, Usage: "write one cell's lists for a downstream job", ArgsUsage: "RUN",
		Description: `Fits the cell again on all filtered interactions, with no window or hold-out, and
writes a row for each listed item: user, rank, item, score. The work goes through
the queue, stays in the run's folder, and needs only the store. With {dataset} in
--out, each data set's best cell goes to a file of its own.

Example:
   meander export nightly@latest --cell best --out s3://shop/lists.parquet
   meander export nightly@latest --cell 3f9a --as-evaluated --out scored.csv`,
		Flags: append([]cli.Flag{
			cellFlag, datasetFlag,
			&cli.StringFlag{Name: "out", Usage: "the `FILE` or s3:// URL to write, whole or not at all"},
			&cli.StringFlag{Name: "format", Usage: "the `FORMAT`: parquet, csv or jsonl", DefaultText: "by the extension of --out"},
			&cli.IntFlag{
				Name: "k", Usage: "list up to `N` items for each user", DefaultText: "the k that evaluate.select compares at",
				Action: within("k", 1, sweep.MaxK),
			},
			&cli.BoolFlag{Name: "as-evaluated", Usage: "give the lists that were scored on the test split", DisableDefaultText: true},
			&cli.BoolFlag{Name: "if-latest", Usage: "do nothing if the sweep has a newer complete run", DisableDefaultText: true},
			storeFlag, threadsFlag, shardsFlag, jsonFlag,
		}, queueFlags...),
		Action: exportLists,
	})
}

// exported is the result of export.
type exported struct {
	Run         string `json:"run"`
	Cell        string `json:"cell"`
	K           int    `json:"k"`
	AsEvaluated bool   `json:"as_evaluated"`
	Out         string `json:"out"`
	export.Counts
}

func exportLists(c *cli.Context) error {
	if err := need(c, "out"); err != nil {
		return err
	}
	if c.String("out") == "-" {
		return fault.Inputf("--out needs a file's name or an s3:// URL; lists do not go to standard output")
	}
	format, err := lists.FormatOf(c.String("format"), c.String("out"))
	if err != nil {
		return err
	}
	run, err := openRun(c, c.Args().First())
	if err != nil {
		return err
	}
	if c.Bool("if-latest") {
		if _, newer, err := run.Neighbours(c.Context); err != nil {
			return err
		} else if newer != "" {
			notice(c, "Nothing is exported, since %s is newer than %s.", newer, run.Name)
			return nil
		}
	}
	if err := run.CheckKept(c.Context); err != nil {
		return err
	}
	cells, err := cellsToExport(c, run)
	if err != nil {
		return err
	}
	for _, cell := range cells {
		if err := exportCell(c, run, cell, format); err != nil {
			return err
		}
	}
	return nil
}

// cellsToExport returns the cell that the flags name or, where --out has a file
// for each data set, the best of each.
func cellsToExport(c *cli.Context, run *shard.Run) (cells []int, err error) {
	datasets, perDataset := []string{c.String("dataset")}, strings.Contains(c.String("out"), datasetMark)
	if perDataset && datasets[0] == "" && c.String("cell") == bestCell {
		datasets = nil
		for _, set := range run.Datasets {
			datasets = append(datasets, set.Name)
		}
	}
	for _, dataset := range datasets {
		cell, err := chosenCell(c, run, dataset)
		if err != nil {
			return nil, err
		}
		if name := run.Cells[cell].Dataset; perDataset && (strings.Contains(name, "/") || strings.Trim(name, ".") == "") {
			return nil, fault.Inputf("the data set %q cannot name a file; give --dataset, and an --out without %s", name, datasetMark)
		}
		cells = append(cells, cell)
	}
	return cells, nil
}

func exportCell(c *cli.Context, run *shard.Run, cell int, format lists.Format) error {
	done := exported{
		Run: run.Name, Cell: run.Cells[cell].ID, K: cmp.Or(c.Int("k"), run.Sweep.Evaluate.Select.K),
		AsEvaluated: c.Bool("as-evaluated"), Out: strings.ReplaceAll(c.String("out"), datasetMark, run.Cells[cell].Dataset),
	}
	source, err := listsToExport(c, run, cell, done.K)
	if err != nil {
		return err
	}
	err = store.PutFile(c.Context, done.Out, func(w io.Writer) (err error) {
		done.Counts, err = source.Write(c.Context, w, format)
		return err
	})
	if err != nil {
		return err
	}
	if c.Bool("json") {
		return printJSON(c, done)
	}
	_, err = fmt.Fprintln(c.App.Writer, printable(fmt.Sprintf(
		"Wrote %s rows of cell %s (%s) to %s: %s users have a list, and %s have none.",
		grouped(done.Rows), done.Cell, cellLabeller(run)(&run.Cells[cell]), done.Out, grouped(done.Users), grouped(done.Without))))
	return err
}

// listsToExport finds the lists in run, or computes them in a run inside it.
func listsToExport(c *cli.Context, run *shard.Run, cell, k int) (export.Lists, error) {
	wanted := export.Lists{Run: run, Cell: cell, Split: shard.Unsplit, K: k}
	protocol := run.Sweep.Dataset(run.Cells[cell].Dataset).Protocol
	holdsOut, evaluated := protocol.Split.By != split.ByNone, slices.Contains(run.Sweep.Evaluate.K, k)
	// With no hold-out and no window, the run was itself fitted on everything.
	same := c.Bool("as-evaluated") || !holdsOut && protocol.Window == split.Window{}
	if c.Bool("as-evaluated") && !evaluated {
		return wanted, fault.Inputf("--k is %d, but the run evaluated lists of %v; take one of those, or leave out --as-evaluated", k, run.Sweep.Evaluate.K)
	}
	if same && holdsOut {
		wanted.Split = shard.Test
	}
	if same && evaluated && run.Sweep.Output.Lists {
		return wanted, nil
	}
	var err error
	if wanted.Cell = 0; same {
		wanted.Run, err = plan.Replay(c.Context, run, cell, k, wanted.Split, planOptions(c))
	} else {
		wanted.Run, err = plan.Refit(c.Context, run, cell, k, planOptions(c))
	}
	if err != nil {
		return wanted, err
	}
	return wanted, completeRun(c, wanted.Run)
}
