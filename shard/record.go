package shard

import (
	"context"
	"encoding/json"

	"github.com/meander/meander/internal/fault"
)

// record begins each of the small JSON files in a run's folder.
type record struct {
	Format int `json:"format"`
}

func (r *record) format() *int { return &r.Format }

type versioned interface{ format() *int }

// put stores a record durably.
func (r *Run) put(ctx context.Context, file string, value versioned) error {
	*value.format() = FormatVersion
	return r.Store.Put(ctx, r.Key(file), asJSON(value))
}

// get reads a record. One that does not parse is a fault.ErrDamaged.
func (r *Run) get(ctx context.Context, file string, value versioned) error {
	key := r.Key(file)
	data, err := r.Store.Get(ctx, key)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, value); err != nil {
		return fault.Damagedf("%s is damaged: %w", r.Store.Where(key), err)
	}
	if format := *value.format(); format != FormatVersion {
		return fault.Damagedf("%s has format %d, and this meander reads %d", r.Store.Where(key), format, FormatVersion)
	}
	return nil
}
