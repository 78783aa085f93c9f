package report

import (
	"io"
	"math"
	"slices"
	"strings"

	"github.com/meander/meander/internal/science/segment"
	"github.com/meander/meander/reducer"
	"github.com/meander/meander/shard"
)

// layout renders the short form of a report.
type layout interface {
	heading(text string)
	paragraph(text string)
	table(table)
}

// Terminal prints the answer for each data set.
func Terminal(to io.Writer, run *shard.Run, tables *reducer.Tables) error {
	v, out := newView(run, tables), new(terminal)
	out.paragraph(v.partialNotice())
	for n := range run.Datasets {
		v.answer(out, n, true)
		out.table(v.groupsTable(n))
		for _, note := range v.notes(n) {
			out.paragraph(note)
		}
	}
	_, err := io.WriteString(to, strings.TrimRight(out.String(), "\n")+"\n")
	return err
}

func (v *view) writeMarkdown(to io.Writer) error {
	out := new(markdown)
	out.title(v.title())
	out.paragraph(v.partialNotice())
	out.paragraph(v.size() + ". report.html has the plots, and metrics.csv has every figure.")
	for n := range v.run.Datasets {
		v.answer(out, n, false)
		for _, note := range v.notes(n) {
			out.paragraph(note)
		}
		for _, t := range v.dataTables(n) {
			out.table(t)
		}
	}
	out.heading("About")
	out.table(glossary(func(name string) bool { return slices.Contains(v.shownMetrics(), name) && v.measured(name) }))
	out.table(v.runTable())
	_, err := io.WriteString(to, out.String())
	return err
}

func (v *view) title() string {
	if v.Partial != nil {
		return v.run.Name + " (partial)"
	}
	return v.run.Name
}

// measured reports whether any row has a figure for a metric.
func (v *view) measured(name string) bool {
	m := reducer.MetricIndex(name)
	return slices.ContainsFunc(v.Rows, func(row reducer.Row) bool { return !math.IsNaN(row.Values[m]) })
}

// answer gives a data set's best setting, each model's best and, where they are
// few, all the others.
func (v *view) answer(out layout, dataset int, narrow bool) {
	name := v.run.Datasets[dataset].Name
	contests := slices.DeleteFunc(slices.Clone(v.Contests), func(c reducer.Contest) bool { return c.Dataset != name })
	if len(contests) == 0 {
		return
	}
	out.heading(name)
	first := max(0, slices.IndexFunc(contests, func(c reducer.Contest) bool { return c.Shown.Group == segment.All }))
	if contest := contests[first]; contest.Shown.Group == segment.All {
		if len(contest.Picks) > 0 && len(contest.Settings) > 1 {
			out.paragraph("Best of " + counted(len(contest.Settings), "setting") + ": " + v.name(contest.Picks[0].Setting))
		}
		out.paragraph(v.basis(contest))
		for _, remark := range v.remarks(contest) {
			out.paragraph(remark)
		}
	} else {
		out.paragraph("Each group has a graph and a best setting of its own. " + v.basis(contest))
	}

	picks, all := pickLines(contests...), v.allLines(name)
	last := v.settingsTable("The best setting of each model", picks, narrow)
	out.table(last)
	if len(all) > len(picks) {
		last = v.settingsTable("Every setting", all, narrow)
		out.table(last)
	}
	out.paragraph(v.key(last, slices.Concat(picks, all)))
}
