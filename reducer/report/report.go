// Package report renders a run's tables, for programs and for people.
//
// Text from users stays text in every output: see package plaintext, [markdownText] and
// [spreadsheetText].
package report

import (
	"context"
	"encoding/json"
	"io"

	"golang.org/x/sync/errgroup"

	"github.com/meander/meander/reducer"
	"github.com/meander/meander/shard"
)

// The report's files, below the run's folder.
const (
	Page           = "report/report.html"
	Markdown       = "report/report.md"
	MetricsCSV     = "report/metrics.csv"
	MetricsParquet = "report/metrics.parquet"
)

// writers returns every file of a run that depends on the shards.
func writers(run *shard.Run) map[string]func(*view, io.Writer) error {
	all := map[string]func(*view, io.Writer) error{
		Page:                  (*view).writePage,
		Markdown:              (*view).writeMarkdown,
		MetricsCSV:            (*view).writeCSV,
		MetricsParquet:        (*view).writeParquet,
		reducer.SelectionFile: (*view).writeSelection,
	}
	if run.Sweep.Search != nil {
		all[TrialsParquet], all[BestSweep] = (*view).writeTrials, (*view).writeBest
	}
	return all
}

// view is what every output is made from.
type view struct {
	run *shard.Run
	*reducer.Tables
	labels  *Labels
	timings shard.Timings
}

func newView(run *shard.Run, tables *reducer.Tables) *view {
	return &view{run: run, Tables: tables, labels: NewLabels(run.Cells)}
}

// Write stores the report. Each file appears whole or not at all.
func Write(ctx context.Context, run *shard.Run, tables *reducer.Tables) error {
	v := newView(run, tables)
	v.timings = run.Timings(ctx)
	group, ctx := errgroup.WithContext(ctx)
	for file, write := range writers(run) {
		group.Go(func() error {
			return run.Store.Put(ctx, run.Key(file), func(to io.Writer) error { return write(v, to) })
		})
	}
	return group.Wait()
}

// Discard deletes what [Write] stores, so that a run that has become incomplete
// keeps no report that looks complete.
func Discard(ctx context.Context, run *shard.Run) error {
	var keys []string
	for file := range writers(run) {
		keys = append(keys, run.Key(file))
	}
	return run.Store.Delete(ctx, keys...)
}

func (v *view) writeSelection(to io.Writer) error {
	encoder := json.NewEncoder(to)
	encoder.SetIndent("", "  ")
	return encoder.Encode(v.Selection(v.run))
}
