package shard

import (
	"path"

	"github.com/meander/meander/internal/support/store"
)

const (
	shardsFolder = "shards"
	modelsFolder = "models"
	reportFolder = "report"
)

// Run is a run's folder in a store, with its manifest.
type Run struct {
	Store store.Store
	Name  string
	*Manifest
}

// Key returns the store's key for a path in the run's folder.
func (r *Run) Key(parts ...string) string { return path.Join(r.Name, path.Join(parts...)) }

// ShardKey returns the store's key for a shard's result.
func (r *Run) ShardKey(id string) string { return r.Key(shardsFolder, id+".parquet") }

// FitKey returns the store's key for a fit's arrays.
func (r *Run) FitKey(id string) string { return r.Key(modelsFolder, id+".arrow") }

// Label returns the mark that ties a shard's or fit's file to its place in this run.
func (r *Run) Label(id string) string { return r.ID + "/" + id }

// Nested reports whether the run lies in another's folder, as an export's does. It then has no report.
func (r *Run) Nested() bool { return path.Dir(r.Name) != "." }
