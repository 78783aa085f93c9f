package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/urfave/cli/v3"

	"github.com/meander/meander/internal/base/plaintext"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/support/store"
	"github.com/meander/meander/shard"
)

// mendCommand returns the command line that resumes a run. It repeats no
// URL that holds a secret.
func mendCommand(c *cli.Command, run *shard.Run) string {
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

// runHint ends the message about a reference that finds no run, where the store shows what was meant.
func runHint(ctx context.Context, runs store.Store, ref string) string {
	histories, _ := shard.ReadHistories(ctx, runs) // the message stands without a hint
	name, _, _ := strings.Cut(ref, "@")
	sweeps := slices.Sorted(maps.Keys(histories))
	for _, sweep := range sweeps {
		switch history := histories[sweep]; {
		case sweep != name && slices.ContainsFunc(history, func(e shard.Entry) bool { return e.Name == path.Base(name) }):
			return fmt.Sprintf("; did you mean %q?", path.Base(name))
		case sweep == ref && history.Latest() != "":
			return fmt.Sprintf("; did you mean %q?", ref+"@latest")
		}
	}
	if name == ref || slices.Contains(sweeps, name) {
		return ""
	}
	return param.Hint(name, sweeps)
}

// nextRun tells how to go on from a new data set.
func nextRun(dir string) string {
	return "Next: meander tune " + plaintext.Clean(shellescape.Quote(dir))
}
