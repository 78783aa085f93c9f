package main

import (
	"os"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/urfave/cli/v2"

	"github.com/meander/meander/shard"
)

// mendCommand returns the command line that takes a run further. It repeats no
// URL that holds a secret.
func mendCommand(c *cli.Context, run *shard.Run) string {
	command := "meander rerun " + shellescape.Quote(run.Name)
	if place := c.String("store"); place != "" {
		command += " --store " + shellescape.Quote(place)
	}
	switch server := c.String("nats"); {
	case c.Bool("local"):
		command += " --local"
	case os.Getenv("MEANDER_NATS") != "":
	case onCluster(c) && !strings.Contains(server, "@"):
		command += " --nats " + shellescape.Quote(server)
	case run.Cluster:
		command += " --local  # or --nats URL, for the cluster"
	}
	return command
}

// nextRun tells how to go on from a new data set.
func nextRun(dir string) string { return "Next: meander run " + printable(shellescape.Quote(dir)) }
