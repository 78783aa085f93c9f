package shard

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"

	"github.com/meander/meander/internal/base/fault"
)

// recordVersion is the format of every record.
const recordVersion = 1

// record begins each of the small JSON files in a run's folder.
type record struct {
	Format int `json:"format"`
}

func (r *record) format() *int { return &r.Format }

type versioned interface{ format() *int }

// put stores a record durably.
func (r *Run) put(ctx context.Context, file string, value versioned) error {
	*value.format() = recordVersion
	return r.Store.Put(ctx, r.Key(file), asJSON(value))
}

// putUnsynced stores a record whose loss in a crash of the machine does little harm.
func (r *Run) putUnsynced(ctx context.Context, file string, value versioned) error {
	*value.format() = recordVersion
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return r.Store.PutUnsynced(ctx, r.Key(file), data)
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
	if format := *value.format(); format != recordVersion {
		return fault.Damagedf("%s has format %d, and this meander reads %d", r.Store.Where(key), format, recordVersion)
	}
	return nil
}

// unreadable reports whether err is get's for a record that is missing or damaged,
// as opposed to a store that does not answer.
func unreadable(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, fault.ErrDamaged)
}

// Has reports whether a key is in the store.
func (r *Run) Has(ctx context.Context, key string) (bool, error) {
	_, err := r.Store.Stat(ctx, key)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}
