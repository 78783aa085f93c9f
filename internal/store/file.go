package store

import (
	"context"
	"io"
	"path"
)

// PutFile stores what write writes at a path or an s3:// URL, as [Store.Put] does.
func PutFile(ctx context.Context, location string, write func(io.Writer) error) error {
	dir, name := path.Split(location)
	if dir == "" {
		dir = "."
	}
	store, err := Open(ctx, dir)
	if err != nil {
		return err
	}
	return store.Put(ctx, name, write)
}
