package shard

import (
	"context"
	"path"
	"slices"
	"time"

	"github.com/meander/meander/internal/support/store"
	"github.com/meander/meander/internal/support/sweep"
)

const exportedFolder = "exported"

// Exported is exported/DIGEST.json: the last time that the run's lists went to one file.
type Exported struct {
	record
	Out         string    `json:"out"`
	Cell        string    `json:"cell"`
	Users       int       `json:"users"`
	AsEvaluated bool      `json:"as_evaluated"`
	Time        time.Time `json:"time"`
}

// NoteExported records an export.
func (r *Run) NoteExported(ctx context.Context, file Exported) error {
	file.Time = time.Now().UTC()
	return r.put(ctx, path.Join(exportedFolder, sweep.Digest(file.Out)[:12]+".json"), &file)
}

// Exports returns the files that the run's lists went to, the earliest first.
func (r *Run) Exports(ctx context.Context) ([]Exported, error) {
	entries, err := r.Store.List(ctx, r.Key(exportedFolder))
	if err != nil {
		return nil, err
	}
	files := []Exported{}
	for _, entry := range entries {
		var file Exported
		if err := r.get(ctx, path.Join(exportedFolder, path.Base(entry.Key)), &file); err == nil {
			files = append(files, file)
		} else if !unreadable(err) {
			return nil, err
		}
	}
	slices.SortFunc(files, func(a, b Exported) int { return a.Time.Compare(b.Time) })
	return files, nil
}

// LastExport returns when the newest run that has shipped lists last did so, or the zero time.
func (h History) LastExport(ctx context.Context, runs store.Store) (last time.Time, err error) {
	for _, entry := range h {
		files, err := (&Run{Store: runs, Name: entry.Name}).Exports(ctx)
		for _, file := range files {
			if !file.AsEvaluated && !inFuture(file.Time) {
				last = file.Time
			}
		}
		if err != nil || !last.IsZero() {
			return last, err
		}
	}
	return last, nil
}
