// Package store keeps atomic blobs in a folder or on S3.
//
// A key is a slash-separated path below the store's root. One that would leave
// the root is refused. A missing key gives an error that matches fs.ErrNotExist.
package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
)

// ErrSetup marks a location, key or setting that is wrong, so that no retry can help.
var ErrSetup = errors.New("cannot use")

// overtakings is how often other writers may overtake a PutIf before it gives up.
const overtakings = 5

// Store is safe for concurrent use, by any number of processes.
type Store interface {
	// Put stores what write writes, whole and durably, or nothing if it fails.
	// write is called once, with a buffered writer.
	Put(ctx context.Context, key string, write func(io.Writer) error) error
	// Create is Put for a key that must be new. Of several that race, one wins,
	// and the others get an error that matches fs.ErrExist.
	Create(ctx context.Context, key string, write func(io.Writer) error) error
	// PutIf is Put, but asks allow once the blob is written and before it appears.
	// An error from allow leaves the key as it is. If another writer replaces the
	// key meanwhile, allow is asked again.
	PutIf(ctx context.Context, key string, write func(io.Writer) error, allow func() error) error
	// PutUnsynced is Put without the wait for the disk, for small notes such as a
	// heartbeat. Readers see it whole, but a crash of the machine may lose it or
	// leave it empty.
	PutUnsynced(ctx context.Context, key string, data []byte) error
	// Get returns a blob's bytes.
	Get(ctx context.Context, key string) ([]byte, error)
	// Map returns a blob's bytes read-only, once check has accepted them, and a
	// function that ends their life. A remote blob is fetched into a bounded
	// cache; a cached copy that check refuses is fetched again.
	Map(ctx context.Context, key string, check func([]byte) error) (data []byte, release func(), err error)
	// Stat describes one blob.
	Stat(ctx context.Context, key string) (Entry, error)
	// List returns the blobs below a folder, at any depth, by key. A missing
	// folder is empty.
	List(ctx context.Context, folder string) ([]Entry, error)
	// Folders returns the names of the folders directly in a folder, sorted. ""
	// is the root.
	Folders(ctx context.Context, folder string) ([]string, error)
	// Delete removes blobs. A missing one is no error.
	Delete(ctx context.Context, keys ...string) error
	// Where returns a key's path or URL, to show to people.
	Where(key string) string
}

// Entry describes a blob.
type Entry struct {
	Key      string
	Size     int64
	Modified time.Time
}

// Open returns the store at a location: a folder's path, or s3://bucket/prefix.
// It creates nothing; a folder appears with the first blob.
func Open(ctx context.Context, location string) (Store, error) {
	if !strings.Contains(location, "://") {
		return openFolder(location)
	}
	return openBucket(ctx, location)
}

func writing(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

func sortByKey(entries []Entry) {
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Key, b.Key) })
}

// checkKey refuses a key that leaves the root, or that a listing would hide.
func checkKey(key string) error {
	if key == "." || !fs.ValidPath(key) || strings.HasPrefix(path.Base(key), draftPrefix) {
		return fmt.Errorf("%w %q: it is not a path inside the store", ErrSetup, key)
	}
	return nil
}

// checkFolder is checkKey, but lets the root pass.
func checkFolder(folder string) error {
	if folder == "" {
		return nil
	}
	return checkKey(folder)
}
