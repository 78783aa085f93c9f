package job

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/meander/meander/formats/dataset"
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/serve"
	"github.com/meander/meander/internal/support/store"
	"github.com/meander/meander/internal/support/sweep"
)

// ReadFilter reads tables of item ids, each a path or an s3:// URL. Several tables
// of one kind count as one.
func ReadFilter(ctx context.Context, allow, deny []string) (filter serve.Filter, err error) {
	if filter.Allow, err = readItems(ctx, allow); err != nil {
		return filter, fmt.Errorf("--allow: %w", err)
	}
	if filter.Deny, err = readItems(ctx, deny); err != nil {
		return filter, fmt.Errorf("--deny: %w", err)
	}
	return filter, nil
}

// readItems returns nil where there is no table.
func readItems(ctx context.Context, locations []string) (*array.Strings, error) {
	if len(locations) == 0 {
		return nil, nil
	}
	all := new(array.Strings)
	for _, location := range locations {
		ids, err := readTable(ctx, location)
		if err != nil {
			return nil, err
		}
		for n := range uint32(ids.Len()) {
			all.Append(ids.At(n))
		}
	}
	return all, nil
}

func readTable(ctx context.Context, location string) (ids array.Strings, err error) {
	path := location
	if sweep.IsURL(location) {
		folder, err := os.MkdirTemp("", "meander-input-")
		if err != nil {
			return ids, err
		}
		defer os.RemoveAll(folder)
		if path, err = store.Fetch(ctx, location, folder); errors.Is(err, fs.ErrNotExist) {
			return ids, fault.Inputf("%w", err)
		} else if err != nil {
			return ids, err
		}
	}
	ids, _, err = dataset.ReadItemIDs(ctx, path)
	if err != nil && path != location {
		err = fmt.Errorf("in a copy of %s: %w", location, err)
	}
	return ids, err
}
