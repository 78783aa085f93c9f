package shard

import (
	"context"
	"errors"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/support/store"
)

const (
	digest       = `[0-9a-f]{8,}`
	snapshotPath = `snapshots/[^/]+-` + digest + `\.arrow`
	taskID       = `(p\d+-s\d+|f\d+(-[\w-]+)?|[\w-]+-` + digest + `)`
	childFolder  = `(exports/` + digest + `-[^/]+|rounds/\d+)/`
)

// ownedPaths matches every path that meander writes in a run's folder, in any
// release. Whatever else is there is someone else's.
var ownedPaths = []string{
	`run\.json`, `sweep\.yaml`, `_SUCCESS`, `_CANCELLED`, `(heartbeat|timings|turns|gate|trials)\.json`,
	snapshotPath, `models/` + taskID + `\.arrow`, `shards/` + taskID + `\.parquet`, `(tries|failures|uncomputable)/` + taskID + `\.json`,
	`exported/` + digest + `\.json`,
	`report/(report\.(html|md)|metrics\.(csv|parquet)|selected\.json|trials\.parquet|best\.yaml)`,
	`report/edges/d\d+-[^/]+\.(train|validation|test)\.parquet`, `report/groups/d\d+-[^/]+\.` + digest + `\.parquet`,
}

var ownedPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(` + childFolder + `)?(` + strings.Join(ownedPaths, "|") + `)$`)
})

// isOwned reports whether meander writes a file of that path below a run's folder.
func isOwned(path string) bool { return ownedPattern().MatchString(path) }

// CheckVacant refuses a folder without run.json that holds anything but the
// snapshots of an earlier try.
func (r *Run) CheckVacant(ctx context.Context) error {
	if _, err := r.Store.Stat(ctx, r.Name); err == nil {
		return fault.Inputf("%s is a file; choose another --run or --store", r.Store.Where(r.Name))
	}
	entries, err := r.Store.List(ctx, r.Name)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(entries, func(e store.Entry) bool { return e.Key == r.ManifestKey() }) {
		return nil // another coordinator has just been first
	}
	// A user's folder can have a sweep.yaml too, but no snapshots beside it.
	begun := slices.ContainsFunc(entries, func(e store.Entry) bool { return strings.HasPrefix(r.inside(e.Key), "snapshots/") })
	for _, entry := range entries {
		if !begun || !isOwned(r.inside(entry.Key)) {
			return fault.Inputf("%s is not a run, and already holds %s; a run needs a folder of its own, so choose another --run or --store",
				r.Store.Where(r.Name), r.inside(entry.Key))
		}
	}
	return nil
}

// OwnedKeys returns the keys of meander's own files in some of the run's folders.
func (r *Run) OwnedKeys(ctx context.Context, folders ...string) (keys []string, err error) {
	for _, folder := range folders {
		entries, err := r.Store.List(ctx, r.Key(folder))
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if isOwned(r.inside(entry.Key)) {
				keys = append(keys, entry.Key)
			}
		}
	}
	return keys, nil
}

// inside returns a key's path below the run's folder.
func (r *Run) inside(key string) string { return strings.TrimPrefix(key, r.Name+"/") }

// OwnerOf returns the folder of the run, in any store, that an absolute path or a URL is a file of, or "".
func OwnerOf(ctx context.Context, location string) (string, error) {
	for at := strings.LastIndexByte(location, '/'); at > 0; at = strings.LastIndexByte(location[:at], '/') {
		if !isOwned(location[at+1:]) {
			continue
		}
		folder, err := store.Open(ctx, location[:at])
		if err == nil {
			_, err = folder.Stat(ctx, manifestFile)
		}
		if err == nil {
			return location[:at], nil
		} else if !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
	}
	return "", nil
}
