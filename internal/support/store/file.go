package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"
)

// downloads is how many objects of a folder are fetched at once.
const downloads = 8

// OpenFile returns the store around a path or an s3:// URL, and the file's key in it.
func OpenFile(ctx context.Context, location string) (around Store, key string, err error) {
	dir, name := path.Split(location)
	if around, err = Open(ctx, cmp.Or(dir, ".")); err != nil {
		return nil, "", err
	}
	// A commit would replace a link, a device or a pipe, not write to it.
	if info, err := os.Lstat(location); name == "" || err == nil && !info.Mode().IsRegular() {
		return nil, "", fmt.Errorf("%w %q: give the name of a plain file, not a folder, link or device", ErrSetup, location)
	}
	return around, name, nil
}

// Fetch copies the object at an s3:// URL, or else every object below it, to a
// new place inside dir. It returns the copy's path, which ends in the URL's last
// name. The caller removes dir.
func Fetch(ctx context.Context, url, dir string) (string, error) {
	local, _, err := FetchLazily(ctx, url, dir, func(string) bool { return false })
	return local, err
}

// FetchLazily is [Fetch], but leaves a hollow file of the right size for each object below
// the URL whose key can wait. fill copies those of the given files that are still hollow,
// and changes nothing else about them.
func FetchLazily(ctx context.Context, url, dir string, canWait func(key string) bool) (local string, fill func(paths []string) error, _ error) {
	b, err := openBucket(ctx, url)
	if err != nil {
		return "", nil, err
	}
	entries, err := b.sources(ctx, strings.HasSuffix(url, "/"))
	if err != nil {
		return "", nil, err
	}
	if dir, err = os.MkdirTemp(dir, "s3-"); err != nil {
		return "", nil, err
	}
	local = filepath.Join(dir, path.Base(b.Where("")))
	pending := map[string]Entry{}
	fill = func(paths []string) error {
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(downloads)
		for _, file := range paths {
			if entry, hollow := pending[file]; hollow {
				delete(pending, file)
				group.Go(func() error {
					return create(file, entry, func(f *os.File) error { return b.download(ctx, entry.Key, f) })
				})
			}
		}
		return group.Wait()
	}
	var now []string
	for _, entry := range entries {
		file := filepath.Join(local, entry.Key)
		pending[file] = entry
		if entry.Key == "" || !canWait(entry.Key) {
			now = append(now, file)
		} else if err := create(file, entry, func(f *os.File) error { return f.Truncate(entry.Size) }); err != nil {
			return "", nil, err
		}
	}
	return local, fill, fill(now)
}

// sources returns the object that the bucket's prefix itself names, under the
// key "", or else the objects below it.
func (b *bucket) sources(ctx context.Context, isFolder bool) ([]Entry, error) {
	if b.prefix != "" && !isFolder {
		if _, err := b.head(ctx, ""); !errors.Is(err, fs.ErrNotExist) {
			return []Entry{{}}, err
		}
	}
	entries, err := b.List(ctx, "")
	if err == nil && len(entries) == 0 {
		err = fmt.Errorf("%s: %w", b.Where(""), fs.ErrNotExist)
	}
	return entries, err
}

// create writes a local file for an object, and gives it the object's time.
func create(local string, entry Entry, write func(*os.File) error) error {
	if err := os.MkdirAll(filepath.Dir(local), 0o777); err != nil {
		return err
	}
	file, err := os.Create(local)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close(), os.Chtimes(local, entry.Modified, entry.Modified))
}
