package main

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v3"

	"github.com/meander/meander/internal/base/plaintext"
	"github.com/meander/meander/internal/support/store"
	"github.com/meander/meander/shard"
)

func listRuns(ctx context.Context, c *cli.Command) error {
	runs, err := openStore(ctx, c)
	if err != nil {
		return err
	}
	if c.Bool("prometheus") {
		return writeMetrics(ctx, c.Writer, runs)
	} else if c.IsSet("listen") {
		return serveMetrics(ctx, c.String("listen"), runs)
	}
	return watch(ctx, c, func() (text string, over bool, err error) {
		all, err := shard.Survey(ctx, runs, func(string) bool { return true },
			func(err error) { notice(c, "Left out: %v", err) })
		if c.Bool("json") {
			return jsonText(c, all), !c.Bool("watch"), err
		}
		return runsTable(all, runs), !c.Bool("watch"), err
	})
}

func runsTable(all []*shard.Status, runs store.Store) string {
	if len(all) == 0 {
		return plaintext.Clean(fmt.Sprintf("There is no run in %s.\n", runs.Where("")))
	}
	rows := [][]string{{"RUN", "SWEEP", "STATE", "SHARDS", "FAILED", "SIZE", "CREATED", "GATE"}}
	for _, s := range all {
		state := string(s.State)
		if s.Pruned {
			state += ", pruned"
		} else if s.Damaged {
			state += ", damaged"
		}
		gate := ""
		if s.Verdict != nil {
			gate = s.Verdict.Outcome
		}
		rows = append(rows, []string{
			s.Run, s.Sweep, state, fmt.Sprintf("%d/%d", s.Shards.Done, s.Shards.Total), fmt.Sprint(s.Shards.Failed),
			humanize.Bytes(uint64(s.Bytes)), localTime(s.Created), gate,
		})
	}
	return plaintext.Table(rows)
}
