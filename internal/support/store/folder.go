package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync/atomic"
	"syscall"
)

// folder keeps each blob as a file below root. It takes no locks, so any
// number of machines can share it through a network volume.
type folder struct {
	root string
	// tidied is when this process last looked for abandoned drafts, in Unix seconds.
	tidied atomic.Int64
}

func openFolder(root string) (Store, error) {
	if root == "" {
		return nil, fmt.Errorf("%w an empty location: give a folder or s3://bucket/prefix", ErrSetup)
	}
	if info, err := os.Stat(root); errors.Is(err, syscall.ENOTDIR) || err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%w %q: it is not a folder", ErrSetup, root)
	}
	return &folder{root: root}, nil
}

func (f *folder) Where(key string) string { return filepath.Join(f.root, filepath.FromSlash(key)) }

func (f *folder) Put(ctx context.Context, key string, write func(io.Writer) error) error {
	return f.commit(ctx, key, write, nil, os.Rename, durable)
}

func (f *folder) PutIf(ctx context.Context, key string, write func(io.Writer) error, allow func() error) error {
	return f.commit(ctx, key, write, allow, os.Rename, durable)
}

func (f *folder) PutUnsynced(ctx context.Context, key string, data []byte) error {
	return f.commit(ctx, key, writing(data), nil, os.Rename, !durable)
}

func (f *folder) Create(ctx context.Context, key string, write func(io.Writer) error) error {
	return f.commit(ctx, key, write, nil, renameIfAbsent, durable)
}

func (f *folder) Get(ctx context.Context, key string) ([]byte, error) {
	if _, err := f.Stat(ctx, key); err != nil {
		return nil, err
	}
	return os.ReadFile(f.Where(key))
}

func (f *folder) Map(ctx context.Context, key string, check func([]byte) error) ([]byte, func(), error) {
	if _, err := f.Stat(ctx, key); err != nil {
		return nil, nil, err
	}
	file, err := os.Open(f.Where(key))
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	return mapFile(file, check)
}

func (f *folder) Stat(ctx context.Context, key string) (Entry, error) {
	if err := errors.Join(checkKey(key), ctx.Err()); err != nil {
		return Entry{}, err
	}
	info, err := os.Stat(f.Where(key))
	if absent(err) || err == nil && info.IsDir() {
		return Entry{}, fmt.Errorf("%s: %w", f.Where(key), fs.ErrNotExist)
	}
	if err != nil {
		return Entry{}, err
	}
	return Entry{key, info.Size(), info.ModTime()}, nil
}

func (f *folder) List(ctx context.Context, folder string) ([]Entry, error) {
	children, err := f.children(ctx, folder)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for _, child := range children {
		key := path.Join(folder, child.Name())
		if child.IsDir() {
			below, err := f.List(ctx, key)
			if err != nil {
				return nil, err
			}
			entries = append(entries, below...)
			continue
		}
		// Drafts, links to folders and files deleted meanwhile are no blobs.
		switch entry, err := f.Stat(ctx, key); {
		case err == nil:
			entries = append(entries, entry)
		case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, ErrSetup):
			return nil, err
		}
	}
	sortByKey(entries)
	return entries, nil
}

func (f *folder) Folders(ctx context.Context, folder string) ([]string, error) {
	children, err := f.children(ctx, folder)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, child := range children {
		if child.IsDir() {
			names = append(names, child.Name())
		}
	}
	return names, nil
}

func (f *folder) children(ctx context.Context, folder string) ([]fs.DirEntry, error) {
	if err := errors.Join(checkFolder(folder), ctx.Err()); err != nil {
		return nil, err
	}
	children, err := os.ReadDir(f.Where(folder))
	if absent(err) {
		return nil, nil
	}
	return children, err
}

// Delete also removes the folders that it empties, as they vanish on S3.
func (f *folder) Delete(ctx context.Context, keys ...string) error {
	changed := map[string]bool{}
	for _, key := range keys {
		if err := errors.Join(checkKey(key), ctx.Err()); err != nil {
			return err
		}
		if err := syscall.Unlink(f.Where(key)); absent(err) {
			continue
		} else if err != nil {
			return fmt.Errorf("delete %s: %w", f.Where(key), err)
		}
		dir := path.Dir(key)
		for dir != "." && syscall.Rmdir(f.Where(dir)) == nil {
			dir = path.Dir(dir)
		}
		changed[dir] = true
	}
	// A deleted marker, such as _SUCCESS, must not come back after a crash.
	for dir := range changed {
		if err := syncFolder(f.Where(dir)); err != nil {
			return err
		}
	}
	return nil
}

// absent reports whether err means that nothing is at a path.
func absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
