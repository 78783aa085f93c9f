package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/shard"
)

func init() {
	register(&cli.Command{
		Name: "status", Category: operate, Usage: "list the runs, or show one run's progress, size and failures", ArgsUsage: "[RUN]",
		Description: `A run is running, stalled (the process that started it is gone), cancelled, failed or
complete. With RUN, it also shows whether the run passed its gate, and where its lists
were exported. It does not check files for damage: rerun and report do.

Example:
   meander status
   meander status nightly-3f9a2c1b --watch`,
		Flags: []cli.Flag{
			storeFlag, jsonFlag,
			&cli.BoolFlag{
				Name:  "watch",
				Usage: "keep showing changes; with RUN, wait for its end, and exit with status 1 unless it is complete",
			},
			&cli.BoolFlag{
				Name:  "prometheus",
				Usage: "print each sweep's last success, gate, export and data age, for node_exporter's textfile collector",
			},
			&cli.StringFlag{Name: "listen", Usage: "serve the same figures as /metrics on this `ADDRESS`, such as :9090"},
		},
		Action: showStatus,
	})
}

func showStatus(ctx context.Context, c *cli.Command) error {
	if (c.Bool("prometheus") || c.IsSet("listen")) && (c.Args().Present() || c.Bool("watch") || c.Bool("json")) {
		return fault.Inputf("--prometheus and --listen are for the whole store, and take no RUN, --watch or --json")
	}
	if !c.Args().Present() {
		return listRuns(ctx, c)
	}
	run, err := openRun(ctx, c, c.Args().First())
	if err != nil {
		return err
	}
	if !c.Bool("watch") {
		return showRun(ctx, c, run)
	}
	var view *runView
	err = watch(ctx, c, func() (text string, over bool, err error) {
		// A search's manifest is replaced when its rounds end.
		if run, err = shard.Open(ctx, run.Store, run.Name); err != nil {
			return "", false, err
		}
		if view, err = viewRun(ctx, c, run); err != nil {
			return "", false, err
		}
		return view.render(c), view.State != shard.Running, nil
	})
	if err == nil && ctx.Err() == nil && view.State != shard.Complete {
		err = fmt.Errorf("the run is %s", view.State)
	}
	return err
}

// watch prints what look gives whenever it changes, until that is over or the user stops it.
func watch(ctx context.Context, c *cli.Command, look func() (text string, over bool, err error)) error {
	for shown := ""; ; {
		text, over, err := look()
		if ctx.Err() != nil && c.Bool("watch") {
			return nil // Ctrl-C is how a watch ends
		} else if err != nil {
			return err
		}
		if text != shown && !c.Bool("json") && isTerminal(os.Stdout) {
			fmt.Fprint(c.Writer, "\x1b[H\x1b[2J")
		}
		if text != shown {
			shown = text
			_, err = fmt.Fprint(c.Writer, text)
		}
		if over || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
		case <-time.After(shard.Beat):
		}
	}
}
