package shard

import (
	"crypto/rand"
	"path"
	"slices"
	"time"

	"github.com/meander/meander/internal/support/store"
)

const (
	shardsFolder = "shards"
	modelsFolder = "models"
	reportFolder = "report"

	// SweepFile is where a run keeps its sweep, for people to read and run again.
	SweepFile = "sweep.yaml"
)

// Run is a run's folder in a store, with its manifest.
type Run struct {
	Store store.Store
	Name  string
	*Manifest
}

// Key returns the store's key for a path in the run's folder.
func (r *Run) Key(parts ...string) string { return path.Join(r.Name, path.Join(parts...)) }

// sharedKey is Key for what a child shares with its parent: snapshots and fits.
func (r *Run) sharedKey(parts ...string) string {
	folder := r.Name
	if r.Child {
		folder = path.Dir(path.Dir(folder))
	}
	return path.Join(folder, path.Join(parts...))
}

// FileKey returns the store's key for a snapshot.
func (r *Run) FileKey(file File) string { return r.sharedKey(file.Key) }

// FitKey returns the store's key for a fit's arrays. Their label is the fit's id.
func (r *Run) FitKey(id string) string { return r.sharedKey(modelsFolder, id+".arrow") }

// ShardKey returns the store's key for a shard's result.
func (r *Run) ShardKey(id string) string { return r.Key(shardsFolder, id+".parquet") }

// Label returns the mark that ties a shard's file to its place in this run.
func (r *Run) Label(id string) string { return r.ID + "/" + id }

// Nested reports whether the run lies in another's folder, and so has no report. That is
// a child, or an export of format 1, which has its own snapshots and fits.
func (r *Run) Nested() bool { return path.Dir(r.Name) != "." }

// NewManifest returns the start of a manifest that this program writes.
func NewManifest() *Manifest {
	return &Manifest{
		Format: FormatVersion, Preparation: PreparationVersion, Results: ResultsVersion,
		ID: rand.Text(), Created: time.Now().UTC(),
	}
}

// Unplanned returns a manifest with m's sweep, cells and prepared data, for
// this program to plan again. Its slices of data sets and stages are its own.
func (m *Manifest) Unplanned() *Manifest {
	next := *m
	next.Format, next.Results, next.ID = FormatVersion, ResultsVersion, rand.Text()
	next.Sweep.Datasets, next.Datasets, next.Stages = slices.Clone(m.Sweep.Datasets), slices.Clone(m.Datasets), slices.Clone(m.Stages)
	next.Fits = slices.DeleteFunc(slices.Clone(m.Fits), func(fit Fit) bool { return fit.File == nil })
	next.Passes = nil
	return &next
}

// NewChild returns another plan for r's prepared data, which will live in
// folder/name inside r. The caller gives it cells, plans it, and creates it.
func (r *Run) NewChild(folder, name string) *Run {
	child := &Run{Store: r.Store, Name: r.sharedKey(folder, name), Manifest: r.Unplanned()}
	child.Child, child.Created, child.Notices, child.Rounds = true, time.Now().UTC(), nil, nil
	return child
}
