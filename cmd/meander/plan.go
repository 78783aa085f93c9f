package main

import (
	"github.com/urfave/cli/v2"

	"github.com/meander/meander/coordinator/plan"
	"github.com/meander/meander/internal/support/sweep"
)

func init() {
	register(&cli.Command{
		Name: "plan", Category: launch, Usage: "check a sweep and its data, and say what a run would take", ArgsUsage: "SWEEP",
		Description: `Reads and splits the data as run does, and writes nothing. It shows how each file
was understood, what each filter left, the cells and shards, and rough estimates of
time, memory and output. SWEEP is a YAML file, or a data file or folder.

Example:
   meander plan examples/demo.yaml
   meander plan nightly.yaml --reuse nightly@latest --json`,
		Flags:  []cli.Flag{storeFlag, reuseFlag, natsFlag, threadsFlag, shardsFlag, jsonFlag},
		Action: showPlan,
	})
}

func showPlan(c *cli.Context) error {
	sw, err := sweep.Load(c.Args().First())
	if err != nil {
		return err
	}
	options := planOptions(c)
	if options.Reuse, err = runToReuse(c); err != nil {
		return err
	}
	p, err := plan.Make(c.Context, sw, options)
	if err != nil {
		return err
	}
	for _, text := range p.Notices {
		notice(c, "%s", text)
	}
	summary := p.Summary()
	if c.Bool("json") {
		return printJSON(c, summary)
	}
	for _, set := range summary.Datasets {
		if err := printDataset(c.App.Writer, set); err != nil {
			return err
		}
	}
	return printTotals(c.App.Writer, summary)
}

// planOptions returns what the flags say about planning.
func planOptions(c *cli.Context) plan.Options {
	return plan.Options{Threads: threads(c), Shards: c.Int("shards"), Program: version, Cluster: onCluster(c)}
}
