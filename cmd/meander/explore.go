package main

import (
	"context"
	"fmt"
	"net"

	"github.com/urfave/cli/v3"

	"github.com/meander/meander/explore"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/segment"
	"github.com/meander/meander/reducer"
	"github.com/meander/meander/reducer/report"
	"github.com/meander/meander/shard"
)

func init() {
	register(&cli.Command{
		Name: "explore", Category: useResults,
		Usage:     "browse users' lists in a local web page",
		ArgsUsage: "RUN",
		Description: `Prints the page's address, and serves it until it is interrupted. The page shows a
user's history and two cells' lists side by side, and zooms in on any item.

Example:
   meander explore nightly@latest`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "listen", Value: "127.0.0.1:8765", Usage: "serve at this `HOST:PORT`; port 0 takes any free one"},
			&cli.StringSliceFlag{Name: "host", Usage: "accept requests for this host `NAME`, as well as localhost and IP addresses"},
			storeFlag,
		},
		Action: serveExplorer,
	})
}

func serveExplorer(ctx context.Context, c *cli.Command) error {
	run, err := openRun(ctx, c, c.Args().First())
	if err != nil {
		return err
	}
	explorer, err := explore.New(ctx, run)
	if err != nil {
		return err
	}
	defer explorer.Close()

	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", c.String("listen"))
	if err != nil {
		return fault.Inputf("%w; give --listen another HOST:PORT, such as 127.0.0.1:0 for any free port", err)
	}
	if address, ok := listener.Addr().(*net.TCPAddr); ok && !address.IP.IsLoopback() {
		notice(c, "The page has no login: anyone who can reach %s can read every user's history.", address)
	}
	fmt.Fprintf(c.Writer, "http://%s/\n", listener.Addr())
	notice(c, "Exploring %s. Press Ctrl-C to stop.", run.Name)

	site := explore.Site{Label: report.NewLabels(run.Cells).Cell, Picks: markedCells(ctx, run), Hosts: c.StringSlice("host")}
	return serveHTTP(ctx, listener, explorer.Handler(site))
}

// markedCells returns the cells of each model's best setting, and whether that
// is the best of its data set. It is empty until the run has a report.
func markedCells(ctx context.Context, run *shard.Run) map[string]bool {
	marked := map[string]bool{}
	selection, err := reducer.ReadSelection(ctx, run)
	if err != nil {
		return marked
	}
	for _, choice := range selection.Choices {
		if choice.Group != segment.All {
			continue
		}
		for _, pick := range choice.Picks {
			for _, id := range pick.Cells {
				marked[id] = pick.Cell == choice.Best
			}
		}
	}
	return marked
}
