package main

import (
	"context"
	"fmt"

	"github.com/urfave/cli/v3"

	"github.com/meander/meander/internal/base/plaintext"
	"github.com/meander/meander/job"
)

func init() {
	register(&cli.Command{
		Name: "accept", Category: operate, Usage: "override a run's failed gate", ArgsUsage: "RUN",
		Description: `Use it when a run has failed its gate (compare --fail-if), and the change is expected.
Its lists can then be exported, even for far fewer users than before, and later runs
are compared with it.

Example:
   meander status nightly@latest
   meander accept nightly@latest`,
		Flags:  []cli.Flag{storeFlag, jsonFlag},
		Action: accept,
	})
}

func accept(ctx context.Context, c *cli.Command) error {
	run, err := openRun(ctx, c, c.Args().First())
	if err != nil {
		return err
	}
	verdict, err := job.Accept(ctx, run)
	if err != nil {
		return err
	}
	if c.Bool("json") {
		return printJSON(c, map[string]any{"run": run.Name, "gate": verdict})
	}
	_, err = fmt.Fprintf(c.Writer, "Accepted %s. It can be exported, and later runs are compared with it.\n", plaintext.Clean(run.Name))
	return err
}
