package main

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v3"

	"github.com/meander/meander/internal/base/plaintext"
	"github.com/meander/meander/shard"
)

func init() {
	register(&cli.Command{
		Name: "prune", Category: operate, Usage: "delete a sweep's older runs",
		Description: `Keeps the newest --keep runs of the sweep called --name. It also keeps the latest
run, the baseline for the next gate, and any run that is in use. It deletes only
files that meander wrote, and leaves alone a run that was copied or renamed.

Example:
   meander prune --name nightly --keep 14 --dry-run
   meander prune --name nightly --keep 3 --keep-reports`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "name", Usage: "the sweep's `NAME`, as status shows it"},
			&cli.IntFlag{Name: "keep", Usage: "keep the newest `N` runs", Action: within("keep", 0, 1_000_000), DefaultText: "none; it is required"},
			&cli.BoolFlag{Name: "keep-reports", Usage: "keep run.json, sweep.yaml and report/ of the older complete runs"},
			&cli.BoolFlag{Name: "dry-run", Usage: "say what would be deleted, and delete nothing"},
			storeFlag, jsonFlag,
		},
		Action: prune,
	})
}

func prune(ctx context.Context, c *cli.Command) error {
	if err := need(c, "name", "keep"); err != nil {
		return err
	}
	runs, err := openStore(ctx, c)
	if err != nil {
		return err
	}
	name := c.String("name")
	all, err := shard.Survey(ctx, runs, func(sweep string) bool { return sweep == name },
		func(err error) { notice(c, "Left alone: %v", err) })
	if err != nil {
		return err
	}
	if len(all) == 0 {
		notice(c, "No run belongs to a sweep called %q; meander status lists the runs and their sweeps.", name)
	}
	history, err := shard.ReadHistory(ctx, runs, name)
	if err != nil {
		return err
	}
	cuts, err := shard.PlanPruning(ctx, history, all, c.Int("keep"), c.Bool("keep-reports"))
	if err != nil {
		return err
	}
	verb := "Would delete"
	for _, cut := range cuts {
		if !c.Bool("dry-run") {
			if err := cut.Apply(ctx); err != nil {
				return err
			}
			verb = "Deleted"
		}
		if !c.Bool("json") {
			fmt.Fprintln(c.Writer, verb, plaintext.Clean(describeCut(cut)))
		}
	}
	if c.Bool("json") {
		return printJSON(c, map[string]any{"dry_run": c.Bool("dry-run"), "pruned": cuts})
	}
	if len(cuts) == 0 && len(all) > 0 {
		notice(c, "There is nothing to prune.")
	}
	return nil
}

func describeCut(cut shard.Cut) string {
	text := cut.Run
	if cut.KeepsReport {
		text += " except for its report"
	}
	text += " (" + humanize.Bytes(uint64(cut.Bytes)) + ")"
	if cut.Foreign > 0 {
		text += fmt.Sprintf(", leaving the files that meander did not write (%d)", cut.Foreign)
	}
	return text
}
