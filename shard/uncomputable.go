package shard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
)

const uncomputableFolder = "uncomputable"

// ErrUncomputable marks a fit that its setting and its data rule out, such as one
// that diverges. It is the same on every machine, so it is a result and not a fault.
var ErrUncomputable = errors.New("it cannot be computed")

func uncomputableFile(id string) string { return uncomputableFolder + "/" + id + ".json" }

// uncomputable is uncomputable/ID.json. It stands in for a fit's file, and for the
// files of all tasks that need the fit.
type uncomputable struct {
	record
	Cause string `json:"cause"`
}

// SetUncomputable records why a fit cannot be computed.
func (r *Run) SetUncomputable(ctx context.Context, id, cause string) error {
	return r.put(ctx, uncomputableFile(id), &uncomputable{Cause: cause})
}

// UncomputableKey returns the store's key for that record.
func (r *Run) UncomputableKey(id string) string { return r.Key(uncomputableFile(id)) }

// FailedCell is a cell that cannot be computed.
type FailedCell struct {
	// Index is its place in Manifest.Cells, and Cell its id.
	Index int    `json:"-"`
	Cell  string `json:"cell"`
	Cause string `json:"cause"`
}

// Uncomputable is what a run cannot compute.
type Uncomputable struct {
	// Passes has the cause for each pass that will have no shards, by its place in Manifest.Passes.
	Passes map[int]string
	// Cells are the cells of those passes, in the manifest's order.
	Cells []FailedCell
}

// Uncomputable reads which passes and cells need a fit that cannot be computed.
func (r *Run) Uncomputable(ctx context.Context) (Uncomputable, error) {
	found := Uncomputable{Passes: map[int]string{}, Cells: []FailedCell{}}
	listing, err := r.list(ctx, r.Key(uncomputableFolder))
	if err != nil || len(listing.sizes) == 0 {
		return found, err
	}
	causes := make([]string, len(r.Fits))
	firstCause := func(fits []int) string {
		if at := slices.IndexFunc(fits, func(fit int) bool { return causes[fit] != "" }); at >= 0 {
			return causes[fits[at]]
		}
		return ""
	}
	for n, fit := range r.Fits {
		if causes[n] = firstCause(fit.Needs); !listing.Has(r.UncomputableKey(fit.ID)) {
			continue
		}
		var own uncomputable
		if err := r.get(ctx, uncomputableFile(fit.ID), &own); unreadable(err) {
			own.Cause = fmt.Sprint("unknown: ", err)
		} else if err != nil {
			return found, err
		}
		causes[n] = cmp.Or(own.Cause, "unknown")
	}
	byCell := make([]string, len(r.Cells))
	for n, pass := range r.Passes {
		if cause := firstCause(pass.Fits); cause != "" {
			found.Passes[n] = cause
			for _, cell := range pass.Cells {
				byCell[cell] = cmp.Or(byCell[cell], cause)
			}
		}
	}
	for n, cause := range byCell {
		if cause != "" {
			found.Cells = append(found.Cells, FailedCell{n, r.Cells[n].ID, cause})
		}
	}
	return found, nil
}
