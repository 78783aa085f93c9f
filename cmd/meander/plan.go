package main

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v2"

	"github.com/meander/meander/coordinator/plan"
	"github.com/meander/meander/formats/dataset"
	"github.com/meander/meander/internal/sweep"
)

func init() {
	register(&cli.Command{
		Name: "plan", Usage: "check a sweep and its data, and say what a run would take", ArgsUsage: "SWEEP",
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

func printDataset(w io.Writer, set plan.DatasetSummary) error {
	fmt.Fprintf(w, "Data set %s, split by %s\n", printable(set.Name), set.SplitBy)
	printFiles(w, set.Files)
	steps := [][]string{{}, {"  after", "interactions", "removed", "users", "items"}}
	for n, step := range set.Steps {
		removed := ""
		if n > 0 {
			removed = grouped(set.Steps[n-1].Interactions - step.Interactions)
		}
		steps = append(steps, []string{"  " + step.Name, grouped(step.Interactions), removed, grouped(step.Users), grouped(step.Items)})
	}
	graphs := [][]string{{}, {"  graph", "users", "items", "train", "held out", "dropped", "evaluated", "skipped", "candidates"}}
	segments := [][]string{{}, {"  segmentation", "graph", "seeking", "others", "unclassified", "few picks", "featured items"}}
	for _, s := range set.Graphs {
		graphs = append(graphs, countsRow([]string{"  " + s.ID}, s.Users, s.Items, s.Edges, s.HeldOut, s.Dropped, s.Evaluated, s.Users-s.Evaluated, s.Candidates))
		for _, id := range slices.Sorted(maps.Keys(s.Segmentations)) {
			g := s.Segmentations[id]
			segments = append(segments, countsRow([]string{"  " + id, s.ID}, g.Seeking, g.Others, g.Unclassified, g.FewPicks, g.Featured))
		}
	}
	for _, table := range [][][]string{steps, graphs, segments} {
		if len(table) <= 2 {
			continue
		}
		if err := printTable(w, table); err != nil {
			return err
		}
	}
	_, err := fmt.Fprintln(w)
	return err
}

// printFiles shows how files were read. Of a folder's parts, it shows the first.
func printFiles(w io.Writer, files []dataset.File) {
	parts := 0
	for n, file := range files {
		if n > 0 && len(file.Preview) == 0 && file.Reading == files[n-1].Reading {
			parts++
			continue
		}
		fmt.Fprintf(w, "  %s: %s (%s, %s rows)\n", file.Role, printable(file.Path), humanize.Bytes(uint64(file.Size)), grouped(file.Rows))
		fmt.Fprintf(w, "    %s\n", printable(file.Reading))
		for _, row := range file.Preview {
			fmt.Fprintf(w, "      %s\n", printable(row))
		}
	}
	if parts > 0 {
		fmt.Fprintf(w, "  and %s more files, read in the same way\n", grouped(parts))
	}
}

func printTotals(w io.Writer, s plan.Summary) error {
	cells := grouped(s.Cells)
	if s.Reused > 0 {
		cells += fmt.Sprintf(" (%s reused, %s to compute)", grouped(s.Reused), grouped(s.Cells-s.Reused))
	}
	rows := [][]string{
		{"run", s.Run}, {"cells", cells}, {"passes", grouped(s.Passes)}, {"shards", grouped(s.Shards)},
	}
	for _, fit := range s.Fits {
		rows = append(rows, []string{"fits", fmt.Sprintf("%d of %s, each in up to %s of memory", fit.Count, fit.Model, humanize.IBytes(uint64(fit.Memory)))})
	}
	e := s.Estimate
	return printTable(w, append(rows,
		[]string{"core time", "about " + roughly(e.CoreSeconds)},
		[]string{"memory", fmt.Sprintf("about %s to prepare, and %s for each worker",
			humanize.IBytes(uint64(e.CoordinatorBytes)), humanize.IBytes(uint64(e.WorkerBytes)))},
		[]string{"output", "about " + humanize.Bytes(uint64(e.OutputBytes))},
	))
}

func grouped(n int) string { return humanize.Comma(int64(n)) }

func countsRow(row []string, counts ...int) []string {
	for _, n := range counts {
		row = append(row, grouped(n))
	}
	return row
}

// roughly writes a time in the largest unit that it has two of.
func roughly(seconds float64) string {
	switch {
	case seconds >= 2*3600:
		return fmt.Sprintf("%.0f hours", seconds/3600)
	case seconds >= 2*60:
		return fmt.Sprintf("%.0f minutes", seconds/60)
	}
	return fmt.Sprintf("%.1f seconds", max(seconds, 0.1))
}
