package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/meander/meander/coordinator/export"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/base/plaintext"
	"github.com/meander/meander/internal/science/serve"
	"github.com/meander/meander/job"
	"github.com/meander/meander/reducer/report"
	"github.com/meander/meander/shard"
)

var (
	allowFlag = &cli.StringSliceFlag{Name: "allow", Usage: "list only the items in `FILE`, a table of ids that is local or on S3"}
	denyFlag  = &cli.StringSliceFlag{Name: "deny", Usage: "never list the items in `FILE`"}
)

// choiceFlag takes one of two words, and by default the first.
func choiceFlag(name, usage, first, second string) cli.Flag {
	return &cli.StringFlag{
		Name: name, Value: first, Usage: fmt.Sprintf("%s (%s or %s)", usage, first, second),
		Action: func(_ context.Context, _ *cli.Command, value string) error {
			if value != first && value != second {
				return fault.Inputf("--%s must be %s or %s, but is %q", name, first, second, value)
			}
			return nil
		},
	}
}

func itemFilter(ctx context.Context, c *cli.Command) (serve.Filter, error) {
	return job.ReadFilter(ctx, c.StringSlice("allow"), c.StringSlice("deny"))
}

// wantedLists returns what export's flags say about the lists.
func wantedLists(ctx context.Context, c *cli.Command) (export.Request, error) {
	filter, err := itemFilter(ctx, c)
	return export.Request{
		K: c.Int("k"), AsEvaluated: c.Bool("as-evaluated"), Filter: filter, Similar: c.Bool("similar"),
		AllUsers: c.String("users") == "all", Fill: c.String("fill") == "popular", Nested: c.String("layout") == "nested",
	}, err
}

func printExported(c *cli.Command, run *shard.Run, file job.Exported) error {
	if c.Bool("json") {
		return printJSON(c, file)
	}
	cell, err := run.FindCell(file.Cell)
	if err != nil {
		return err
	}
	whom := "users"
	if file.Similar {
		whom = "items"
	}
	lines := []string{
		fmt.Sprintf("Wrote %s rows of cell %s (%s) to %s: %s %s have a list, and %s have none.",
			grouped(file.Rows), file.Cell, report.NewLabels(run.Cells).Name(&run.Cells[cell]), file.Out, grouped(file.Users), whom, grouped(file.Without)),
		fmt.Sprintf("Of the %s %s in the input:", grouped(file.InInput), whom),
		fmt.Sprintf("  %s have a full list", grouped(file.Full)),
	}
	explain := func(what string, counts map[export.Reason]int) {
		for _, why := range export.Reasons {
			if n := counts[why.Reason]; n > 0 {
				lines = append(lines, fmt.Sprintf("  %s have %s, because %s", grouped(n), what, why.Words))
			}
		}
	}
	explain("a short list", file.ShortBecause)
	explain("no list", file.WithoutBecause)
	if file.Filled > 0 {
		lines = append(lines, fmt.Sprintf("%s of the rows are popular items that fill up a list.", grouped(file.Filled)))
	}
	for n, line := range lines {
		lines[n] = plaintext.Clean(line)
	}
	_, err = fmt.Fprintln(c.Writer, strings.Join(lines, "\n"))
	return err
}
