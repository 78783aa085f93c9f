package main

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v2"

	"github.com/meander/meander/internal/support/store"
	"github.com/meander/meander/shard"
)

func listRuns(c *cli.Context) error {
	runs, err := openStore(c)
	if err != nil {
		return err
	}
	if c.Bool("prometheus") {
		return printLastSuccesses(c, runs)
	}
	return watch(c, func() (text string, over bool, err error) {
		all, err := shard.Survey(c.Context, runs, func(string) bool { return true },
			func(err error) { notice(c, "Left out: %v", err) })
		if c.Bool("json") {
			return jsonText(c, all), !c.Bool("watch"), err
		}
		return runsTable(all, runs), !c.Bool("watch"), err
	})
}

func runsTable(all []*shard.Status, runs store.Store) string {
	if len(all) == 0 {
		return printable(fmt.Sprintf("There is no run in %s.\n", runs.Where("")))
	}
	rows := [][]string{{"RUN", "SWEEP", "STATE", "SHARDS", "FAILED", "SIZE", "CREATED"}}
	for _, s := range all {
		state := string(s.State)
		if s.Pruned {
			state += ", pruned"
		}
		rows = append(rows, []string{
			s.Run, s.Sweep, state, fmt.Sprintf("%d/%d", s.Shards.Done, s.Shards.Total), fmt.Sprint(s.Shards.Failed),
			humanize.Bytes(uint64(s.Bytes)), localTime(s.Created),
		})
	}
	return tableText(rows)
}

// printLastSuccesses writes Prometheus's text format.
func printLastSuccesses(c *cli.Context, runs store.Store) error {
	complete, err := shard.Completed(c.Context, runs)
	if err != nil {
		return err
	}
	const name = "meander_last_success_timestamp_seconds"
	var text strings.Builder
	fmt.Fprintf(&text, "# HELP %s When the sweep's newest complete run finished.\n# TYPE %[1]s gauge\n", name)
	label := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	seen := map[string]bool{}
	for _, success := range complete {
		if !seen[success.Sweep] {
			seen[success.Sweep] = true
			fmt.Fprintf(&text, "%s{sweep=\"%s\"} %d\n", name, label.Replace(success.Sweep), success.Finished.Unix())
		}
	}
	_, err = fmt.Fprint(c.App.Writer, text.String())
	return err
}
