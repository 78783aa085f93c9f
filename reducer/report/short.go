package report

import (
	"io"
	"math"
	"slices"
	"strings"

	"github.com/meander/meander/internal/science/metric"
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
		for _, note := range slices.Concat(v.preparation(n), v.notes(n)) {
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
		for _, note := range slices.Concat(v.run.Datasets[n].Readings, v.preparation(n), v.notes(n)) {
			out.paragraph(note)
		}
		for _, t := range v.dataTables(n) {
			out.table(t)
		}
	}
	if notices := v.notices(); len(notices) > 0 {
		out.heading("Notices about the input")
		for _, notice := range notices {
			out.paragraph("Notice: " + notice)
		}
	}
	out.heading("About")
	out.table(glossary(func(name string) bool { return slices.Contains(v.shownMetrics(), name) && v.measured(name) }))
	out.table(v.fixedTable())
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
	m := metric.Index(name)
	return slices.ContainsFunc(v.Rows, func(row reducer.Row) bool { return !math.IsNaN(row.Values[m]) })
}

// answer gives a data set's best setting, each model's best and, where they are
// few, all the others.
func (v *view) answer(out layout, dataset int, narrow bool) {
	name := v.run.Datasets[dataset].Name
	boards := slices.DeleteFunc(slices.Clone(v.Leaderboards), func(c reducer.Leaderboard) bool { return c.Dataset != name })
	if len(boards) == 0 {
		return
	}
	out.heading(name)
	whole := slices.IndexFunc(boards, func(b reducer.Leaderboard) bool { return b.Shown.Group == segment.All })
	if whole < 0 {
		out.paragraph("Each group has a graph and a best setting of its own. " + v.basis(boards[0]))
	} else {
		if board := boards[whole]; len(board.Picks) > 0 && len(board.Settings) > 1 {
			out.paragraph("Best of " + counted(len(board.Settings), "setting") + ": " + v.name(board.Picks[0].Setting))
		}
		out.paragraph(v.basis(boards[whole]))
	}
	for n, board := range boards {
		for _, remark := range v.remarks(board) {
			if n != whole {
				remark = "In " + v.boardName(board) + ": " + remark
			}
			out.paragraph(remark)
		}
	}

	picks, all := pickLines(boards...), v.allLines(name)
	last := v.settingsTable("The best setting of each model", picks, narrow)
	out.table(last)
	if len(all) > len(picks) {
		last = v.settingsTable("Every setting", all, narrow)
		out.table(last)
	}
	out.paragraph(v.key(last, slices.Concat(picks, all)))
	if search := v.searchFacts(boards[0]); search != nil {
		out.table(search.Parts)
		for _, sentence := range search.Sentences {
			out.paragraph(sentence)
		}
	}
}
