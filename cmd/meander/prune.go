package main

import (
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v2"

	"github.com/meander/meander/shard"
)

func init() {
	register(&cli.Command{
		Name: "prune", Category: operate, Usage: "delete a sweep's older runs",
		Description: `Keeps the newest --keep runs of the sweep called --name, and also its newest
complete run and any that is live. It touches nothing outside the runs that it names.

Example:
   meander prune --name nightly --keep 14 --dry-run
   meander prune --name nightly --keep 3 --keep-reports`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "name", Usage: "the sweep's `NAME`, as status shows it"},
			&cli.IntFlag{Name: "keep", Usage: "keep the newest `N` runs", Action: within("keep", 0, 1_000_000), DefaultText: "none; it must be given"},
			&cli.BoolFlag{Name: "keep-reports", Usage: "of a complete run, keep run.json, sweep.yaml and report/", DisableDefaultText: true},
			&cli.BoolFlag{Name: "dry-run", Usage: "say what would go, and delete nothing", DisableDefaultText: true},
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
		notice(c, "No run is of a sweep called %q; meander status lists the runs and their sweeps.", name)
	}
	cuts, err := shard.PlanPruning(c.Context, all, c.Int("keep"), c.Bool("keep-reports"))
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
		if what := cut.Run; !c.Bool("json") {
			if cut.KeepsReport {
				what += " but for its report"
			}
			fmt.Fprintf(c.App.Writer, "%s %s (%s)\n", verb, printable(what), humanize.Bytes(uint64(cut.Bytes)))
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
