package main

import (
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v2"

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
			&cli.BoolFlag{Name: "keep-reports", Usage: "keep run.json, sweep.yaml and report/ of the older complete runs", DisableDefaultText: true},
			&cli.BoolFlag{Name: "dry-run", Usage: "say what would be deleted, and delete nothing", DisableDefaultText: true},
			storeFlag, jsonFlag,
		},
		Action: prune,
	})
}

func prune(c *cli.Context) error {
	if err := need(c, "name", "keep"); err != nil {
		return err
	}
	runs, err := openStore(c)
	if err != nil {
		return err
	}
	name := c.String("name")
	all, err := shard.Survey(c.Context, runs, func(sweep string) bool { return sweep == name },
		func(err error) { notice(c, "Left alone: %v", err) })
	if err != nil {
		return err
	}
	if len(all) == 0 {
		notice(c, "No run belongs to a sweep called %q; meander status lists the runs and their sweeps.", name)
	}
	history, err := shard.ReadHistory(c.Context, runs, name)
	if err != nil {
		return err
	}
	cuts, err := shard.PlanPruning(c.Context, history, all, c.Int("keep"), c.Bool("keep-reports"))
	if err != nil {
		return err
	}
	verb := "Would delete"
	for _, cut := range cuts {
		if !c.Bool("dry-run") {
			if err := cut.Apply(c.Context); err != nil {
				return err
			}
			verb = "Deleted"
		}
		if !c.Bool("json") {
			fmt.Fprintln(c.App.Writer, verb, plaintext.Clean(describeCut(cut)))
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
