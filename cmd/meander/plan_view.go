package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/meander/meander/coordinator/plan"
	"github.com/meander/meander/formats/dataset"
	"github.com/meander/meander/internal/base/plaintext"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/science/segment"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/reducer/report"
)

func printDataset(w io.Writer, set plan.DatasetSummary) error {
	fmt.Fprintf(w, "Data set %s, %s\n", plaintext.Clean(set.Name), plaintext.Clean(set.Split.Describe()))
	if dates := set.Moments.Describe(); dates != "" {
		fmt.Fprintf(w, "  dates: %s\n", dates)
	}
	printFiles(w, set.Files)
	for _, table := range [][][]string{typeTable(set), stepTable(set), graphTable(set), groupTable(set)} {
		if len(table) == 1 {
			continue
		}
		for _, row := range table {
			row[0] = "  " + row[0]
		}
		fmt.Fprintln(w)
		if err := printTable(w, table); err != nil {
			return err
		}
	}
	_, err := fmt.Fprintln(w)
	return err
}

func typeTable(set plan.DatasetSummary) [][]string {
	const most = 30
	table := [][]string{{"event type", "rows", "weight", "counts as a hit"}}
	for _, t := range set.Types[:min(most, len(set.Types))] {
		weight := "dropped"
		if t.Weight > 0 {
			weight = param.Decimal(t.Weight)
		}
		table = append(table, []string{t.Name, grouped(t.Rows), weight, map[bool]string{true: "yes", false: "no"}[t.Target]})
	}
	if rest := len(set.Types) - most; rest > 0 {
		table = append(table, []string{"and " + grouped(rest) + " more", "", "", ""})
	}
	return table
}

func stepTable(set plan.DatasetSummary) [][]string {
	table := [][]string{{"after", "interactions", "removed", "users", "items"}}
	for n, step := range set.Steps {
		removed := set.Steps[max(0, n-1)].Interactions - step.Interactions
		table = append(table, countsRow([]string{step.Name}, step.Interactions, removed, step.Users, step.Items))
	}
	return table
}

func graphTable(set plan.DatasetSummary) [][]string {
	table := [][]string{{"graph", "users", "items", "train", "held out", "dropped", "evaluated", "skipped", "candidates", "cut in a tie"}}
	for _, s := range set.Graphs {
		table = append(table, countsRow([]string{s.ID},
			s.Users, s.Items, s.Edges, s.HeldOut, s.Dropped, s.Evaluated, s.Users-s.Evaluated, s.Candidates, s.Tied))
	}
	return table
}

func groupTable(set plan.DatasetSummary) [][]string {
	var cells []sweep.Cell // with nothing to tell them apart but their segmentation
	for _, s := range set.Segmentations {
		cells = append(cells, sweep.Cell{Segmentation: s.ID, Segment: s.Setting, Diversify: param.Setting{Name: param.None}})
	}
	labels, plain := report.NewLabels(cells), strings.NewReplacer("segment=", "", "segment_", "")
	table := [][]string{{"segmentation", "graph", "seeking", "others", "unclassified", "few picks", "featured items"}}
	for _, cell := range cells {
		for _, s := range set.Graphs {
			g, ok := s.Segmentations[cell.Segmentation]
			if !ok {
				continue
			}
			seeking := grouped(g.Seeking)
			if s.Group == segment.All {
				seeking += fmt.Sprintf(" (%.1f%%)", 100*float64(g.Seeking)/float64(s.Users))
			}
			table = append(table, countsRow([]string{plain.Replace(labels.Cell(&cell)), s.ID, seeking},
				g.Others, g.Unclassified, g.FewPicks, g.Featured))
		}
	}
	return table
}

// printFiles shows how files were read. Of a folder's parts, it shows the first.
func printFiles(w io.Writer, files []dataset.File) {
	parts := 0
	for n, file := range files {
		if n > 0 && len(file.Preview) == 0 && file.Reading == files[n-1].Reading {
			parts++
			continue
		}
		fmt.Fprintf(w, "  %s: %s (%s, %s rows)\n", file.Role, plaintext.Clean(file.Path), humanize.Bytes(uint64(file.Size)), grouped(file.Rows))
		fmt.Fprintf(w, "    %s\n", plaintext.Clean(file.Reading))
		for _, row := range file.Preview {
			fmt.Fprintf(w, "      %s\n", plaintext.Clean(row))
		}
	}
	if parts > 0 {
		fmt.Fprintf(w, "  and %s more files, read in the same way\n", grouped(parts))
	}
}

func printTotals(w io.Writer, s *plan.Summary) error {
	cells := grouped(s.Cells)
	if s.Reused > 0 {
		cells += fmt.Sprintf(" (%s reused, %s to compute)", grouped(s.Reused), grouped(s.Cells-s.Reused))
	}
	rows := [][]string{
		{"run", s.Run}, {"cells", cells}, {"passes", grouped(s.Passes)}, {"shards", grouped(s.Shards)},
	}
	for _, set := range s.Datasets {
		if search := set.Search; search != nil {
			rows = slices.DeleteFunc(rows, func(row []string) bool { return row[0] == "passes" || row[0] == "shards" })
			rows = append(rows, []string{"search", fmt.Sprintf("%s: about %d trials in %d rounds, of %s",
				set.Name, search.Trials, search.Rounds, strings.Join(search.Models, ", "))})
		}
	}
	for _, fit := range s.Fits {
		rows = append(rows, []string{"fits", fmt.Sprintf("%d for %s, each in up to %s of memory", fit.Count, fit.Model, humanize.IBytes(uint64(fit.Memory)))})
	}
	e := s.Estimate
	return printTable(w, append(rows,
		[]string{"core time", "about " + roughly(e.CoreSeconds)},
		[]string{"memory", fmt.Sprintf("about %s to prepare, and %s for each worker",
			humanize.IBytes(uint64(e.CoordinatorBytes)), humanize.IBytes(uint64(e.WorkerBytes)))},
		[]string{"output", "about " + humanize.Bytes(uint64(e.OutputBytes))},
	))
}

func countsRow(row []string, counts ...int) []string {
	for _, n := range counts {
		row = append(row, grouped(n))
	}
	return row
}

// roughly writes a duration in the largest unit that gives at least 2.
func roughly(seconds float64) string {
	switch {
	case seconds >= 2*3600:
		return fmt.Sprintf("%.0f hours", seconds/3600)
	case seconds >= 2*60:
		return fmt.Sprintf("%.0f minutes", seconds/60)
	}
	return fmt.Sprintf("%.1f seconds", max(seconds, 0.1))
}
